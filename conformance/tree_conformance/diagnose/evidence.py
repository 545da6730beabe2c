"""The tables on which explanations are tried.

They are the same in every run, so that rerunning one check explains its failures alike.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest
from random import Random
from typing import Final

from ..budgets import SMALL_TABLES
from ..checks.session import Session
from ..checks.trial import Trial
from ..errors import OutOfTime
from ..generate.tables import Shape, table, using
from ..protocol.reply import Reply
from ..protocol.request import Request
from .behaviour import Behaviour, Explanation
from .limits import Limits
from .witnesses import WITNESSES, gini_or_entropy

_PLAIN: Final = using("missing", "discrete", "weights", "entropy", "gini", "min_leaf_weight")
_LIMITED: Final = using("weights", "min_leaf_weight")
_SHAPES: Final = (
    Shape((2, 4), (1, 1), (2, 2), never=_PLAIN),
    Shape((4, 9), (1, 2), (2, 3), never=_PLAIN),
    Shape((8, 16), (2, 3), (2, 3), never=_PLAIN),
    Shape((3, 10), (1, 2), (2, 3), always=using("weights"), never=using("missing", "discrete")),
    Shape((2, 6), (1, 1), (2, 2), always=_LIMITED, never=_PLAIN - _LIMITED),
    Shape((4, 12), (1, 2), (2, 3), always=using("discrete"), never=using("missing")),
    Shape((3, 6), (1, 2), (2, 2), always=using("missing"), never=using("discrete", "weights")),
    Shape((5, 12), (2, 3), (2, 3), always=using("missing")),
    Shape((14, 20), (3, 3), (2, 2), always=using("missing"), never=_PLAIN - {"missing"}),
)
"""Small, so that each decision can be told from the others."""
_TABLES_PER_SHAPE: Final = 20
"""A wrong value that shows on one table in five then goes unseen about once in a hundred."""
_MOST_QUERIES: Final = 16
"""Each table is judged under hundreds of profiles. The last queries meet thresholds and gaps."""


class Evidence:
    """Replies, and how each fares under each behaviour that has been tried."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._asked: dict[object, Trial] = {}
        self._outcomes: dict[Behaviour, dict[Trial, bool | None]] = {}

    def _answered(self, requests: Iterable[Request]) -> list[Trial]:
        """The learner's answers to these tables, as many as there is time for."""
        found = []
        with suppress(OutOfTime), self.session.target.for_share_of_time(SMALL_TABLES):
            for request in map(self.session.scope.of_its_kind, requests):
                if not self.session.scope.obstacle(request):
                    if request.key not in self._asked:
                        self._asked[request.key] = self.session.ask(request)
                    found.append(self._asked[request.key])
        return [trial for trial in found if trial.answers]

    def _reply(self, request: Request) -> Reply | None:
        return next((trial.answers for trial in self._answered([request])), None)

    @cached_property
    def _measured(self) -> Limits:
        return Limits(self._reply)

    @cached_property
    def limits(self) -> dict[str, int]:
        """By axis, the whole-number limits that the learner seems to have."""
        return self._measured.by_axis()

    @cached_property
    def against_leaf_limit(self) -> list[Trial]:
        """Tables which show that no one leaf limit holds on both sides."""
        return self._answered(self._measured.unsplit_at_limit())

    @cached_property
    def depths(self) -> list[int]:
        """The depth limits that it may have, told without its tree."""
        return self._measured.depths()

    @cached_property
    def tables(self) -> list[Trial]:
        """The answered tables. They are long enough to be split under the measured `limits`."""
        rng, scope = Random("evidence"), self.session.scope.kinds[0]
        scope = replace(scope, profile=scope.profile.but(self.limits))
        shapes = [shape for shape in _SHAPES if shape.always <= {*scope.supports}]
        drawn = (table(rng, scope, shape) for _ in range(_TABLES_PER_SHAPE) for shape in shapes)
        shortened = (r.with_queries(r.queries[-_MOST_QUERIES:]) for r in drawn)
        return self._answered([*gini_or_entropy(), *shortened])

    def outcomes(self, behaviour: Behaviour, trials: Iterable[Trial]) -> Iterator[bool | None]:
        """Whether each trial fails under a behaviour, or None if it would not be sent."""
        known = self._outcomes.setdefault(behaviour, {})
        for trial in trials:
            if trial not in known:
                self.session.target.check_time()
                known[trial] = behaviour.fails(trial)
            yield known[trial]

    def fails(self, behaviour: Behaviour, trial: Trial) -> bool:
        return bool(next(self.outcomes(behaviour, [trial])))

    def shows_intent(self, one: Explanation, without: Behaviour) -> bool:
        """Whether the learner makes use of a lenient value, as `witnesses.py` tells.

        An explanation with no such value needs no witness, and gets True.
        """
        values, given = [v for v in one.changes.items() if v in WITNESSES], without.given([one])
        for value in values:
            for witnesses, controls in zip_longest(*(f(without.profile) for f in WITNESSES[value])):
                trials = self._answered(witnesses)
                needing = [t for t in trials if self.fails(without, t) and not self.fails(given, t)]
                is_used = 2 * len(needing) > len(trials)
                if is_used and not any(self.outcomes(without, self._answered(controls or ()))):
                    return True
        return not values
