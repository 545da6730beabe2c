"""Placing a tree's nodes from left to right, so that none overlap on any level."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from statistics import median
from typing import Final

IN_VIEW: Final = 760
"""How much of a picture's width a small window shows."""

Outline = list[tuple[float, float]]
"""How far left and right a subtree reaches on each of its levels."""


def levels(children: Sequence[Sequence[int]]) -> list[list[int]]:
    """The nodes at each depth, the root's first."""
    found = [[0]]
    while below := [child for node in found[-1] for child in children[node]]:
        found.append(below)
    return found


def _side_by_side(outlines: Sequence[Outline]) -> tuple[list[float], Outline]:
    """Push each subtree up against those before it: their positions, and their joint outline."""
    positions: list[float] = []
    joint: Outline = []
    for outline in outlines:
        x = max((right - left for (_, right), (left, _) in zip(joint, outline)), default=0)
        moved = [(left + x, right + x) for left, right in outline]
        joint = [((a or b)[0], (b or a)[1]) for a, b in zip_longest(joint, moved)]
        positions.append(x)
    return positions, joint


def centres(children: Sequence[Sequence[int]], widths: Sequence[float]) -> list[float]:
    """Each node's centre, with the left edge at 0.

    A picture opens at its left edge. So parents stand over their middle children only if that
    leaves the root in view, and otherwise over their first.
    """
    centred = _centres(children, widths, median)
    return centred if centred[0] + widths[0] / 2 <= IN_VIEW else _centres(children, widths, min)


def _centres(
    children: Sequence[Sequence[int]],
    widths: Sequence[float],
    over: Callable[[list[float]], float],
) -> list[float]:
    order = [node for level in levels(children) for node in level]
    xs = [0.0] * len(widths)
    outlines: dict[int, Outline] = {}
    for node in reversed(order):
        positions, joint = _side_by_side([outlines.pop(child) for child in children[node]])
        middle, half = over(positions or [0]), widths[node] / 2
        for child, x in zip(children[node], positions):
            xs[child] = x - middle
        outlines[node] = [(-half, half), *((a - middle, b - middle) for a, b in joint)]
    xs[0] = -min(left for left, _ in outlines[0])
    for node in order:
        for child in children[node]:
            xs[child] += xs[node]
    return xs
