"""The working at one node of a growing tree (article 1.3, 2.3, Q1 and Q2)."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ..api import to_table
from ..arithmetic import Measure, Number, exact
from ..errors import InputError
from ..grow import Step, at_max_depth, is_pure, steps
from ..impurity import CRITERIA
from ..missing import METHODS
from ..missing.surrogates import Offer
from ..search import Candidate, assess, tied_best, unit
from ..table import Table
from ..thresholds import Split
from ..tree import Options
from . import gaps
from .candidates import AttributeWorking, work_out
from .column import Column
from .split_text import split_lines
from .text import Printable

Stop = Literal["pure", "max_depth", "no candidate", "none admissible", "no gain"]


@dataclass(frozen=True, repr=False)
class SplitWorking(Printable):
    """How a node was split, or why it was not."""

    step: Step
    """The node's number and depth, its rows, and its rule."""
    route: tuple[tuple[Split, int], ...]
    """Each split on the way from the root, with the branch taken."""
    options: Options
    limit: Fraction
    """The `min_leaf_weight` in force."""
    impurity: Measure
    attributes: tuple[AttributeWorking, ...]
    """Empty if the node is pure or at `max_depth`, since nothing is tried there."""
    winner: Candidate | None
    tied: tuple[Split, ...]
    """The other splits that score as much as the winner."""
    stop: Stop | None
    branches: tuple[gaps.Branch, ...]
    offers: tuple[Offer, ...]
    journeys: tuple[gaps.Journey, ...]
    fills: tuple[gaps.Fill, ...]
    deleted: tuple[int, ...]
    """The numbers of the incomplete rows that were left out before growing."""
    everything: bool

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
    given = None if min_leaf_weight is None else exact(min_leaf_weight)
    options = Options(criterion, missing, max_depth, given)
    table, impurity = to_table(data), CRITERIA[criterion]
    prepared, fills = METHODS[missing].prepare(table)
    limit = unit(prepared) if given is None else given
    step, route = _grow_to(node, prepared, options)
    attributes, best, stop = _search(step, options, limit, everything)
    winner = assess(step.sample, best[0], impurity, limit) if best else None
    branches = gaps.branches_of(step, winner) if winner else ()
    return SplitWorking(
        step=step,
        route=route,
        options=options,
        limit=limit,
        impurity=impurity(step.sample.class_weights()),
        attributes=attributes,
        winner=winner,
        tied=best[1:],
        stop=stop,
        branches=branches,
        offers=gaps.surrogate_offers(step),
        journeys=gaps.journeys(table, step, branches),
        fills=gaps.fills_made(table, fills),
        deleted=tuple(sorted(set(table.numbers) - set(prepared.numbers))),
        everything=everything,
    )


def _grow_to(
    node: int, table: Table, options: Options
) -> tuple[Step, tuple[tuple[Split, int], ...]]:
    routes: dict[int, tuple[tuple[Split, int], ...]] = {0: ()}
    for step in steps(table, options):
        route = routes.pop(step.index)
        if step.index == node:
            return step, route
        if rule := step.node.rule:
            routes |= {c: (*route, (rule.split, b)) for b, c in enumerate(step.node.children)}
    raise InputError(f"there is no node {node}: this tree's nodes are 0 to {step.index}")


def _search(
    step: Step, options: Options, limit: Fraction, everything: bool
) -> tuple[tuple[AttributeWorking, ...], tuple[Split, ...], Stop | None]:
    if is_pure(step.sample):
        return (), (), "pure"
    if at_max_depth(step.depth, options.max_depth):
        return (), (), "max_depth"
    worked = [
        work_out(Column(step.sample, j, CRITERIA[options.criterion], limit), everything)
        for j in range(len(step.sample.table.attributes))
    ]
    attributes = tuple(working for working, _ in worked)
    allowed = [pair for _, contenders in worked for pair in contenders.items()]
    if best := tuple(allowed[n][0] for n in tied_best([score for _, score in allowed])):
        return attributes, best, None
    if allowed:
        return attributes, (), "no gain"
    return attributes, (), "none admissible" if any(a.count for a in attributes) else "no candidate"
