"""[T3] Spending a budget of leaves: the split that is worth most is always made next."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from ...dialects.settings import Freedom
from ..growth import Growth, Option
from ..splits.early import worth
from ..splits.ranking import Rated
from ..table.node import Node
from ..table.problem import Problem


class Worth(NamedTuple):
    """The range in which a learner's own figure for a split lies."""

    least: float
    most: float

    @classmethod
    def of(cls, node: Node, rated: Rated | None) -> "Worth":
        if rated is None or Freedom.CHOICE in node.excuses:
            return cls(-inf, inf)
        return cls(worth(node, rated.gain - rated.slack), worth(node, rated.gain + rated.slack))


def most_branches(problem: Problem) -> int:
    if problem.profile.discrete.grouped:
        return 2
    return max(2, *(len(attribute.values) for attribute in problem.table.attributes))


def may_bind(problem: Problem) -> bool:
    """Whether a tree of this table could have more leaves than the budget."""
    profile = problem.profile
    if not profile.max_leaves.number:
        return False
    shares_rows = any(problem.gappy) and profile.gap_training.shares_out
    if shares_rows or profile.absent_value.must_list:
        return True
    return len(set(problem.table.rows)) > profile.max_leaves.number


class _State(NamedTuple):
    """A tree in the making."""

    waiting: frozenset[Node]
    """The leaves that may still be split."""
    leaves: int


def best_first(growth: Growth) -> dict[Node, set[Option | None]] | None:
    """What becomes of each node under some way of breaking ties: a split, or None for a leaf.

    There is no answer if a free decision hides the order.
    """
    budget = growth.problem.profile.max_leaves.number or inf
    taken: dict[Node, set[Option | None]] = defaultdict(set)
    states = [_State(_splittable(growth, [growth.root]), 1)]
    seen = set(states)
    while states:
        waiting, leaves = states.pop()
        growth.spend(1 + len(waiting))
        for node, option in _next_steps(growth, waiting):
            if node.excuses or (below := growth.children(node, option)) is None:
                return None
            grown = leaves + max(len(below) - 1, 0)
            if grown > budget:
                for left in waiting:
                    taken[left].add(None)
                continue
            taken[node].add(option if below else None)
            if (state := _State(waiting - {node} | _splittable(growth, below), grown)) not in seen:
                seen.add(state)
                states.append(state)
    return taken


def _splittable(growth: Growth, nodes: list[Node]) -> frozenset[Node]:
    return frozenset(node for node in nodes if not all(one.stops for one in growth.grown(node)))


def _next_steps(growth: Growth, waiting: frozenset[Node]) -> Iterator[tuple[Node, Option]]:
    """The options that no other node's surely beats. A node may take its own stop at any time."""
    worths = {(n, option): Worth.of(n, option.rated) for n in waiting for option in growth.grown(n)}
    sure = (min(worths[node, option].least for option in growth.grown(node)) for node in waiting)
    bar = max(sure, default=-inf)
    return (step for step, own in worths.items() if own.most >= bar)
