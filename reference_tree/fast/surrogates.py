"""Surrogates from running sums: one pass up an attribute's sorted rows, and one down."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import add
from typing import NamedTuple

from ..missing.surrogates import MOST_SURROGATES
from ..routing import Rule, Surrogate
from .limits import admissible_cuts
from .rows import NodeRows
from .search import Division, division

Taken = dict[int, int]
"""For each row that knows the primary's attribute, the child that it takes."""


class Imitation(NamedTuple):
    """An attribute's best stand-in, with its agreement in parts and its rows by branch."""

    surrogate: Surrogate
    agreement: int
    branches: list[list[int]]


def taken_by(branches: Sequence[list[int]]) -> Taken:
    return {i: child for child, rows in enumerate(branches) for i in rows}


def sent(node: NodeRows, taken: Taken, rows: Iterable[int]) -> dict[int, int]:
    """The parts of these rows that the primary sends to each child, in the children's order."""
    weights, parts = defaultdict[int, int](int), node.parts
    for i in rows:
        if i in taken:
            weights[taken[i]] += parts[i]
    return dict(sorted(weights.items()))


def _imitation(node: NodeRows, taken: Taken, divided: Division) -> Imitation:
    weights = [sent(node, taken, rows) for rows in divided.branches]
    to = tuple([max(branch, key=branch.__getitem__) for branch in weights])
    matched = sum(branch[child] for branch, child in zip(weights, to))
    return Imitation(Surrogate(divided.split, to), matched, divided.branches)


def _running_agreement(node: NodeRows, taken: Taken, rows: list[int]) -> Iterator[int]:
    """The agreement of a branch that holds the first row, the first two, and so on."""
    parts, weights, most = node.parts, defaultdict[int, int](int), 0
    for i in rows:
        if i in taken:
            child = taken[i]
            weights[child] = weight = weights[child] + parts[i]
            if weight > most:
                most = weight
        yield most


def best_cuts(
    node: NodeRows, taken: Taken, attribute: int, size: Callable[[int], int], least: int
) -> Iterator[Imitation]:
    """The cuts of highest agreement, lowest first, that leave a size of `least` on each side."""
    rows, rank = node.known(attribute), node.table.ranks[attribute]
    allowed = admissible_cuts(lambda i: size(i) if i in taken else 0, rows, least)
    if cuts := [p for p in allowed if rank[rows[p]] != rank[rows[p + 1]]]:
        below, above = (list(_running_agreement(node, taken, part)) for part in (rows, rows[:0:-1]))
        agreements = list(map(add, below, reversed(above)))
        most = max(map(agreements.__getitem__, cuts))
        for p in (p for p in cuts if agreements[p] == most):
            yield _imitation(node, taken, division(node, attribute, rows, p))


def value_imitation(node: NodeRows, taken: Taken, attribute: int) -> Imitation:
    """One branch per value among the shared rows, however light."""
    rows, rank = node.known(attribute), node.table.ranks[attribute]
    shared = {rank[i] for i in rows if i in taken}
    rows = [i for i in rows if rank[i] in shared]
    return _imitation(node, taken, division(node, attribute, rows, 0))


def imitations(node: NodeRows, primary: Division, least: int) -> Iterator[Imitation]:
    """[S2] [S3] Each other attribute's best stand-in. A cut needs `least` parts on each side."""
    taken = taken_by(primary.branches)
    for j, attribute in enumerate(node.table.attributes):
        if j == primary.split.attribute:
            continue
        if not attribute.continuous:
            yield value_imitation(node, taken, j)
        elif best := next(best_cuts(node, taken, j, node.parts.__getitem__, least), None):
            yield best


def ranked(offered: Iterable[Imitation], heaviest: int) -> list[Imitation]:
    """[S4] The best few of those that beat the heaviest branch's parts."""
    useful = [one for one in offered if one.agreement > heaviest]
    return sorted(useful, key=lambda one: -one.agreement)[:MOST_SURROGATES]


def routed(node: NodeRows, primary: Division, least: int) -> tuple[Rule, list[list[int]]]:
    """[S1] [S5] The node's rule, and each child's rows."""
    sizes = list(map(node.size_of, primary.branches))
    kept = ranked(imitations(node, primary, least), max(sizes))
    branches, gaps = list(map(list, primary.branches)), set(node.gaps(primary.split.attribute))
    for one in kept:
        for rows, child in zip(one.branches, one.surrogate.to):
            if gaps:
                branches[child] += gaps.intersection(rows)
                gaps.difference_update(rows)
    heaviest = sizes.index(max(sizes))
    branches[heaviest] += gaps
    return Rule(primary.split, tuple([one.surrogate for one in kept]), heaviest), branches
