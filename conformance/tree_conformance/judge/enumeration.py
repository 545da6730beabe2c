"""Judging answers without their tree: is there one right tree that gives them all?

It is not enough that each answer is right in some tree. A learner fits one tree, so a single way of
breaking every tie has to give all the answers together. The trees are too many to list, since each
tie multiplies them. But most of a tree has no bearing on a given query.

So the reference's own tree is tried first, which settles most tables. Failing that, the queries are
answered one by one on a tree that grows as they need it. When an answer disagrees, only the ties
that this query passed can be to blame. The search returns to the latest of those and tries its next
option (conflict-directed backjumping). If no tie is left to blame, no tree fits.

A search may fail on a query that lies within rounding of a threshold. It is then run once more,
letting off every such query. If that one succeeds the table is undecided, and only otherwise is it
wrong. Even then the finding is not `located`: the answer is wrong, but any node on its way may be
the reason.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from ..clauses import Clause
from ..dialects.settings import Freedom
from ..errors import Excused, Undecided
from ..protocol.reply import Reply
from . import counting
from .findings import Finding
from .growth import Option
from .routing.answers import clause_met, count_answers, disagreement, leaf_clause, wrong_answer
from .routing.query_nodes import QueryNode
from .routing.walking import Answers, Queries, Walk
from .table.node import Node
from .table.problem import Problem
from .trees import Trees


@dataclass
class _Tie:
    """A node with several options, one of which is being tried."""

    step: int
    """How many queries had been answered when it was first met."""
    tried: int = 1
    blame: set[Node] = field(default_factory=set)
    """The earlier ties that shared in its options' failures."""


class _Backjumping:
    """One search among the ties. If `lenient`, it lets be a query that rounding may have moved."""

    def __init__(self, trees: Trees, asked: Queries, reply: Reply, lenient: bool) -> None:
        self.trees, self.asked, self.reply, self.lenient = trees, asked, reply, lenient
        self.ties: dict[Node, _Tie] = {}
        # Kept when a tie is undone: the option that worked before is the likeliest to work again.
        self.choice: dict[Node, int] = {}
        self.step = 0
        self.passed: list[Node] = []
        self.excused: dict[int, Clause] = {}
        self._plain, self._wary = Walk(asked, self._meet), Walk(asked, self._meet, wary=True)
        self.met_doubt = False
        """Whether rounding may have moved some query. If not, being lenient changes nothing."""

    def option(self, node: Node) -> Option:
        options = self.trees.options(node)
        return options[self.choice.get(node, 0) % len(options)]

    def _meet(self, node: Node) -> QueryNode[Node]:
        self.trees.spend(1)
        if len(options := self.trees.options(node)) == 1:
            return self.trees.query_node(node, options[0])
        self.passed.append(node)
        if node not in self.ties:
            self.ties[node] = _Tie(self.step)
        return self.trees.query_node(node, self.option(node))

    def _agrees(self, query: int) -> bool:
        self.passed, root = [], self.trees.root
        self.excused.pop(query, None)
        due = self._plain.answers([query], root)[query]
        if disagreement(self.asked.problem, self.reply, query, due) is None:
            return True
        try:
            self._wary.answers([query], root)
        except (Excused, Undecided) as reason:
            self.trees.spend(0)  # Out of effort is not the same as a doubtful query.
            if isinstance(reason, Excused):
                self.excused[query] = reason.clause
                return True
            self.met_doubt = True
            return self.lenient
        return False

    def _backjump(self) -> bool:
        blame = set(self.passed)
        while blame:
            node, tie = self.ties.popitem()
            if node not in blame:
                continue
            blame = tie.blame = (tie.blame | blame) - {node}
            if tie.tried < len(self.trees.options(node)):
                tie.tried += 1
                self.ties[node], self.step = tie, tie.step
                self.choice[node] = self.choice.get(node, 0) + 1
                return True
        return False

    def unexplained(self, queries: list[int]) -> int | None:
        """The query that the search could not get past, or None if one tree explains them all."""
        furthest = 0
        while self.step < len(queries):
            furthest = max(furthest, self.step)
            if self._agrees(queries[self.step]):
                self.step += 1
            elif not self._backjump():
                return queries[furthest]
        return None


def _walked(
    trees: Trees, asked: Queries, option: Callable[[Node], Option]
) -> tuple[Walk[Node], Answers]:
    """All the queries' answers in one tree."""
    walk = Walk(asked, lambda node: trees.query_node(node, option(node)))
    return walk, walk.answers(range(len(asked.rows)), trees.root)


def _count(
    trees: Trees,
    asked: Queries,
    reply: Reply,
    option: Callable[[Node], Option],
    excused: Collection[int] = (),
) -> None:
    """Count the decisions that the queries passed in the tree that gives the answers."""

    def counted(node: Node) -> Option:
        if (taken := option(node)).split:
            counting.count_split(node, taken.split)
            partition = trees.problem.profile.gap_training
            if node.rows.gaps(taken.split.attribute) and not partition.free:
                trees.problem.coverage.checked.update(
                    ["S1", "S2", "S3", "S4", "S5"] if partition.has_surrogates else ["F3"]
                )
        elif node.rows.size and not trees.query_node(node, taken).excuse:
            excuse = node.excuses.get(Freedom.STOP)
            counting.count_leaf(node, Option(rule=excuse, excused=True) if excuse else taken)
        return taken

    walk, answers = _walked(trees, asked, counted)
    count_answers(trees.problem, reply, walk.coverage, answers)
    if answers and all(due is None or query in excused for query, due in answers.items()):
        # Without the tree, only an answer that was compared can have put a decision to the test.
        trees.problem.coverage.checked.clear()


def _in_order(trees: Trees, asked: Queries) -> list[int]:
    """The order in which to answer the queries.

    Those that pass no tie come first: one that is wrong is so in every tree, and ends the search.
    The rest go by fewest gaps, and then by their paths. A query without gaps pins ties down one at
    a time, and neighbours keep the jumps back short.
    """
    numbers, route, keys = dict[Node, int](), list[Node](), {}

    def meet(node: Node) -> QueryNode[Node]:
        route.append(node)
        return trees.first_query_node(node)

    walk = Walk(asked, meet)
    for query, cells in enumerate(asked.rows):
        route.clear()
        walk.answers([query], trees.root)
        tied = any(len(trees.options(node)) > 1 for node in route)
        path = [numbers.setdefault(node, len(numbers)) for node in route]
        keys[query] = tied, sum(cell is None for cell in cells), path
    return sorted(keys, key=keys.__getitem__)


def _searched(trees: Trees, asked: Queries, reply: Reply) -> int | None:
    """The query that no right tree gets past, if there is one."""
    order, problem = _in_order(trees, asked), trees.problem
    trees.begin_search()
    search = _Backjumping(trees, asked, reply, lenient=False)
    if (stuck := search.unexplained(order)) is None:
        trees.end_search()
        _count(trees, asked, reply, search.option, search.excused)
        problem.coverage.free.update(search.excused.values())
        return None
    if search.met_doubt:
        stuck = _Backjumping(trees, asked, reply, lenient=True).unexplained(order)
    if stuck is None:
        raise Undecided("a query lies within rounding of a threshold")
    if problem.profile.gap_training.has_surrogates and not problem.exact_sums:
        raise Undecided("inexact weights may have changed a surrogate, and no tree was shown")
    trees.end_search()
    return stuck


def check_answers(problem: Problem, reply: Reply) -> tuple[Finding, ...]:
    """A finding, unless a right tree gives these answers. Raises `Undecided` if it cannot tell."""
    if problem.loss and problem.profile.leaf.free:
        # A label would still show the leaf's heaviest class, but a free number shows nothing.
        problem.coverage.free["R4"] += 1
        return ()
    trees, asked, passed = Trees(problem), Queries(problem), list[Node]()

    def first(node: Node) -> Option:
        return trees.options(node)[0]

    def meet(node: Node) -> QueryNode[Node]:
        passed.append(node)
        return trees.first_query_node(node)

    answers = _walked(trees, asked, first)[1]
    wrong = {q: due for q, due in answers.items() if due and disagreement(problem, reply, q, due)}
    if not wrong:
        _count(trees, asked, reply, first)
    if not wrong or (stuck := _searched(trees, asked, reply)) is None:
        return ()
    query = stuck if stuck in wrong else next(iter(wrong))
    clause_or_leaf = clause_met(asked, query, trees.root, meet) or leaf_clause(problem)
    tied = any(len(trees.options(node)) > 1 for node in passed)
    source = "no right tree gives all its answers; the first has" if tied else "its tree must give"
    finding = wrong_answer(problem, reply, query, wrong[query], source, clause_or_leaf)
    return (replace(finding, located=finding.clause == "D3"),)
