"""A check, and what came of running it."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Final

from ..clauses import Clause
from ..generate.scope import Scope
from ..protocol.request import Request
from .session import Session
from .trial import Inapplicable, Trial, Verdict, Withheld

Draw = Callable[[Random, Scope, int], Request]
"""Draws a table. Its last argument says how many this check has drawn before."""

_DRAWS: Final = 10
"""Tries for a table that the learner takes. If ten in a row do not suit, hardly any would."""
_CLASSES_PER_TARGETS: Final = 5
"""A learner of both kinds shares most code between them, so few of its tables need targets."""


class Skip(Exception):
    """A check does not apply to this target or profile."""


class Stale(Exception):
    """A known-failure list no longer describes what happens."""


@dataclass(frozen=True)
class Sampling:
    """Which tables are generated, and how many."""

    seed: int = 0
    budget: float = 1
    """Multiplies the number of tables."""
    shrink: bool = True


@dataclass
class Result:
    """What became of one check's tables. Those tried in shrinking are not among them."""

    check: "Check"
    trials: list[Trial] = field(default_factory=list)
    reason: str = ""
    """Why the check was skipped, or why it failed if no table is to blame."""
    stale: bool = False
    finished: bool = False
    """Whether all its tables had their turn."""

    @property
    def failures(self) -> list[Trial]:
        """The tables that fail, the smallest first."""
        return sorted((t for t in self.trials if t.verdict == "fail"), key=lambda t: t.size)

    @property
    def tables(self) -> Counter[Verdict]:
        return Counter(trial.verdict for trial in self.trials)

    @property
    def verdict(self) -> Verdict:
        order: list[Verdict] = [
            "fail",
            "known failure",
            "pass",
            "unchanged",
            "excused",
            "undecided",
        ]
        verdict: Verdict = "fail" if self.stale else next(filter(self.tables.get, order), "skipped")
        return "pass" if verdict == "unchanged" else verdict

    @property
    def message(self) -> str:
        """One line on why the check did not pass."""
        for failure in self.failures:
            return failure.in_short
        if self.verdict == "known failure":
            return ", ".join(
                sorted({name for trial in self.trials for name in trial.judgement.known})
            )
        if self.verdict == "excused":
            return "free decisions leave nothing to check"
        if self.reason or self.verdict == "pass" or not self.trials:
            return self.reason
        if isinstance(self.trials[0], Inapplicable | Withheld):
            return self.trials[0].reason
        judgement = self.trials[0].judgement
        return str(judgement.undecided or f"refused: {judgement.refused}")


class Check:
    """Something to try on a target."""

    id: str
    clauses: tuple[Clause, ...]
    about: str

    @property
    def group(self) -> str:
        """Such as "generated", "invariant", "case" or "known"."""
        return self.id.partition("/")[0]

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        """Try its tables, one at a time. Raises `Skip` if the check does not apply."""
        raise NotImplementedError

    def retry(self, session: Session, request: Request) -> Trial | None:
        """This check on another table, as when shrinking. None if it does not apply there."""
        return None if session.scope.obstacle(request) else session.trial(request)

    def steps(self, session: Session, sampling: Sampling, result: Result) -> Iterator[Trial]:
        """The trials, one at a time. If there are none, `result` is told why."""
        try:
            yield from self.trials(session, sampling)
        except (Skip, Stale) as reason:
            result.reason, result.stale = str(reason), isinstance(reason, Stale)
        result.finished = True

    def planned(self, session: Session, sampling: Sampling) -> int:
        """How many tables it would try, told without drawing them."""
        return 1

    def run(self, session: Session, sampling: Sampling) -> Result:
        result = Result(self)
        result.trials += self.steps(session, sampling, result)
        return result


class Drawing(Check):
    """A check whose tables are drawn from the seed."""

    count: int
    """How many, at the usual budget."""

    def draw(self, rng: Random, scope: Scope, turn: int) -> Request:
        raise NotImplementedError

    def planned(self, session: Session, sampling: Sampling) -> int:
        scopes = [kind for kind in session.scope.kinds if not self.unfit(kind)]
        return len(list(_turns(scopes, self.count * sampling.budget))) if scopes else 0

    def unfit(self, scope: Scope) -> str | None:
        """Why it draws no tables for a scope, which is of one kind, if it draws none."""
        return None

    def scopes(self, scope: Scope) -> list[Scope]:
        """Those of a learner's kinds of table that it draws. Raises `Skip` if there is none."""
        if not (fit := [kind for kind in scope.kinds if not self.unfit(kind)]):
            raise Skip(self.unfit(scope.kinds[-1]))
        return fit

    def tables(self, session: Session, sampling: Sampling) -> Iterator[Request]:
        """Tables that can be sent. Each has its own seed, so it is the same whatever else runs."""
        sent, obstacle = 0, None
        for scope, turn, seed in _turns(self.scopes(session.scope), self.count * sampling.budget):
            rng = Random(f"{sampling.seed} {self.id} {seed}")
            for _ in range(_DRAWS):
                if not (obstacle := session.scope.obstacle(request := self.draw(rng, scope, turn))):
                    sent += 1
                    yield request
                    break
        if not sent:
            raise Skip(obstacle)


def _turns(scopes: list[Scope], count: float) -> Iterator[tuple[Scope, int, str]]:
    """For each table: its scope, its number within that scope, and the words that seed it."""
    for turn in range(max(1, round(count))):
        yield scopes[0], turn, str(turn)
        if len(scopes) > 1 and turn % _CLASSES_PER_TARGETS == 0:
            yield scopes[1], turn // _CLASSES_PER_TARGETS, f"{turn} with targets"
