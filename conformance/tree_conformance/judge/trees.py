"""All the trees that a right learner may grow, unfolded only as far as they are asked for."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Final

from ..dialects.settings import Freedom
from ..errors import Excused, TooLarge
from ..protocol.splits import INFINITY, Groups, Question, Threshold
from .routing.partition import Partition
from .routing.query_nodes import QueryNode, fork, hidden, leaf
from .splits.candidates import Candidate
from .splits.freedom import all_choices, gaps_are_free
from .splits.ranking import must_stop
from .table.node import Node
from .table.problem import Problem

# Work is counted, not timed, so that a verdict is the same on every machine.
_BASE_EFFORT: Final = 60_000
_EFFORT_PER_CELL: Final = 300
_FREE_EFFORT: Final = 4_000
"""A free choice leaves so many trees that a long search among them is seldom worth it."""
_MOST_FREE_CELLS: Final = 120


def splits_for(node: Node, candidate: Candidate) -> list[Question]:
    """A candidate as a split. There are more if the values that the node never saw join a group."""
    problem, j = node.problem, candidate.attribute
    attribute = problem.table.attributes[j]
    if attribute.continuous:
        low, high = candidate.branches
        if not high:
            return _apart_from_gaps(node, j, low)
        return [problem.cut(j, problem.number(low[-1], j), problem.number(high[0], j))]
    named = ((str(problem.table.rows[i][j]) for i in rows) for rows in candidate.branches)
    groups = tuple(tuple(dict.fromkeys(names)) for names in named)
    present = {value for group in groups for value in group}
    absent = tuple(value for value in attribute.values if value not in present)
    ways = problem.profile.absent_value.placements(groups, absent) if absent else [groups]
    return [Groups.of(j, way) for way in ways]


def _apart_from_gaps(node: Node, j: int, known: list[int]) -> list[Question]:
    """Some learners put this threshold just beyond the known values, at either end."""
    ends = node.problem.number(known[0], j), node.problem.number(known[-1], j)
    spans = (ends[1], INFINITY), (-INFINITY, ends[0])
    return [Threshold(j, INFINITY, between=ends, open=span) for span in spans]


@dataclass(eq=False)
class Option:
    """One right thing to do at a node: a split, or with none, to stop."""

    split: Question | None = None
    candidate: Candidate | None = None
    query_node: "QueryNode[Node] | None" = field(default=None, repr=False)


class Trees:
    """Tied splits often lead to the same rows, so equal nodes are shared."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.root = problem, Node.root(problem)
        rows = len(problem.table.rows)
        cells = (rows + len(problem.queries)) * len(problem.table.attributes)
        self._allowance = _BASE_EFFORT + _EFFORT_PER_CELL * cells
        # One tree may be a chain as long as the table, and must always be affordable.
        self._effort = self._allowance + 2 * rows * cells
        self._freed_by: str | None = None
        self._nodes: dict[object, Node] = {}
        self._grown: dict[Node, list[Option]] = {}
        self._kept: dict[Node, list[Option]] = {}
        self._errors: dict[Node, tuple[Fraction, Fraction]] = {}

    def begin_search(self) -> None:
        """From here on, allow only what a search among the options may take."""
        self._effort = _FREE_EFFORT if self._freed_by else self._allowance

    def end_search(self) -> None:
        """What follows only looks again at nodes that the search has unfolded."""
        self._effort = sys.maxsize

    def spend(self, effort: int) -> None:
        self._effort -= effort
        if self._effort < 0:
            raise (
                Excused(self._freed_by)
                if self._freed_by
                else TooLarge("too many tied trees to enumerate")
            )

    def options(self, node: Node) -> list[Option]:
        """What the finished tree may do at a node, the reference's choice first."""
        if not self.problem.profile.collapse.least_mended:
            return self._grown_options(node)
        if node not in self._kept:
            splits = [
                option for option in self._grown_options(node) if option.split or option.query_node
            ]
            may_keep, may_collapse = self.collapse(node)
            self._kept[node] = splits * may_keep + [Option()] * may_collapse
        return self._kept[node]

    def query_node(self, node: Node, option: Option) -> QueryNode[Node]:
        if option.query_node is None and option.split and option.candidate:
            self.spend(20 + len(node.rows.parts))
            if self.problem.profile.gap_training.free and node.rows.gaps(option.split.attribute):
                option.query_node = hidden("F3")
            else:
                partition = Partition(node, option.split, option.candidate)
                below = [self._shared(child) for child in partition.children()]
                option.query_node = fork(partition, below, below)
        option.query_node = option.query_node or leaf(node)
        return option.query_node

    def first_query_node(self, node: Node) -> QueryNode[Node]:
        """A node as the reference's tie-breaking has it."""
        return self.query_node(node, self.options(node)[0])

    def collapse(self, node: Node) -> tuple[bool, bool]:
        """Whether some right subtree here would be kept, and whether some would be collapsed."""
        if node.excuses:
            return True, True
        least, most = self._error_range(node)
        bar = node.training_errors - (self.problem.profile.collapse.least_mended or 0)
        slack = node.slack / node.rows.denominator
        return least < bar + slack, most >= bar - slack

    def _hiding(self, node: Node) -> str | None:
        """The clause of a free decision that leaves more options here than can be listed."""
        profile, clause = self.problem.profile, node.excuses.get(Freedom.CHOICE)
        if profile.discrete.free and node.has_groupings:
            return "D8"
        if gaps_are_free(node) and profile.gap_training.free:
            return "F2"
        clause = clause or ("D7" if profile.min_leaf_weight.free else None)
        large = len(node.rows.parts) * len(node.rows.orders) > _MOST_FREE_CELLS
        return clause if large else None

    def _grown_options(self, node: Node) -> list[Option]:
        if node not in self._grown:
            self._grown[node] = self._listed(node)
        return self._grown[node]

    def _listed(self, node: Node) -> list[Option]:
        if not node.rows.size or node.rows.pure or must_stop(node):
            return [Option()]
        self.spend(len(self.problem.table.attributes) * (5 + len(node.rows.parts) // 4))
        if clause := self._hiding(node):
            return [Option(query_node=hidden(clause))]
        right, free = all_choices(node), Freedom.CHOICE in node.excuses
        self._freed_by = self._freed_by or next(iter(node.excuses.values()), None)
        candidates = [rated.candidate for rated in right.splits]
        candidates = candidates if free else sorted(candidates, key=_reference_order)
        options = [
            Option(split, candidate)
            for candidate in candidates
            for split in splits_for(node, candidate)
        ]
        return options + [Option()] * right.may_stop

    def _shared(self, node: Node) -> Node:
        key = node.depth, node.rows.denominator, frozenset(node.rows.parts.items())
        return self._nodes.setdefault(key, node)

    def _subtrees(self, node: Node) -> Iterator[list[Node] | None]:
        for option in self._grown_options(node):
            query_node = self.query_node(node, option)
            yield None if query_node.excuse else list(query_node.children)

    def _error_range(self, top: Node) -> tuple[Fraction, Fraction]:
        """The least and the most training error among the subtrees that may be grown here."""
        waiting, errors = [top], self._errors
        while waiting:
            node = waiting[-1]
            if None in (found := [None] if node.excuses else list(self._subtrees(node))):
                errors[waiting.pop()] = Fraction(0), node.training_errors
                continue
            ways = [below for below in found if below is not None]
            if unknown := [child for below in ways for child in below if child not in errors]:
                waiting += unknown
                continue
            totals = [
                sum((errors[child][end] for child in below), Fraction(0))
                if below
                else node.training_errors
                for below in ways
                for end in (0, 1)
            ]
            errors[waiting.pop()] = min(totals), max(totals)
        return errors[top]


def _reference_order(candidate: Candidate) -> tuple[int, int]:
    return candidate.attribute, len(candidate.branches[0])
