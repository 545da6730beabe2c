"""Sorting a learner's failures: a cause is a group of them that one explanation clears."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from ..checks.check import Check, Result
from ..checks.session import Session, Trial
from ..dialects.profile import LAWS_ALONE
from ..dialects.settings import ANY, AXES
from ..generate.traits import REQUEST_TRAITS
from ..judge.findings import CRASHES, Finding
from .behaviour import Behaviour, Explanation
from .edits import numbered
from .explaining import Explainer, by_values, fails
from .locating import Clues, located
from .sorting import MOST_PLAIN_CELLS, Cause, Failure, Kind, Sorter, signature
from .triggers import has_particular_numbers, ordinary_features, triggers

_MOST_AKIN: Final = 30
_OF_IDLENESS: Final = ("choice", "answers", "unlearnt")


def _is_unlearnt(trial: Trial) -> bool:
    return trial.family == "unlearnt"


def _are_alike(one: Cause, other: Cause) -> bool:
    """Whether nothing tells two unexplained causes apart."""
    if one.explanation or one.kind != other.kind or one.triggers != other.triggers:
        return False
    same_clause = one.clause == other.clause or one.trial.family == "error"
    return same_clause and signature(one.trial) == signature(other.trial)


class Diagnoser(Sorter):
    def __init__(self, session: Session, results: Sequence[Result], shrink: bool) -> None:
        super().__init__(session, results, shrink)
        self.explainer, self.behaviour = Explainer(session), Behaviour(session.profile)
        self.results = {result.check: result for result in results}
        # Many a rule fits a learner that learns nothing, and none of them is true.
        lawless = [r.check for r in results if r.trials and all(map(_is_unlearnt, r.trials))]
        self.left.sort(key=lambda failure: failure.check not in lawless)
        self.seeds: list[str] = []
        self.first_wrong: dict[Failure, Finding] = {}

    def unaccounted(self, trial: Trial | None) -> Trial | None:
        if not (trial := super().unaccounted(trial)):
            return None
        if (
            trial.compared
            or trial.reply is None
            or self.behaviour == Behaviour(self.session.profile)
        ):
            return trial
        judgement = self.behaviour.judge(trial.request, trial.reply, thorough=True)
        return replace(trial, judgement=judgement) if judgement and judgement.findings else None

    def alike(self, one: Trial, other: Trial) -> bool:
        return signature(one) == signature(other)

    def _explained(self, trial: Trial, check: Check) -> tuple[Explanation | None, list[str]]:
        """What reproduces the reply; or else the axes which, set free, clear it."""
        if not trial.answers or trial.compared or trial.earlier or trial.flaky:
            return None, []
        akin = sorted(self.results[check].trials, key=lambda t: t.bulk)[:_MOST_AKIN]
        akin = [
            t
            for t in akin
            if t.request.size <= 2000 and not t.compared and t.judgement.coverage.checked["P1"]
        ]
        taken = {axis for c in self.causes if c.explanation for axis in c.explanation.changes}
        if by_rule := self.explainer.by_rule(self.behaviour, taken, trial, akin):
            return by_rule, []
        return None, self.explainer.by_freedom(self.behaviour, trial, akin)

    def _is_lawless(self, trial: Trial, check: Check) -> bool:
        if trial.compared:
            return check.id.partition("/")[2] not in LAWS_ALONE.waives
        if not trial.answers or trial.earlier:
            return True
        judgement = Behaviour(LAWS_ALONE).judge(trial.request, trial.answers)
        return bool(judgement and judgement.findings)

    def _cause(self, seed: Failure) -> Cause:
        self.seeds.append(seed.check.id)
        # An explanation is found alike only after those that came before it.
        before = (check for cause in self.causes if cause.explanation for check in cause.rerun)
        rerun, number = tuple(dict.fromkeys([*before, seed.check.id])), len(self.seeds)
        if seed.trial.finding.by_case:
            trial = replace(seed.trial, earlier=None)
            return Cause(trial, trial.finding.clause, "defect", rerun, number=number)
        (trial, attempt), profile = self.shrunk(seed), self.session.profile
        found = (
            triggers(trial.request) if self.shrink and not (trial.compared or trial.flaky) else []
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
        return Cause(trial, clause, kind, rerun, [], explanation, found, number, freed)

    def _covers(self, cause: Cause, seed: Failure, failure: Failure) -> bool:
        if cause.trial.compared:
            idle = _is_unlearnt(cause.trial) and cause.number == 1 and failure.judged
            return failure.check is seed.check or bool(idle and idle.family in _OF_IDLENESS)
        if (judged := failure.judged) is None:
            return False
        if failure.trial.compared and cause.kind in ("dialect", "unexplained"):
            # A profile would not excuse the invariant, unless it sets it aside.
            aside = failure.check.id.partition("/")[2] in self.behaviour.profile.waives
            if not aside and failure.check.id.partition("/")[2] not in LAWS_ALONE.waives:
                return False
        if cause.explanation:
            return not fails(self.behaviour, judged)
        if (judged.family in CRASHES or cause.trial.family in CRASHES) and signature(
            judged
        ) != signature(cause.trial):
            return False
        features = ordinary_features(cause.trial.request)
        if cause.trial.family not in CRASHES:
            features = [feature for feature in features if feature != "one-class"]
        needed = [t.trait for t in cause.triggers if t.trait] or features
        if not (cause.triggers or cause.trial.earlier) and self._is_plainer(failure, cause):
            return False
        return bool(cause.trial.earlier or not needed or REQUEST_TRAITS[needed[0]](judged.request))

    def _is_plainer(self, failure: Failure, cause: Cause) -> bool:
        """Whether the cause needs its very numbers, and this failure does not."""
        small = self.shrink and failure.trial.request.size <= MOST_PLAIN_CELLS
        if not (small and has_particular_numbers(cause.trial.request)):
            return False
        plain = failure.check.retry(self.session, numbered(failure.trial.request))
        return self.unaccounted(plain) is not None

    def _adopt(self, cause: Cause) -> Cause:
        """The cause to count it under. A decision that is set free takes in an earlier guess."""
        explanation = cause.explanation
        self.behaviour = self.behaviour.given([explanation] if explanation else [])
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
        if first.node is None or failure.trial.request.size > MOST_PLAIN_CELLS:
            return False
        if not (trial := self.unaccounted(failure.trial)):
            return False
        self.first_wrong[failure] = trial.finding
        return all((f.fault, f.node) != (first.fault, first.node) for f in trial.judgement.findings)

    def take(self, seed: Failure) -> None:
        cause = self._adopt(self._cause(seed))
        covered = {f for f in self.left if self._covers(cause, seed, f)}
        if not cause.explanation or (self.seeds[-2:] == [seed.check.id] * 2 and not covered):
            covered.add(seed)
        self.set_aside(cause, covered)
        if cause.explanation:
            shown = (f for f in self.left if self._is_lessened(f) and f not in cause.failures)
            cause.failures += list(shown)
