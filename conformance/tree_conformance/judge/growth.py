"""All the trees that a right learner may grow before any pruning, unfolded only as asked for.

They are held as one graph. A node has *options*: each of its tied-best splits, and perhaps
stopping. An option's children are worked out when something first goes down it, and nodes with the
same rows are shared. Every step is paid for from a fixed allowance of effort, so that a table with
too many ties ends as undecided, and does not take for ever.
"""

import sys
from dataclasses import dataclass, field
from typing import Final

from ..clauses import Clause
from ..dialects.settings import Freedom
from ..errors import TooLarge
from ..protocol.splits import Question
from .routing.partition import Partition
from .routing.query_nodes import QueryNode, fork, hidden, leaf
from .splits.freedom import all_choices, gaps_are_free
from .splits.questions import splits_for
from .splits.ranking import Rated, must_stop
from .table.node import Node
from .table.problem import Problem

# Work is counted, not timed, so that a verdict is the same on every machine.
_BASE_EFFORT: Final = 60_000
_EFFORT_PER_CELL: Final = 300
"""A unit of effort is about one step of one query.

With these two amounts, under 1% of a right learner's tables are left undecided.
"""
_FREE_EFFORT: Final = 4_000
"""A free choice leaves so many trees that a long search among them is seldom worth it."""
_MOST_FREE_CELLS: Final = 120
"""A free choice has an option for nearly every cell of a node. Past this they are not listed."""
_TOO_MANY: Final = "too many right trees to try"


@dataclass(eq=False)
class Option:
    """One right thing to do at a node: a split, or with none, to stop."""

    split: Question | None = None
    rated: Rated | None = None
    query_node: "QueryNode[Node] | None" = field(default=None, repr=False)
    rule: Clause = "D4"
    """The clause by which it stops."""
    excused: bool = False
    """Whether that clause only cannot rule the stop out."""

    @property
    def stops(self) -> bool:
        return self.split is None and not (self.query_node and self.query_node.excuse)


class Growth:
    """Tied splits often lead to the same rows, so equal nodes are shared."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.root = problem, Node.root(problem)
        rows = len(problem.table.rows)
        cells = (rows + len(problem.queries)) * len(problem.table.attributes)
        self._allowance = _BASE_EFFORT + _EFFORT_PER_CELL * cells
        # One tree may be a chain as long as the table, and must always be affordable.
        self._effort = self._allowance + 2 * rows * cells
        self._has_freedom = False
        self._nodes: dict[object, Node] = {}
        self._grown: dict[Node, list[Option]] = {}

    def begin_search(self) -> None:
        """From here on, allow only what a search among the options may take."""
        self._effort = _FREE_EFFORT if self._has_freedom else self._allowance

    def end_search(self) -> None:
        """Lift the limit, since what follows only looks at nodes that are unfolded already."""
        self._effort = sys.maxsize

    def spend(self, effort: int) -> None:
        self._effort -= effort
        if self._effort < 0:
            raise TooLarge(_TOO_MANY)

    def grown(self, node: Node) -> list[Option]:
        """What growth may do at a node, the reference's choice first."""
        if node not in self._grown:
            self._grown[node] = self._listed(node)
        return self._grown[node]

    def query_node(self, node: Node, option: Option) -> QueryNode[Node]:
        if option.query_node is None and option.split and option.rated:
            self.spend(20 + len(node.rows.parts))
            if self.problem.profile.gap_training.free and node.rows.gaps(option.split.attribute):
                option.query_node = hidden("F3")
            else:
                partition = Partition(node, option.split, option.rated.candidate)
                below = [self._shared(child) for child in partition.children()]
                option.query_node = fork(partition, below, below)
        option.query_node = option.query_node or leaf(node)
        return option.query_node

    def children(self, node: Node, option: Option) -> list[Node] | None:
        """The nodes below an option. None if a free decision or a tie hides where rows went."""
        if option.stops:
            return []
        query_node = self.query_node(node, option)
        if query_node.excuse or (query_node.partition and query_node.partition.training_is_unsure):
            return None
        return list(query_node.children)

    def _hiding(self, node: Node) -> Clause | None:
        """The clause of a free decision that hides what a node's options are."""
        profile = self.problem.profile
        if profile.discrete.free and node.has_groupings:
            return "D8"
        if gaps_are_free(node) and profile.gap_training.free:
            return "F2"
        is_free = Freedom.CHOICE in node.excuses or profile.min_leaf_weight.free
        if is_free and len(node.rows.parts) * len(node.rows.orders) > _MOST_FREE_CELLS:
            raise TooLarge(_TOO_MANY)
        # Only sorted cuts are listed of many values. Under any of these, other groups may be right.
        problem = self.problem
        may_differ = problem.limit > 1 or problem.request.weights or profile.zero_gain.splits
        many = map(node.has_many_values, range(len(node.rows.orders)))
        if profile.discrete.sorts and may_differ and any(many):
            raise TooLarge(_TOO_MANY)
        return None

    def _listed(self, node: Node) -> list[Option]:
        if not node.rows.size or node.rows.pure or must_stop(node):
            return [Option()]
        self.spend(len(self.problem.table.attributes) * (5 + len(node.rows.parts) // 4))
        if clause := self._hiding(node):
            return [Option(query_node=hidden(clause))]
        right, free = all_choices(node), Freedom.CHOICE in node.excuses
        self._has_freedom |= bool(node.excuses)
        splits = right.splits if free else sorted(right.splits, key=_reference_order)
        options = [
            Option(split, one) for one in splits for split in splits_for(node, one.candidate)
        ]
        if right.may_stop:
            options.append(Option(rule=right.rule))
        return options

    def _shared(self, node: Node) -> Node:
        key = node.depth, node.rows.denominator, frozenset(node.rows.parts.items())
        return self._nodes.setdefault(key, node)


def _reference_order(one: Rated) -> tuple[int, int]:
    return one.candidate.attribute, len(one.candidate.branches[0])
