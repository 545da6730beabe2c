"""Gathering failures into causes: explain the smallest, set aside what that clears, repeat."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Final, Literal

from ..dialects.profile import LAWS_ALONE
from ..dialects.settings import ANY, AXES
from ..judge.findings import FAULTS
from ..protocol.request import Request
from .accounts import Account, Explanation
from .check import Check, Result
from .explaining import Explainer, by_values, fails
from .locating import located
from .session import Session, Trial
from .shrinking import shrink
from .traits import REQUEST_TRAITS
from .triggers import Trigger, ordinary_features, triggers

Kind = Literal["dialect", "defect", "lawless", "copy"]
"""A profile could state it; none can; it is wrong with every decision free; or a copy differs."""

_MOST_CAUSES: Final = 10
_MOST_AKIN: Final = 30
_CRASHES: Final = ("error", "protocol")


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
    script: str | None = None
    """Code that shows it without the suite."""

    @property
    def by_check(self) -> dict[Check, Trial]:
        """Each check that it fails, with the smallest table."""
        ordered = sorted(self.failures, key=lambda failure: -failure.trial.bulk)
        return {failure.check: failure.trial for failure in ordered}

    @property
    def is_free(self) -> bool:
        return bool(self.explanation and ANY in self.explanation.changes.values())


def _gist(trial: Trial) -> str | None:
    """What stays the same while a failure is shrunk: its family, or the kind of error."""
    if trial.family == "error":
        return trial.finding.message.partition(": ")[2].partition(":")[0][:30]
    return trial.family


def _turn(failure: Failure) -> tuple[bool, bool, bool, int]:
    """Crashes come late, since what explains the answers may rule their tables out. A generated
    table comes with more queries than a case, so it shrinks further."""
    trial = failure.trial
    return (
        bool(trial.compared),
        trial.family in _CRASHES,
        failure.check.id.startswith("case/"),
        trial.bulk,
    )


class _Sorter:
    def __init__(
        self, session: Session, results: Sequence[Result], explain: bool, shrink: bool
    ) -> None:
        self.session, self.explain, self.shrink = session, explain, shrink
        self.explainer, self.account = Explainer(session), Account(session.profile)
        self.results = {result.check: result for result in results}
        failures = [Failure(result.check, trial) for result in results for trial in result.failures]
        self.left = sorted(failures, key=_turn)
        self.causes: list[Cause] = []
        self.seeds: list[str] = []

    def _as_accounted(self, trial: Trial | None) -> Trial | None:
        """A trial with what the causes so far leave unexplained, if they leave anything."""
        if trial is None or not trial.judgement.findings:
            return None
        if trial.compared or trial.reply is None or self.account == Account(self.session.profile):
            return trial
        judgement = self.account.judge(trial.request, trial.reply, thorough=True)
        return replace(trial, judgement=judgement) if judgement and judgement.findings else None

    def _alike(self, one: Trial, other: Trial) -> bool:
        """Where no profile explains failures, each names its cause by its clause."""
        same = self.explain or one.finding.clause == other.finding.clause
        return same and _gist(one) == _gist(other)

    def _shrunk(self, seed: Failure) -> Trial:
        start = self._as_accounted(seed.trial) or seed.trial

        def attempt(request: Request) -> Trial | None:
            trial = self._as_accounted(seed.check.retry(self.session, request))
            return trial if trial and self._alike(trial, start) else None

        return shrink(self.session, start, attempt) if self.shrink else start

    def _explained(self, trial: Trial, check: Check) -> tuple[Explanation | None, list[str]]:
        """What reproduces the reply; or else the axes which, set free, clear it."""
        if not (self.explain and trial.answers) or trial.compared or trial.earlier:
            return None, []
        akin = sorted(self.results[check].trials, key=lambda t: t.bulk)[:_MOST_AKIN]
        akin = [
            t
            for t in akin
            if t.request.size <= 2000 and not t.compared and t.judgement.ledger.checked["P1"]
        ]
        taken = {axis for c in self.causes if c.explanation for axis in c.explanation.changes}
        if by_rule := self.explainer.by_rule(self.account, taken, trial, akin):
            return by_rule, []
        return None, list(self.explainer.by_freedom(self.account, trial, akin) or ())

    def _is_lawless(self, trial: Trial, check: Check) -> bool:
        if trial.compared:
            return check.id.partition("/")[2] not in LAWS_ALONE.voids
        if not trial.answers or trial.earlier:
            return True
        judgement = Account(LAWS_ALONE).judge(trial.request, trial.answers)
        return bool(judgement and judgement.findings)

    def _cause(self, seed: Failure) -> Cause:
        trial, profile = self._shrunk(seed), self.account.profile
        if not self.explain:
            self.seeds.append(seed.check.id)
            return Cause(trial, trial.finding.clause, "copy", (seed.check.id,))
        found = triggers(trial.request) if self.shrink and not trial.compared else []
        explanation, freed = self._explained(trial, seed.check)
        lawless = self._is_lawless(trial, seed.check)
        clause = explanation.clause if explanation else located(trial, profile, freed, self.shrink)
        if freed and not (found or lawless):
            explanation = replace(
                by_values(dict.fromkeys(freed, ANY), profile), clause=clause or ""
            )
        changes = explanation.changes if explanation else {}
        declarable = changes and not any(AXES[a].value(v).mistake for a, v in changes.items())
        kind: Kind = "dialect" if declarable else "lawless" if lawless else "defect"
        self.seeds.append(seed.check.id)
        return Cause(
            trial,
            clause,
            kind,
            tuple(dict.fromkeys(self.seeds)),
            [],
            explanation,
            found,
            len(self.seeds),
        )

    def _covers(self, cause: Cause, seed: Failure, failure: Failure) -> bool:
        if not self.explain:
            return self._alike(failure.trial, cause.trial)
        if cause.trial.compared:
            return failure.check is seed.check
        if (judged := failure.judged) is None:
            return False
        if failure.trial.compared and cause.kind == "dialect":
            # A profile would not excuse the invariant, unless it sets it aside.
            aside = failure.check.id.partition("/")[2] in self.account.profile.voids
            if not aside and failure.check.id.partition("/")[2] not in LAWS_ALONE.voids:
                return False
        if cause.explanation:
            return not fails(self.account, judged)
        if (judged.family in _CRASHES or cause.trial.family in _CRASHES) and _gist(judged) != _gist(
            cause.trial
        ):
            return False
        traits = [t.trait for t in cause.triggers if t.trait] or ordinary_features(
            cause.trial.request
        )[:1]
        return bool(cause.trial.earlier) or all(
            REQUEST_TRAITS[t](judged.request) for t in traits[:1]
        )

    def _adopt(self, cause: Cause) -> None:
        """A decision that is set free takes in an earlier guess at it, which fell short."""
        changes = cause.explanation.changes if cause.explanation else {}
        self.account = self.account.given([cause.explanation] if cause.explanation else [])
        for earlier in [c for c in self.causes if c.explanation and c.explanation.changes]:
            if earlier.explanation and earlier.explanation.changes.keys() <= changes.keys():
                self.causes.remove(earlier)
                cause.failures += earlier.failures
        self.causes.append(cause)

    def run(self) -> None:
        while self.left and len(self.seeds) < _MOST_CAUSES:
            seed = self.left[0]
            self._adopt(cause := self._cause(seed))
            covered = {f for f in self.left if self._covers(cause, seed, f)}
            if not cause.explanation or (self.seeds[-2:] == [seed.check.id] * 2 and not covered):
                covered.add(seed)
            cause.failures += [failure for failure in self.left if failure in covered]
            self.left = [failure for failure in self.left if failure not in covered]

    def rest(self) -> list[Cause]:
        """The failures that were not looked into, by family, as they were found."""
        families: dict[str | None, Cause] = {}
        for failure in self.left:
            trial = failure.trial
            clause = trial.finding.clause if trial.finding.located else None
            cause = Cause(trial, clause, "defect", (failure.check.id,))
            families.setdefault(FAULTS[trial.finding.fault], cause).failures.append(failure)
        return list(families.values())


def find_causes(
    session: Session,
    results: Sequence[Result],
    found: list[Cause],
    look: bool = True,
    shrink: bool = True,
) -> None:
    """Add the causes to `found`, the largest first. After an interruption the rest are raw."""
    sorter = _Sorter(session, results, session.explains, shrink)
    try:
        if look:
            sorter.run()
    finally:
        found += sorted(sorter.causes + sorter.rest(), key=lambda cause: -len(cause.failures))
