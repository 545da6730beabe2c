"""A failure, and a cause: one thing to fix, to declare or to accept."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from ..checks.check import Check, Result
from ..checks.trial import Trial
from ..judge.findings import CRASHES
from .behaviour import MOST_PLAIN_CELLS, Explanation
from .triggers import Trigger, ordinary_features

Kind = Literal["dialect", "unexplained", "defect", "lawless", "copy", "changed", "unexamined"]
"""A profile could state it; only a free decision excuses it; none can; it breaks a law;
a copy differs; a reply is not the recorded one; or nobody has looked."""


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
    """Its smallest table, and the failures that it accounts for."""

    trial: Trial
    clause: str | None
    """None if nothing shows which clause is broken."""
    kind: Kind
    check: Check
    """The one that finds it again."""
    failures: list[Failure] = field(default_factory=list)
    explanation: Explanation | None = None
    """The rule that reproduces it, or else the narrowest free decision that would excuse it."""
    triggers: list[Trigger] = field(default_factory=list)
    as_judged: Trial | None = None
    """The same table under the profile in force, where `trial` allows for other causes."""
    script: str | None = None
    """Code that shows it without the suite."""

    @property
    def by_check(self) -> dict[Check, Trial]:
        """Each check that it fails, with the smallest table."""
        ordered = sorted(self.failures, key=lambda failure: -failure.trial.bulk)
        return {failure.check: failure.trial for failure in ordered}

    @property
    def as_if(self) -> str | None:
        """The words for what reproduces it."""
        one = self.explanation
        return one.as_if if one and not one.frees else None

    @property
    def message(self) -> str:
        return self.trial.in_short if self.kind == "changed" else self.trial.finding.message


def plainness(trial: Trial) -> tuple[int, int]:
    """For sorting: tables with few features come first, and then the small ones."""
    large = trial.request.size > MOST_PLAIN_CELLS
    return len(ordinary_features(trial.request)) + 2 * large, trial.bulk


def _turn(failure: Failure) -> tuple[bool, bool, int, bool, int]:
    """Crashes come late, since what explains the answers may rule their tables out. A generated
    table comes with more queries than a case, so it shrinks further."""
    trial, (features, bulk) = failure.trial, plainness(failure.trial)
    late = bool(trial.compared) or trial.finding.by_case
    return late, trial.family in CRASHES, features, failure.check.group == "case", bulk


def failures_in(results: Iterable[Result]) -> list[Failure]:
    """In the order in which they are best looked into."""
    every = (Failure(r.check, t) for r in results for t in r.trials if t.judgement.findings)
    return sorted(every, key=_turn)
