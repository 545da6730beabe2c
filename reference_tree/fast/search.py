"""The best split of a node. Floats shortlist all that may be best, and exact scores decide."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Final, NamedTuple

from ..thresholds import ByValue, Cut, Split
from .rough import SWEEPS
from .rows import NodeRows
from .scores import Tallies, cut_tallies, pattern, tied_best
from .sweeps import Sweep

_FEW: Final = 12
_ROWS_PER_SCORE: Final = 50
"""A few splits, and one more per so many rows, are quicker to score exactly than to sweep again."""

Shortlist = dict[int, list[int]]
"""By attribute, the positions after which its sorted known rows may be cut. [0] if discrete."""


class Division(NamedTuple):
    """A split with the rows that know its attribute, by branch."""

    split: Split
    branches: list[list[int]]


def split_at(node: NodeRows, attribute: int, rows: list[int], position: int) -> Split:
    """The cut of sorted rows after a position, or their split by value."""
    rank, levels = node.table.ranks[attribute], node.table.levels[attribute]
    if not node.table.attributes[attribute].continuous:
        present = dict.fromkeys(map(rank.__getitem__, rows))
        return ByValue(attribute, tuple(map(levels.__getitem__, present)))
    a, b = levels[rank[rows[position]]].as_integer_ratio()
    c, d = levels[rank[rows[position + 1]]].as_integer_ratio()
    return Cut(attribute, Fraction(a * d + c * b, 2 * b * d))


def division(node: NodeRows, attribute: int, rows: list[int], position: int) -> Division:
    if isinstance(split := split_at(node, attribute, rows, position), Cut):
        return Division(split, [rows[: position + 1], rows[position + 1 :]])
    return Division(split, node.grouped(attribute, rows))


def _two_reach(node: NodeRows, attribute: int, least: int) -> bool:
    branches = node.grouped(attribute, node.known(attribute))
    reaching = (rows for rows in branches if node.size_of(rows) >= least)
    return bool(next(reaching, None) and next(reaching, None))


def shortlist(sweep: Sweep, attributes: Iterable[int], least: int) -> tuple[Shortlist, bool]:
    """The admissible splits that may be best, and whether they surely gain something."""
    node, margin = sweep.node, 2 * sweep.error
    floor, found, orders, table = -margin, [], node.orders, node.table
    for j in attributes:
        rank, rows = table.ranks[j], orders[j][1]
        if not rows or rank[rows[0]] == rank[rows[-1]]:
            continue
        if table.attributes[j].kind == "continuous":
            scored = sweep.attribute_cuts(j, least, floor, margin)
        else:
            gain = sweep.by_value(j)
            scored = [(0, gain)] if gain >= floor and _two_reach(node, j, least) else []
        if scored:
            found.append((j, scored))
            floor = max(floor, max([gain for _, gain in scored]) - margin)
    near = {j: [p for p, gain in scored if gain >= floor] for j, scored in found}
    return {j: positions for j, positions in near.items() if positions}, floor > margin


def tallies(node: NodeRows, listed: Shortlist) -> Iterator[Tallies]:
    """The branches of each listed split."""
    for j, positions in listed.items():
        if node.table.attributes[j].continuous:
            yield from cut_tallies(node, node.known(j), positions)
        else:
            yield list(map(node.tally, node.grouped(j, node.known(j))))


def best_places(node: NodeRows, criterion: str, least: int) -> list[tuple[int, int]]:
    """The attribute and position of each tied-best split, by column and then by threshold."""
    attributes: Iterable[int] = range(len(node.table.attributes))
    for sweep in SWEEPS[criterion]:
        listed, gains = shortlist(sweep(node), attributes, least)
        attributes, places = listed, [(j, p) for j, positions in listed.items() for p in positions]
        if len(places) <= _FEW + len(node.parts) // _ROWS_PER_SCORE:
            break
    if not places or (gains and len(places) == 1):
        return places
    patterns = list(map(pattern, tallies(node, listed)))
    if gains and len(set(patterns)) == 1:
        return places
    return [places[n] for n in tied_best(patterns, node.size, criterion)]


def best_division(node: NodeRows, criterion: str, least: int) -> Division | None:
    """[D2] The first of the best splits that leave `least` parts in two branches."""
    if node.size < 2 * least or not (places := best_places(node, criterion, least)):
        return None
    attribute, position = places[0]
    return division(node, attribute, node.known(attribute), position)
