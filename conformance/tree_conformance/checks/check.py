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


@dataclass
class Result:
    """A check stops at its first failing table. Tables tried while shrinking it are not counted."""

    check: "Check"
    trials: list[Trial] = field(default_factory=list)
    failure: Trial | None = None
    """The failing table, as far as Hypothesis shrank it."""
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
        if self.failure:
            own = [f for f in self.failure.judgement.findings if f.node is None]
            return (own[-1] if own else self.failure.finding).message
        if self.verdict == "known failure":
            return ", ".join(sorted({name for trial in self.trials for name in trial.known}))
        for trial in self.trials if self.verdict != "pass" else ():
            refusal = trial.judgement.refused is not None and f"refused: {trial.judgement.refused}"
            return self.reason or trial.judgement.undecided or refusal or ""
        return self.reason

    def add(self, trial: Trial) -> bool:
        """Record a table. True if it fails, and as the first failure did."""
        if self.failure is None:
            self.trials.append(trial)
        if trial.family is None or (self.failure and trial.family != self.failure.family):
            return False
        if not self.failure or len(trial.request.rows) <= len(self.failure.request.rows):
            self.failure = trial
        return True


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
        explore(examples, lambda example: result.add(attempt(example)), seed, count, search.shrink)
        return result
