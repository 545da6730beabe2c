"""Gathering failures into causes: take the smallest, set aside those like it, and repeat."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Final, Literal

from ..checks.check import Check, Result
from ..checks.session import Session, Trial
from ..dialects.settings import ANY
from ..judge.findings import CRASHES, FAULTS
from ..protocol.request import Request
from .behaviour import Explanation
from .shrinking import Attempt, shrink
from .triggers import Trigger, ordinary_features

Kind = Literal["dialect", "unexplained", "defect", "lawless", "copy"]
"""A profile could state it; only a free decision excuses it; none can;
it is wrong with every decision free; or a copy differs."""

MOST_PLAIN_CELLS: Final = 400

_MOST_CAUSES: Final = 10
_SOURCE_LINE: Final = re.compile(r"\w\.[a-z]{1,4}:\d+")


@dataclass(frozen=True, eq=False)
class Failure:
    check: Check
    trial: Trial

    @property
    def judged(self) -> Trial | None:
        """What the judge found wrong: for an invariant, in one of the replies that it compared."""
        trials = self.trial.compared or (self.trial,)
        return next((trial for trial in trials if trial.judgement.findings), None)


@dataclass
class Cause:
    """One thing to fix or to declare: its smallest table, and the failures that it accounts for."""

    trial: Trial
    clause: str | None
    """None if nothing shows which clause is broken."""
    kind: Kind
    rerun: tuple[str, ...]
    """The checks that find it again, and explain it alike."""
    failures: list[Failure] = field(default_factory=list)
    explanation: Explanation | None = None
    triggers: list[Trigger] = field(default_factory=list)
    number: int = 0
    """How many were found before it."""
    freed: list[str] = field(default_factory=list)
    """The axes which, set free, would clear it, where no rule reproduces it."""
    script: str | None = None
    """Code that shows it without the suite."""

    @property
    def by_check(self) -> dict[Check, Trial]:
        """Each check that it fails, with the smallest table."""
        ordered = sorted(self.failures, key=lambda failure: -failure.trial.bulk)
        return {failure.check: failure.trial for failure in ordered}

    @property
    def as_if(self) -> str | None:
        """The words for what reproduces it. A free decision only excuses it."""
        one = self.explanation
        return one.as_if if one and ANY not in one.changes.values() else None


def signature(trial: Trial) -> str | None:
    """What stays the same while a failure is shrunk: its family, or an error's kind and line."""
    if trial.family == "error":
        said = trial.finding.message.partition(": ")[2].partition("\n")[0]
        return said.partition(":")[0][:30] + "".join(_SOURCE_LINE.findall(said)[:1])
    return trial.family


def _turn(failure: Failure) -> tuple[bool, bool, int, bool, int]:
    """Crashes come late, since what explains the answers may rule their tables out. A generated
    table comes with more queries than a case, so it shrinks further."""
    trial, is_case = failure.trial, failure.check.id.startswith("case/")
    oddities = len(ordinary_features(trial.request)) + 2 * (trial.request.size > MOST_PLAIN_CELLS)
    late = bool(trial.compared) or trial.finding.by_case
    return late, trial.family in CRASHES, oddities, is_case, trial.bulk


class Sorter:
    """Sorts failures by the clause that each names. That is all there is to say of a copy's."""

    def __init__(self, session: Session, results: Sequence[Result], shrink: bool) -> None:
        self.session, self.shrink = session, shrink
        failures = [Failure(result.check, trial) for result in results for trial in result.failures]
        self.left = sorted(failures, key=_turn)
        self.causes: list[Cause] = []

    def unaccounted(self, trial: Trial | None) -> Trial | None:
        """A trial with what the causes so far leave unexplained, if they leave anything."""
        return trial if trial and trial.judgement.findings else None

    def alike(self, one: Trial, other: Trial) -> bool:
        return (one.finding.clause, signature(one)) == (other.finding.clause, signature(other))

    def shrunk(self, seed: Failure) -> tuple[Trial, Attempt]:
        """The smallest table that fails alike, and the way to try others."""
        start = self.unaccounted(seed.trial) or seed.trial

        def attempt(request: Request) -> Trial | None:
            trial = self.unaccounted(seed.check.retry(self.session, request))
            return trial if trial and self.alike(trial, start) else None

        if not self.shrink:
            return replace(start, earlier=None), attempt
        return shrink(self.session, start, attempt), attempt

    def take(self, seed: Failure) -> None:
        """Find this failure's cause, and set aside all that it accounts for."""
        trial = self.shrunk(seed)[0]
        self.causes.append(cause := Cause(trial, trial.finding.clause, "copy", (seed.check.id,)))
        self.set_aside(cause, {seed, *(f for f in self.left if self.alike(f.trial, trial))})

    def set_aside(self, cause: Cause, covered: set[Failure]) -> None:
        cause.failures += [failure for failure in self.left if failure in covered]
        self.left = [failure for failure in self.left if failure not in covered]

    def run(self) -> None:
        for _ in range(_MOST_CAUSES):
            if self.left:
                self.take(self.left[0])

    def _rest(self) -> list[Cause]:
        """The failures that were not looked into, by family, as they were found."""
        families: dict[str | None, Cause] = {}
        for failure in self.left:
            trial = replace(failure.trial, earlier=None)
            clause = trial.finding.clause if trial.finding.located else None
            cause = Cause(trial, clause, "defect", (failure.check.id,))
            families.setdefault(FAULTS[trial.finding.fault], cause).failures.append(failure)
        return list(families.values())

    def found(self) -> list[Cause]:
        """The causes, the largest first. After an interruption the rest are raw."""
        return sorted(self.causes + self._rest(), key=lambda cause: -len(cause.failures))
