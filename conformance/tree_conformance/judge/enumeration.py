"""Judging answers without their tree: is there one tied-best tree that gives them all?

Queries are answered one by one on a tree that grows as they need it. When an answer disagrees,
only the ties that this query passed can be to blame. So the search returns to the latest of those
and tries its next option (conflict-directed backjumping). If no tie is left to blame, no tree fits.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ..dialects.settings import Freedom
from ..errors import Excused, Undecided
from ..protocol.reply import Reply
from . import counting
from .answers import clause_met, count_answers, disagreement, wrong_answer
from .findings import Finding
from .junctions import Junction
from .place import Place
from .problem import Problem
from .trees import Option, Trees
from .walking import Answers, Asked, Walk


@dataclass
class _Tie:
    """A node with several options, one of which is being tried."""

    step: int
    """How many queries had been answered when it was first met."""
    tried: int = 1
    blame: set[Place] = field(default_factory=set)
    """The earlier ties that shared in its options' failures."""


class _Search:
    """If `lenient`, a query that rounding may have sent another way is let be."""

    def __init__(self, trees: Trees, asked: Asked, reply: Reply, lenient: bool) -> None:
        self.trees, self.asked, self.reply, self.lenient = trees, asked, reply, lenient
        self.ties: dict[Place, _Tie] = {}
        # Kept when a tie is undone: the option that worked before is the likeliest to work again.
        self.choice: dict[Place, int] = {}
        self.step = 0
        self.passed: list[Place] = []
        self.excused: dict[int, str] = {}

    def option(self, place: Place) -> Option:
        options = self.trees.options(place)
        return options[self.choice.get(place, 0) % len(options)]

    def _meet(self, place: Place) -> Junction[Place]:
        self.trees.spend(1)
        if len(self.trees.options(place)) > 1:
            self.passed.append(place)
            if place not in self.ties:
                self.ties[place] = _Tie(self.step)
        return self.trees.junction(place, self.option(place))

    def _agrees(self, query: int) -> bool:
        self.passed, root = [], self.trees.root
        self.excused.pop(query, None)
        due = Walk(self.asked, self._meet).answers([query], root)[query]
        if disagreement(self.asked.problem, self.reply, query, due) is None:
            return True
        try:
            Walk(self.asked, self._meet, wary=True).answers([query], root)
        except (Excused, Undecided) as reason:
            self.trees.spend(0)  # Out of effort is not the same as a doubtful query.
            if isinstance(reason, Excused):
                self.excused[query] = str(reason)
            return self.lenient or isinstance(reason, Excused)
        return False

    def _backjump(self) -> bool:
        blame = set(self.passed)
        while blame:
            place, tie = self.ties.popitem()
            if place not in blame:
                continue
            blame = tie.blame = (tie.blame | blame) - {place}
            if tie.tried < len(self.trees.options(place)):
                tie.tried += 1
                self.ties[place], self.step = tie, tie.step
                self.choice[place] = self.choice.get(place, 0) + 1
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
    trees: Trees, asked: Asked, option: Callable[[Place], Option]
) -> tuple[Walk[Place], Answers]:
    """All the queries' answers in one tree."""
    walk = Walk(asked, lambda place: trees.junction(place, option(place)))
    return walk, walk.answers(range(len(asked.rows)), trees.root)


def _count(trees: Trees, asked: Asked, reply: Reply, option: Callable[[Place], Option]) -> None:
    """Count the decisions that the queries passed in the tree that gives the answers."""

    def counted(place: Place) -> Option:
        if (taken := option(place)).split:
            counting.count_split(place, taken.split)
            steering = trees.problem.profile.gap_training
            if place.rows.gaps(taken.split.attribute) and not steering.free:
                clauses = ["S1", "S2", "S3", "S4", "S5"] if steering.has_surrogates else ["F3"]
                trees.problem.ledger.checked.update(clauses)
        elif place.rows.size and not trees.junction(place, taken).excuse:
            counting.count_leaf(place, None if place.rows.pure else place.excuses.get(Freedom.STOP))
        return taken

    walk, answers = _walked(trees, asked, counted)
    count_answers(trees.problem, reply, walk.ledger, answers)


def _in_order(trees: Trees, asked: Asked) -> list[int]:
    """Queries with few gaps pin ties down one at a time, and neighbours keep jumps short."""
    numbers, routes = dict[Place, int](), {}

    def meet(place: Place) -> Junction[Place]:
        route.append(numbers.setdefault(place, len(numbers)))
        return trees.first_junction(place)

    for query, cells in enumerate(asked.rows):
        route: list[int] = []
        Walk(asked, meet).answers([query], trees.root)
        routes[query] = cells.count(None), route
    return sorted(routes, key=routes.__getitem__)


def _searched(trees: Trees, asked: Asked, reply: Reply) -> int | None:
    """The query that no right tree gets past, if there is one."""
    order, problem = _in_order(trees, asked), trees.problem
    trees.begin_search()
    if (search := _Search(trees, asked, reply, lenient=False)).unexplained(order) is None:
        trees.end_search()
        _count(trees, asked, reply, search.option)
        problem.ledger.free.update(search.excused.values())
        return None
    if (stuck := _Search(trees, asked, reply, lenient=True).unexplained(order)) is None:
        raise Undecided("a query lies within rounding of a threshold")
    if problem.profile.gap_training.has_surrogates and not problem.exact_sums:
        raise Undecided("inexact weights may have changed a surrogate, and no tree was shown")
    trees.end_search()
    return stuck


def check_answers(problem: Problem, reply: Reply) -> tuple[Finding, ...]:
    """Nothing if a right tree gives these answers. Raises `Undecided` if it cannot tell."""
    trees, asked, passed = Trees(problem), Asked(problem), list[Place]()

    def first(place: Place) -> Option:
        return trees.options(place)[0]

    def meet(place: Place) -> Junction[Place]:
        passed.append(place)
        return trees.first_junction(place)

    try:
        answers = _walked(trees, asked, first)[1]
        wrong = {
            q: due for q, due in answers.items() if due and disagreement(problem, reply, q, due)
        }
        if not wrong:
            _count(trees, asked, reply, first)
        if not wrong or (stuck := _searched(trees, asked, reply)) is None:
            return ()
    except Excused as clause:
        problem.ledger.free[str(clause)] += 1
        return ()
    query = stuck if stuck in wrong else next(iter(wrong))
    clause_or_leaf = clause_met(asked, query, trees.root, meet) or "F5"
    tied = any(len(trees.options(place)) > 1 for place in passed)
    source = "no right tree gives all its answers; the first has" if tied else "its tree must give"
    finding = wrong_answer(problem, reply, query, wrong[query], source, clause_or_leaf)
    return (replace(finding, located=finding.clause == "D3"),)
