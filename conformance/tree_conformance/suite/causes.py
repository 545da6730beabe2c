"""Gathering failures into causes: explain the smallest, set aside what that clears, repeat."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Final, Literal

from ..dialects.profile import LAWS_ALONE
from ..dialects.settings import ANY, AXES
from ..judge.findings import CRASHES, FAULTS, Finding
from ..protocol.request import Request
from .accounts import Account, Explanation
from .check import Check, Result
from .explaining import Explainer, by_values, fails
from .locating import Clues, located
from .session import Session, Trial
from .shrinking import Attempt, shrink
from .traits import REQUEST_TRAITS
from .triggers import Trigger, ordinary_features, triggers

Kind = Literal["dialect", "unexplained", "defect", "lawless", "copy"]
"""A profile could state it; only a free decision excuses it; none can;
it is wrong with every decision free; or a copy differs."""

_MOST_CAUSES: Final = 10
_MOST_AKIN: Final = 30
_MOST_PLAIN_CELLS: Final = 400
_OF_IDLENESS: Final = ("choice", "answers", "unlearnt")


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
    def as_if(self) -> str | None:
        """The words for what reproduces it. A free decision only excuses it."""
        one = self.explanation
        return one.as_if if one and ANY not in one.changes.values() else None


def _gist(trial: Trial) -> str | None:
    """What stays the same while a failure is shrunk: its family, or the kind of error."""
    if trial.family == "error":
        return trial.finding.message.partition(": ")[2].partition(":")[0][:30]
    return trial.family


def _is_unlearnt(trial: Trial) -> bool:
    return trial.family == "unlearnt"


def _are_alike(one: Cause, other: Cause) -> bool:
    """Whether nothing tells two unexplained causes apart."""
    if one.explanation or one.kind != other.kind or one.triggers != other.triggers:
        return False
    return (one.clause, _gist(one.trial)) == (other.clause, _gist(other.trial))


def _turn(failure: Failure) -> tuple[bool, bool, int, bool, int]:
    """Crashes come late, since what explains the answers may rule their tables out. A generated
    table comes with more queries than a case, so it shrinks further."""
    trial, is_case = failure.trial, failure.check.id.startswith("case/")
    oddities = len(ordinary_features(trial.request)) + 2 * (trial.request.size > _MOST_PLAIN_CELLS)
    late = bool(trial.compared) or trial.finding.by_case
    return late, trial.family in CRASHES, oddities, is_case, trial.bulk


class _Sorter:
    def __init__(
        self, session: Session, results: Sequence[Result], explain: bool, shrink: bool
    ) -> None:
        self.session, self.explain, self.shrink = session, explain, shrink
        self.explainer, self.account = Explainer(session), Account(session.profile)
        self.results = {result.check: result for result in results}
        failures = [Failure(result.check, trial) for result in results for trial in result.failures]
        self.left = sorted(failures, key=_turn)
        # Many a rule fits a learner that learns nothing, and none of them is true.
        lawless = [r.check for r in results if r.trials and all(map(_is_unlearnt, r.trials))]
        self.left.sort(key=lambda failure: failure.check not in lawless)
        self.causes: list[Cause] = []
        self.seeds: list[str] = []
        self.first_wrong: dict[Failure, Finding] = {}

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

    def _shrunk(self, seed: Failure) -> tuple[Trial, Attempt]:
        """The smallest table that fails alike, and the way to try others."""
        start = self._as_accounted(seed.trial) or seed.trial

        def attempt(request: Request) -> Trial | None:
            trial = self._as_accounted(seed.check.retry(self.session, request))
            return trial if trial and self._alike(trial, start) else None

        if not self.shrink:
            return replace(start, earlier=None), attempt
        return shrink(self.session, start, attempt), attempt

    def _explained(self, trial: Trial, check: Check) -> tuple[Explanation | None, list[str]]:
        """What reproduces the reply; or else the axes which, set free, clear it."""
        if not (self.explain and trial.answers) or trial.compared or trial.earlier or trial.fickle:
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
        return None, self.explainer.by_freedom(self.account, trial, akin)

    def _is_lawless(self, trial: Trial, check: Check) -> bool:
        if trial.compared:
            return check.id.partition("/")[2] not in LAWS_ALONE.voids
        if not trial.answers or trial.earlier:
            return True
        judgement = Account(LAWS_ALONE).judge(trial.request, trial.answers)
        return bool(judgement and judgement.findings)

    def _cause(self, seed: Failure) -> Cause:
        self.seeds.append(seed.check.id)
        rerun, number = tuple(dict.fromkeys(self.seeds)), len(self.seeds)
        if seed.trial.finding.by_case:
            trial = replace(seed.trial, earlier=None)
            return Cause(trial, trial.finding.clause, "defect", rerun, number=number)
        (trial, attempt), profile = self._shrunk(seed), self.session.profile
        if not self.explain:
            return Cause(trial, trial.finding.clause, "copy", (seed.check.id,))
        found = (
            triggers(trial.request) if self.shrink and not (trial.compared or trial.fickle) else []
        )
        explanation, freed = self._explained(trial, seed.check)
        lawless = self._is_lawless(trial, seed.check)
        clause = explanation and explanation.clause
        if not clause:
            axes = list(explanation.changes) if explanation else freed
            clause = located(Clues(trial, profile, axes, attempt), self.shrink)
        if freed and not (found or lawless):
            explanation = by_values(dict.fromkeys(freed, ANY), profile)
        changes = explanation.changes if explanation else {}
        declarable = changes and not any(AXES[a].value(v).mistake for a, v in changes.items())
        kind: Kind = "dialect" if declarable else "lawless" if lawless else "defect"
        kind = "unexplained" if ANY in changes.values() else kind
        return Cause(trial, clause, kind, rerun, [], explanation, found, number)

    def _covers(self, cause: Cause, seed: Failure, failure: Failure) -> bool:
        if not self.explain:
            return self._alike(failure.trial, cause.trial)
        if cause.trial.compared:
            idle = _is_unlearnt(cause.trial) and cause.number == 1 and failure.judged
            return failure.check is seed.check or bool(idle and idle.family in _OF_IDLENESS)
        if (judged := failure.judged) is None:
            return False
        if failure.trial.compared and cause.kind in ("dialect", "unexplained"):
            # A profile would not excuse the invariant, unless it sets it aside.
            aside = failure.check.id.partition("/")[2] in self.account.profile.voids
            if not aside and failure.check.id.partition("/")[2] not in LAWS_ALONE.voids:
                return False
        if cause.explanation:
            return not fails(self.account, judged)
        if (judged.family in CRASHES or cause.trial.family in CRASHES) and _gist(judged) != _gist(
            cause.trial
        ):
            return False
        features = ordinary_features(cause.trial.request)
        if cause.trial.family not in CRASHES:
            features = [feature for feature in features if feature != "one-class"]
        needed = [t.trait for t in cause.triggers if t.trait] or features
        return bool(cause.trial.earlier or not needed or REQUEST_TRAITS[needed[0]](judged.request))

    def _adopt(self, cause: Cause) -> Cause:
        """The cause to count it under. A decision that is set free takes in an earlier guess."""
        explanation = cause.explanation
        self.account = self.account.given([explanation] if explanation else [])
        for earlier in self.causes:
            if not explanation:
                if _are_alike(earlier, cause):
                    return earlier
                continue
            axes = earlier.explanation.changes.keys() if earlier.explanation else None
            if axes and axes <= explanation.changes.keys():
                shown = earlier.trial.finding
                earlier.clause = shown.clause if shown.located else cause.clause
                earlier.explanation, earlier.kind = explanation, cause.kind
                earlier.rerun = cause.rerun
                return earlier
        self.causes.append(cause)
        return cause

    def _is_lessened(self, failure: Failure) -> bool:
        """Whether the latest explanation clears what was first wrong in a tree, but not all."""
        first = self.first_wrong.get(failure) or failure.trial.finding
        if first.node is None or failure.trial.request.size > _MOST_PLAIN_CELLS:
            return False
        if not (trial := self._as_accounted(failure.trial)):
            return False
        self.first_wrong[failure] = trial.finding
        return all((f.fault, f.node) != (first.fault, first.node) for f in trial.judgement.findings)

    def run(self) -> None:
        while self.left and len(self.seeds) < _MOST_CAUSES:
            seed = self.left[0]
            cause = self._adopt(self._cause(seed))
            covered = {f for f in self.left if self._covers(cause, seed, f)}
            if not cause.explanation or (self.seeds[-2:] == [seed.check.id] * 2 and not covered):
                covered.add(seed)
            cause.failures += [failure for failure in self.left if failure in covered]
            self.left = [failure for failure in self.left if failure not in covered]
            if cause.explanation:
                shown = (f for f in self.left if self._is_lessened(f) and f not in cause.failures)
                cause.failures += list(shown)

    def rest(self) -> list[Cause]:
        """The failures that were not looked into, by family, as they were found."""
        families: dict[str | None, Cause] = {}
        for failure in self.left:
            trial = replace(failure.trial, earlier=None)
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
