"""The working at one node of a growing tree (article 1.3, 2.3, Q1 and Q2)."""

from collections.abc import Iterable
from typing import Final

from ..api import to_table
from ..arithmetic import Number
from ..grow import at_max_depth, is_pure
from ..shared.options import checked_options
from . import gaps
from .candidates import AttributeWorking, work_out
from .facts import SplitFacts, Stop
from .large import ReachedQuickly
from .reached import Reached
from .small import ReachedLiterally
from .split_text import split_lines
from .text import Printable

MOST_LITERAL_WORK: Final = 40_000
"""Rows x rows x attributes, which is what the literal search of one node may cost."""


class SplitWorking(SplitFacts, Printable):
    """A node's working, which prints as text."""

    def lines(self) -> Iterable[str]:
        return split_lines(self)


def explain_split(
    data: object,
    node: int = 0,
    *,
    everything: bool = False,
    criterion: str = "gini",
    missing: str = "fractional",
    max_depth: int | None = None,
    min_leaf_weight: Number | None = None,
) -> SplitWorking:
    """The working at a node of the tree that `fit` grows with the same options.

    >>> from reference_tree.article import FRUITS
    >>> explain_split(FRUITS).winner.score
    Fraction(12, 25)
    """
    options, table = checked_options(criterion, missing, max_depth, min_leaf_weight), to_table(data)
    small = len(table.rows) ** 2 * len(table.attributes) <= MOST_LITERAL_WORK
    at = (ReachedLiterally if small else ReachedQuickly)(table, options, node)
    attributes, stop = _attributes(at, everything)
    winner = attributes[at.rule.split.attribute].best if at.rule else None
    if at.rule and not (winner and winner.split == at.rule.split):
        # A cut can tie with its attribute's best, and yet fall short of the node's.
        winner = next(c for c in at.listed(at.rule.split.attribute) if c.split == at.rule.split)
    branches = gaps.branches_of(at, winner) if winner else ()
    return SplitWorking(
        at=at,
        options=options,
        limit=at.limit,
        impurity=at.impurity(at.class_weights),
        attributes=attributes,
        winner=winner,
        tied=tuple(at.best_splits()[1:]) if winner else (),
        stop=stop,
        branches=branches,
        offers=gaps.surrogate_offers(at),
        journeys=gaps.journeys(table, at, branches),
        fills=gaps.fills_made(table, at.fills),
        deleted=tuple(sorted(set(table.numbers) - set(at.table.numbers))),
        everything=everything,
    )


def _attributes(at: Reached, everything: bool) -> tuple[tuple[AttributeWorking, ...], Stop | None]:
    if is_pure(at.sample):
        return (), "pure"
    if at_max_depth(len(at.route), at.options.max_depth):
        return (), "max_depth"
    worked = tuple(work_out(at, j, everything) for j in range(len(at.table.attributes)))
    if at.rule:
        return worked, None
    if any(candidate.admissible for one in worked for candidate in one.candidates):
        return worked, "no gain"
    return worked, "none admissible" if any(one.count for one in worked) else "no candidate"
