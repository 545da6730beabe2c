"""A check, and what came of running it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final, TypeVar

from hypothesis.strategies import SearchStrategy

from ..exploring import explore
from ..session import Session, Trial

VERDICTS: Final = ("pass", "fail", "known failure", "undecided", "skipped")

T = TypeVar("T")


@dataclass(frozen=True)
class Search:
    """How generated checks search."""

    seed: int = 0
    budget: float = 1
    """Multiplies the number of tables."""
    shrink: bool = True
    reported: frozenset[str] = frozenset()
    """Families of fault that the run has already found. The search looks past them for others."""


@dataclass
class Result:
    """A check stops at a fault new to the run. Tables tried in shrinking are not counted."""

    check: "Check"
    trials: list[Trial] = field(default_factory=list)
    failures: dict[str, Trial] = field(default_factory=dict)
    """For each family of fault, the smallest table that showed it."""
    shrinking: str | None = None
    """The family that the check stopped at."""
    reason: str = ""
    """Why the check was skipped, or why it failed if no table is to blame."""
    stale: bool = False

    @property
    def tables(self) -> Counter[str]:
        return Counter(trial.verdict for trial in self.trials)

    @property
    def verdict(self) -> str:
        precedence = ("fail", "known failure", "pass", "undecided")
        return "fail" if self.stale else next(filter(self.tables.get, precedence), "skipped")

    @property
    def message(self) -> str:
        """One line on why the check did not pass."""
        for failure in self.failures.values():
            return failure.in_short
        if self.verdict == "known failure":
            return ", ".join(sorted({name for trial in self.trials for name in trial.known}))
        for trial in self.trials if self.verdict != "pass" else ():
            refusal = trial.judgement.refused is not None and f"refused: {trial.judgement.refused}"
            return self.reason or trial.judgement.undecided or refusal or ""
        return self.reason

    def add(self, trial: Trial, reported: frozenset[str] = frozenset()) -> bool:
        """Record a table. True if it shows the fault that the check stops at."""
        if self.shrinking is None:
            self.trials.append(trial)
        family = trial.family
        if family is None or self.shrinking not in (None, family):
            return False
        if len(trial.request.rows) <= len(self.failures.get(family, trial).request.rows):
            self.failures[family] = trial
        # Looking past a broken protocol would restart the adapter again and again.
        if family not in reported or trial.reply is None:
            self.shrinking = family
        return self.shrinking is not None


class Check:
    """Something to try on a target."""

    id: str
    clauses: tuple[str, ...]
    about: str

    def run(self, session: Session, search: Search) -> Result:
        raise NotImplementedError

    def search(
        self, examples: SearchStrategy[T], attempt: Callable[[T], Trial], count: int, search: Search
    ) -> Result:
        """Try generated examples. Each check has its own seed, so it runs alike when run alone."""
        result, count = Result(self), max(1, round(count * search.budget))
        seed = f"{search.seed} {self.id}"
        shrink = search.shrink and "protocol" not in search.reported
        explore(
            examples, lambda one: result.add(attempt(one), search.reported), seed, count, shrink
        )
        return result
