"""The tables on which explanations are tried.

They are the same in every run, so that rerunning one check explains its failures alike.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Final

from reference_tree.table import Attribute

from ..checks.session import Session
from ..checks.trial import Trial
from ..dialects.profile import Profile
from ..errors import OutOfTime
from ..generate.tables import Shape, table, using
from ..protocol.request import Cells, Request
from .behaviour import Behaviour, Explanation

_PLAIN: Final = using("missing", "discrete", "weights", "entropy", "gini", "min_leaf_weight")
_SHAPES: Final = (
    Shape((2, 4), (1, 1), (2, 2), never=_PLAIN),
    Shape((4, 9), (1, 2), (2, 3), never=_PLAIN),
    Shape((8, 16), (2, 3), (2, 3), never=_PLAIN),
    Shape((3, 10), (1, 2), (2, 3), always=using("weights"), never=using("missing", "discrete")),
    Shape((4, 12), (1, 2), (2, 3), always=using("discrete"), never=using("missing")),
    Shape((3, 6), (1, 2), (2, 2), always=using("missing"), never=using("discrete", "weights")),
    Shape((5, 12), (2, 3), (2, 3), always=using("missing")),
)
"""Small, so that each decision can be told from the others."""
_TABLES_PER_SHAPE: Final = 20
_MOST_QUERIES: Final = 16


def _one_column(
    values: Sequence[float], labels: str, weights: tuple[float, ...] | None = None
) -> Request:
    rows = tuple((value,) for value in values)
    queries = tuple(dict.fromkeys(rows))
    return Request((Attribute("x"),), ("a", "b"), rows, tuple(labels), weights, queries=queries)


def _without_gain(profile: Profile) -> Iterator[list[Request]]:
    """Two columns that tell the class only together."""
    numbers = tuple(map(Attribute, "xy"))
    names = tuple(Attribute(name, "discrete", ("p", "q")) for name in "xy")
    for attributes, (p, q) in ((numbers, (1, 2)), (names, ("p", "q"))):
        rows: tuple[Cells, ...] = ((p, p), (p, q), (q, p), (q, q))
        one = Request(attributes, ("a", "b"), rows, tuple("abba"), queries=rows)
        # Some learners try a cut only where the class changes, so the order of the rows counts.
        for order in ([0, 1, 2, 3], [0, 1, 3, 2]):
            yield [one.with_rows(order * copies) for copies in (3, 4, 5, 6, 7, 9, 11)]


def _of_neighbours(profile: Profile) -> Iterator[list[Request]]:
    """Two values with no float between them. Every other midpoint is rounded up."""
    step = 2.0 ** (1 - profile.precision.bits)
    lows = (1 + n * step for n in range(8))
    yield [_one_column([low] * 8 + [low + step] * 8, "a" * 8 + "b" * 8) for low in lows]


def _nearly_equal(profile: Profile) -> Iterator[list[Request]]:
    """A gain of next to nothing, and a branch that all but reaches the limit."""
    yield [_one_column([0, 0, 1, 1], "abab", (n, n, n + 2**-12, n)) for n in (2, 3, 4)]
    short = [(n, _one_column([0, 0, 1, 1], "aabb", (n, n, n, n - 2**-22))) for n in (1, 2, 3)]
    yield [request.with_options(min_leaf_weight=2 * n) for n, request in short]


_WITNESSES: Final = {
    ("zero_gain", "split"): _without_gain,
    ("least_gap", "adjacent"): _of_neighbours,
    ("epsilon", 1e-6): _nearly_equal,
    ("epsilon", 1e-5): _nearly_equal,
}
"""For each value that only allows more, kinds of table on which a learner would make use of it."""


class Evidence:
    """Replies, and how each fares under each behaviour that has been tried."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._asked: dict[object, Trial] = {}
        self._outcomes: dict[Behaviour, dict[Trial, bool | None]] = {}

    def _answered(self, requests: Iterable[Request]) -> list[Trial]:
        """As many as there is time for."""
        found = []
        with suppress(OutOfTime), self.session.target.for_share_of_time(0.7):
            for request in requests:
                if not self.session.scope.obstacle(request):
                    if request.key not in self._asked:
                        self._asked[request.key] = self.session.ask(request)
                    found.append(self._asked[request.key])
        return [trial for trial in found if trial.answers]

    @cached_property
    def tables(self) -> list[Trial]:
        rng, scope = Random("evidence"), self.session.scope
        shapes = [shape for shape in _SHAPES if shape.always <= {*scope.supports}]
        drawn = (table(rng, scope, shape) for _ in range(_TABLES_PER_SHAPE) for shape in shapes)
        return self._answered(r.with_queries(r.queries[-_MOST_QUERIES:]) for r in drawn)

    def outcomes(self, behaviour: Behaviour, trials: Iterable[Trial]) -> Iterator[bool | None]:
        """`Behaviour.fails` of each, remembered."""
        known = self._outcomes.setdefault(behaviour, {})
        for trial in trials:
            if trial not in known:
                self.session.target.check_time()
                known[trial] = behaviour.fails(trial)
            yield known[trial]

    def fails(self, behaviour: Behaviour, trial: Trial) -> bool:
        return bool(next(self.outcomes(behaviour, [trial])))

    def shows_intent(self, one: Explanation, without: Behaviour) -> bool:
        """Whether a value that only allows more is needed on most tables of some kind.

        No table can contradict such a value. One that is needed now and then covers for rounding.
        """
        witnesses = [_WITNESSES[pair] for pair in one.changes.items() if pair in _WITNESSES]
        given = without.given([one])
        for kind in (kind for draw in witnesses for kind in draw(without.profile)):
            trials = self._answered(kind)
            needing = [t for t in trials if self.fails(without, t) and not self.fails(given, t)]
            if 2 * len(needing) > len(trials):
                return True
        return not witnesses
