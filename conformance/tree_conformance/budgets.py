"""How a run shares out its time, and when it gives up on a learner that breaks.

Without `--time-limit` none of the shares matters: the deadline is infinite, and so is any part of
it. With one, each phase gets a share of what is left when it starts, so that a slow learner cannot
use up the time of the phases after it.

A break costs far more than a table: a crash means a restart, and a hang a whole time-out. So there
is a bound on how many are sat through.
"""

from collections import Counter
from typing import Final

from .generate.traits import REQUEST_TRAITS, request_traits
from .protocol.request import Request

BEFORE_RECORDING: Final = 0.5
"""For the run, where a list is to be written too. Recording sends each table twice."""
FIRST_RECORDING: Final = 0.4
"""For sending the recording's tables once. The second time needs as long, and a restart."""
OTHER_SEEDS: Final = 0.3
"""For trying other seeds while drafting, which leaves most of the time to the recording."""
BEFORE_EXPLAINING: Final = 0.55
"""For the checks, once something has failed. Finding out why takes about as long as they do."""
SMALL_TABLES: Final = 0.7
"""For fitting a profile, and within that for asking. Most of what `probe` finds, it finds there."""
ONE_REPLY: Final = 0.25
"""For any one reply, so that a single large table cannot take the whole run."""
OF_CHECKS: Final = {"generated": 3, "known": 2}
"""By group of checks; any other has 1. Generated tables find most, and a recording comes next."""

BREAKS_PER_CHECK: Final = 3
"""One could be chance, and three give the shrinker a choice."""
BREAKS_UNANSWERED: Final = 10
HANGS_UNANSWERED: Final = 3
"""After so many, with no request answered yet, it is the set-up that is broken, and the
run ends.
"""

SHRINKING_ATTEMPTS: Final = 1200
"""Enough to take a table of a thousand rows down to a few, in about the time of a run."""
CELLS_PER_ATTEMPT: Final = 400
"""A larger table costs the learner more, so an attempt on it counts once for each so many cells."""
ATTEMPTS_WITH_RESTARTS: Final = 60
ATTEMPTS_WITH_HANGS: Final = 24
"""A restart or a short wait takes a second or so, and either number keeps shrinking to a minute."""
SHRINKING_SECONDS: Final = 120
"""Only a very slow learner meets this. Otherwise the same failure always shrinks alike."""

_BEFORE_BARRING: Final = 2
"""The fewest hangs that can have something in common."""
_MOST_HANGS: Final = 12
"""At the default time-out, that is twelve minutes of waiting."""
_REMEMBERED: Final = 300
"""Enough answered tables to tell a rare trait from a common one."""


def brief_wait(slowest: float) -> float:
    """The seconds after which shrinking takes a learner to hang: ten times its slowest reply."""
    return max(1, 10 * slowest)


class Hangs:
    """Which tables not to send, once a learner has hung on some."""

    def __init__(self) -> None:
        self._answered: list[Request] = []
        self._hung: list[frozenset[str]] = []
        self._barred: list[str] = []

    def __len__(self) -> int:
        return len(self._hung)

    def note_answer(self, request: Request) -> None:
        self._answered = [*self._answered[-_REMEMBERED:], request]

    def note_hang(self, request: Request) -> None:
        """Bar the trait that best tells the tables that hung from those that were answered."""
        self._hung.append(traits := request_traits(request))
        hung = Counter(trait for others in self._hung for trait in others & traits)
        if shared := sorted(trait for trait in hung if hung[trait] >= _BEFORE_BARRING):
            answered = Counter(
                t for one in self._answered for t in shared if REQUEST_TRAITS[t](one)
            )
            self._barred.append(max(shared, key=lambda trait: hung[trait] / (1 + answered[trait])))

    def obstacle(self, request: Request) -> str | None:
        """Why a table is not sent, if it is not."""
        if len(self._hung) >= _MOST_HANGS:
            return f"not sent, since {_MOST_HANGS} tables got no reply in time"
        barred = (trait for trait in self._barred if REQUEST_TRAITS[trait](request))
        return next((f"not sent, since others with {t} got no reply in time" for t in barred), None)
