"""Judging answers without their tree: is there one tied-best tree that gives them all?

Queries are answered one by one on a tree that grows as they need it. When an answer disagrees,
only the ties that this query passed can be to blame. So the search returns to the latest of those
and tries its next option (conflict-directed backjumping). If no tie is left to blame, no tree fits.
"""

from dataclasses import dataclass, field

from ..dialects.place import Place
from ..dialects.problem import Problem
from ..dialects.routing import Junction, answer
from ..errors import Undecided
from ..findings import Finding
from ..reply import Reply
from .answers import disagreement, wrong_answer
from .trees import Trees


@dataclass
class _Tie:
    """A node with several options, one of which is being tried."""

    step: int
    """How many queries had been answered when it was first met."""
    tried: int = 1
    blame: set[Place] = field(default_factory=set)
    """The earlier ties that shared in its options' failures."""


class _Search:
    def __init__(self, trees: Trees, reply: Reply, wary: bool) -> None:
        self.trees, self.problem, self.reply, self.wary = trees, trees.problem, reply, wary
        self.ties: dict[Place, _Tie] = {}
        # Kept when a tie is undone: the option that worked before is the likeliest to work again.
        self.choice: dict[Place, int] = {}
        self.step = 0
        self.passed: list[Place] = []

    def _meet(self, place: Place) -> Junction[Place]:
        self.trees.spend(1)
        options = self.trees.options(place)
        if len(options) > 1:
            self.passed.append(place)
            if place not in self.ties:
                self.ties[place] = _Tie(self.step)
        return self.trees.junction(place, options[self.choice.get(place, 0) % len(options)])

    def _agrees(self, query: int) -> bool:
        problem, self.passed = self.problem, []
        try:
            due = answer(problem, problem.queries[query], self.trees.root, self._meet, self.wary)
        except Undecided:
            self.trees.spend(0)  # Out of effort is not the same as a doubtful query.
            return True
        return disagreement(problem, self.reply, query, due) is None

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


def _first_tree(trees: Trees, query: int) -> tuple[list[float], list[Place]]:
    """A query's answer under the reference's tie-breaking, and the nodes that it passed."""
    problem, passed = trees.problem, []

    def meet(place: Place) -> Junction[Place]:
        passed.append(place)
        return trees.first_junction(place)

    return answer(problem, problem.queries[query], trees.root, meet), passed


def check_answers(problem: Problem, reply: Reply) -> tuple[Finding, ...]:
    """Nothing if a right tree gives these answers. Raises `Undecided` if it cannot tell."""
    trees, numbers = Trees(problem), dict[Place, int]()
    first = [_first_tree(trees, query) for query in range(len(problem.queries))]
    wrong = [q for q, (due, _) in enumerate(first) if disagreement(problem, reply, q, due)]
    if not wrong:
        return ()
    # Queries with few gaps pin ties down one at a time; neighbours in the tree keep jumps short.
    routes = [[numbers.setdefault(place, len(numbers)) for place in route] for _, route in first]
    order = sorted(range(len(first)), key=lambda q: (problem.queries[q].count(None), routes[q]))
    trees.begin_search()
    if _Search(trees, reply, wary=False).unexplained(order) is None:
        return ()
    stuck = _Search(trees, reply, wary=True).unexplained(order)
    if stuck is None:
        raise Undecided("a query lies within rounding of a threshold")
    if problem.profile.method == "surrogate" and not problem.exact_sums:
        raise Undecided("inexact weights may have changed a surrogate, and no tree was shown")
    query = stuck if stuck in wrong else wrong[0]
    tied = any(len(trees.options(place)) > 1 for place in first[query][1])
    source = (
        "no tied-best tree gives all its answers; the first has" if tied else "its tree must give"
    )
    return (wrong_answer(problem, reply, query, first[query][0], source),)
