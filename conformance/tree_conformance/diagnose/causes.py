"""A failure, and a cause: one thing to fix, to declare or to accept."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, TypeGuard

from ..checks.check import Check, Result
from ..checks.trial import Compared, Replayed, Trial
from ..clauses import CLAUSES, Clause
from ..judge.findings import BREAKS
from .behaviour import MOST_PLAIN_CELLS, Explanation
from .needs import Need, features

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
        return next((trial for trial in self.trial.parts if trial.judgement.findings), None)


@dataclass
class Cause:
    """One thing that is wrong: its smallest table, and the failures that it accounts for."""

    trial: Trial
    clause: Clause | None
    """None if nothing shows which clause is broken."""
    kind: Kind
    check: Check
    """The one that finds it again."""
    failures: list[Failure] = field(default_factory=list)
    rules: list[Explanation] = field(default_factory=list)
    """The rule that reproduces its table, and then any others that the table needs beside it."""
    excusing: list[str] = field(default_factory=list)
    """If no rule does: the decisions that could be to blame, each of which "any" would excuse."""
    triggers: list[Need] = field(default_factory=list)
    """What is odd or large in its shrunk table."""
    features: list[Need] = field(default_factory=list)
    """The ordinary things that its shrunk table needs."""
    flaky: bool = False
    """Whether it failed in the run, but not when it was sent again to a fresh learner."""
    script: str | None = None
    """Code that shows it without the suite."""

    @property
    def by_check(self) -> dict[Check, Trial]:
        """Each check that it fails, with the smallest table."""
        ordered = sorted(self.failures, key=lambda failure: -failure.trial.size)
        return {failure.check: failure.trial for failure in ordered}

    @property
    def as_if(self) -> str | None:
        """The words for what reproduces it."""
        return ", and as if ".join(rule.as_if for rule in self.rules) or None

    @property
    def title(self) -> str:
        if isinstance(self.trial, Replayed):
            return "CHANGED since it was recorded"
        if self.clause is None:
            return "FAIL, and nothing shows which clause is broken"
        return f"FAIL {self.clause}: {CLAUSES[self.clause]}"


def plainness(trial: Trial) -> tuple[int, int]:
    """A sort key: tables with few features come first, and then the small ones."""
    large = trial.request.size > MOST_PLAIN_CELLS
    return len(features(trial.request)) + 2 * large, trial.size


def _turn(failure: Failure) -> tuple[bool, bool, int, bool, int]:
    """A sort key: the failures that tell most come first.

    An invariant's usually go with what the judge finds. Breaks come late, since what explains the
    answers may rule their tables out. A generated table has more queries than a case, so it shrinks
    further.
    """
    trial, (count, size) = failure.trial, plainness(failure.trial)
    is_case = failure.check.group == "case"
    return isinstance(trial, Compared), trial.family in BREAKS, count, is_case, size


def _became_wrong(trial: Trial) -> TypeGuard[Replayed]:
    return isinstance(trial, Replayed) and trial.became == "wrong"


def failures_in(results: Iterable[Result]) -> list[Failure]:
    """The tables with a finding, in the order in which they are best looked into."""
    every = (
        Failure(result.check, trial.now if _became_wrong(trial) else trial)
        for result in results
        for trial in result.trials
    )
    return sorted((failure for failure in every if failure.trial.judgement.findings), key=_turn)
