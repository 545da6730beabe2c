"""How a run shares out its time, and when it gives up on a learner that breaks.

Without `--time-limit` none of the shares matters: the deadline is infinite, and so is any part of
it. With one, each phase gets a share of what is left when it starts, so that a slow learner cannot
use up the time of the phases after it.

A break costs far more than a table: a crash means a restart, and a hang a whole time-out. So there
is a bound on how many are sat through.
"""

from collections import Counter, deque
from typing import Final

from .checks.trial import Broke, Trial, Withheld
from .generate.traits import REQUEST_TRAITS, request_traits
from .protocol.request import Request

BEFORE_RECORDING: Final = 0.5
"""The run's share, where a list is to be written too. Recording sends each table twice."""
FIRST_RECORDING: Final = 0.4
"""The share for sending the recording's tables once. Sending them again needs as long."""
BEFORE_SELF_TEST: Final = 0.9
"""The checks' share. The self-test sends about a tenth as many tables, and small ones."""
BEFORE_EXPLAINING: Final = 0.55
"""The checks' share once something has failed. Finding out why takes about as long."""
SMALL_TABLES: Final = 0.7
"""The share for fitting a profile, and of that for asking. `probe` finds most of it there."""
OF_CHECKS: Final = {"generated": 3, "known": 2}
"""By group of checks; any other has 1. Generated tables find most, and a recording comes next."""

BREAKS_UNANSWERED: Final = 10
HANGS_UNANSWERED: Final = 3
"""So many breaks or hangs before any answer mean that the set-up is broken. The run ends."""

SHRINKING_ATTEMPTS: Final = 1200
"""Enough to take a table of a thousand rows down to a few, in about the time of a run."""
CELLS_PER_ATTEMPT: Final = 400
"""A larger table costs the learner more, so an attempt on it counts once for each so many cells."""
ATTEMPTS_WITH_RESTARTS: Final = 60
ATTEMPTS_WITH_HANGS: Final = 24
"""A restart or a short wait takes a second or so, and either number keeps shrinking to a minute."""
SHRINKING_SECONDS: Final = 120
"""Only a very slow learner meets this. Otherwise the same failure always shrinks alike."""

_COST_OF_HANG: Final = 20
"""A hang's cost, counted in crashes. A time-out is a minute, and a restart a few seconds."""
_BEFORE_BARRING: Final = 2 * _COST_OF_HANG
"""Two hangs are the fewest that can have something in common."""
_MOST_COST: Final = 12 * _COST_OF_HANG
"""The cost after which nothing more is sent: twelve minutes at the default time-out."""
_REMEMBERED: Final = 300
"""Enough answered tables to tell a rare trait from a common one."""


def brief_wait(slowest: float, least: float = 1) -> float:
    """The seconds after which a reply is overdue: ten times the slowest so far, or the least."""
    return max(least, 10 * slowest)


LEAST_OVERDUE: Final = 5
"""The seconds after which the last reply of a timed run is overdue. A busy machine pauses less."""


class Breaks:
    """Which tables not to send, once a learner has crashed or hung on many like them."""

    def __init__(self) -> None:
        self._answered: deque[Request] = deque(maxlen=_REMEMBERED)
        self._costs: Counter[str | None] = Counter()
        """By trait, what the breaks on such tables have cost. None stands for all tables."""
        self._barred: dict[str | None, Broke] = {}

    def note(self, trial: Trial) -> None:
        """After costly breaks, bar the trait that best tells those tables from answered ones."""
        if not isinstance(trial, Broke):
            self._answered.append(trial.request)
            return
        traits, costs = request_traits(trial.request), self._costs
        costs.update(dict.fromkeys([None, *traits], _COST_OF_HANG if trial.family == "hang" else 1))
        if costs[None] >= _MOST_COST:
            self._barred[None] = trial
        elif shared := sorted(trait for trait in traits if costs[trait] >= _BEFORE_BARRING):
            answered = {t: sum(map(REQUEST_TRAITS[t], self._answered)) for t in shared}
            self._barred[max(shared, key=lambda t: costs[t] / (1 + answered[t]))] = trial

    def withheld(self, request: Request) -> Withheld | None:
        """What becomes of a table that is not to be sent."""
        for trait, broke in self._barred.items():
            if trait is None or REQUEST_TRAITS[trait](request):
                others = f"others with {trait}" if trait else "too many others"
                return Withheld(request, f"not sent, since {others} got no reply", broke)
        return None
