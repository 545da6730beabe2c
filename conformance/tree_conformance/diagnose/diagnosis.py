"""Finding a learner's causes: a rule that the search finds, or else what one shrunk table shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Final

from ..checks.check import Check, Result
from ..checks.session import Session
from ..checks.trial import Trial
from ..dialects.profile import LAWS_ALONE, Profile
from ..generate.traits import REQUEST_TRAITS
from ..judge.findings import CRASHES
from ..protocol.request import Request
from .attribution import attributed, true_as_printed
from .behaviour import MOST_PLAIN_CELLS, Behaviour, Explanation, reproduces
from .causes import Cause, Failure, Kind, plainness
from .edits import numbered
from .evidence import Evidence
from .grouping import MOST_CAUSES, Grouping, like
from .locating import Clues, located
from .search import ProfileSearch
from .shrinking import Attempt
from .triggers import has_particular_numbers, ordinary_features, triggers

_PER_CHECK: Final = 2
_MOST_SEARCHED_CELLS: Final = 12_000
_MOST_TURNS: Final = 30
_MOST_TRIED: Final = 20
_OF_IDLENESS: Final = ("choice", "answers", "unlearnt")
_SHORTCUTS: Final = {"dozens-of-rows", "discrete", "many-classes"}
"""Past some number of rows, values or classes, learners try fewer splits on purpose."""


def _sample(results: Sequence[Result]) -> Iterator[Trial]:
    """Of each generated check, its smallest tables that fail, and its smallest that pass."""
    for result in results:
        usable = [t for t in result.trials if t.answers and t.request.size <= MOST_PLAIN_CELLS]
        for verdict in ("fail", "pass") if result.check.group == "generated" else ():
            yield from sorted((t for t in usable if t.verdict == verdict), key=plainness)[
                :_PER_CHECK
            ]


def _breaks_a_law(trial: Trial) -> bool:
    if trial.compared:
        return trial.invariant not in LAWS_ALONE.waives
    return bool(not trial.answers or trial.earlier or Behaviour(LAWS_ALONE).fails(trial))


class Diagnosis(Grouping):
    def __init__(
        self, session: Session, results: Sequence[Result], shrinks: bool, evidence: Evidence
    ) -> None:
        super().__init__(session, results, shrinks)
        self.evidence, self.search = evidence, ProfileSearch(evidence, _sample(results))
        self.cleared: list[Failure] = []
        """Those that the search's rules and freedoms account for."""

    def run(self) -> None:
        self._take_idleness()
        if any(failure.judged and failure.judged.answers for failure in self.left):
            self.search.tables += self.evidence.tables
            self.search.fit()
        for _ in range(_MOST_TURNS):
            if len(self.causes) == MOST_CAUSES or not (seed := self._next_seed()):
                break
            rules = list(self.search.rules)
            self._look_into(seed)
            if any(rule not in self.search.rules for rule in rules):
                # One was replaced, so what it cleared may fail again.
                self.left, self.cleared = [*self.cleared, *self.left], []
        self._attribute()

    def _take_idleness(self) -> None:
        """Many a rule fits a learner that learns nothing, and none of them is true."""
        idle = [r.check for r in self.results if {t.family for t in r.trials} == {"unlearnt"}]
        if seed := next((failure for failure in self.left if failure.check in idle), None):
            self.causes.append(cause := self._unexplained(seed, self._shrunk(seed)))
            self.set_aside(cause, lambda f: (f.judged or f.trial).family in _OF_IDLENESS)

    def _fails(self, failure: Failure) -> bool:
        behaviour = self.search.behaviour
        if failure.trial.finding.by_case:  # Its listed answers hold under one profile only.
            return self.search.profile == self.session.profile
        return behaviour == self.search.start or self.evidence.fails(behaviour, failure.trial)

    def _next_seed(self) -> Failure | None:
        while self.left and not self._fails(self.left[0]):
            self.cleared.append(self.left.pop(0))
        return self.left[0] if self.left else None

    def _left_by(self, behaviour: Behaviour, trial: Trial | None) -> Trial | None:
        """Only a table that fails under the profile in force can show anything."""
        if not (trial and trial.judgement.findings):
            return None
        return trial if behaviour == self.search.start else behaviour.left_of(trial)

    def _attempt(self, seed: Failure) -> tuple[Trial, Attempt]:
        """The failure as the rules so far leave it, and the way to try other tables for it."""
        behaviour, retry = self.search.behaviour, self.retrying(seed.check, seed.trial)
        start = self._left_by(behaviour, seed.trial) or seed.trial
        return start, lambda request: like(self._left_by(behaviour, retry(request)), start)

    def _shrunk(self, seed: Failure) -> Trial:
        return self.shrunk(*self._attempt(seed))

    def _is_searchable(self, trial: Trial) -> bool:
        odd = trial.compared or trial.earlier or trial.flaky or trial.finding.by_case
        return bool(trial.answers) and not odd and trial.request.size <= _MOST_SEARCHED_CELLS

    def _look_into(self, seed: Failure) -> None:
        trial = (
            replace(seed.trial, earlier=None) if seed.trial.finding.by_case else self._shrunk(seed)
        )
        if self._is_searchable(trial) and self.search.explain(trial):
            return
        cause = self._unexplained(seed, trial)
        if cause.kind == "unexplained" and cause.explanation:
            if self.search.withdraw_for(cause.explanation):
                return
            self.causes.append(cause)
            self.set_aside(cause, lambda failure: failure is seed and not self.shrinks)
            self.search.look_past(cause.explanation)
            return
        twin = next((other for other in self.causes if _are_alike(other, cause)), None)
        self.set_aside(twin or cause, lambda f: f is seed or self._covers(cause, seed, f))
        if not twin:
            self.causes.append(cause)

    def _unexplained(self, seed: Failure, trial: Trial) -> Cause:
        """The cause of a shrunk table that no rule reproduces."""
        if trial.finding.by_case:
            return Cause(trial, trial.finding.clause, "defect", seed.check)
        found = (
            triggers(trial.request) if self.shrinks and not (trial.compared or trial.flaky) else []
        )
        lawless = _breaks_a_law(trial)
        freedom = self.search.narrowest_freedom(trial) if self._is_searchable(trial) else None
        freed = list(freedom.changes) if freedom else []
        clues = Clues(trial, self.session.profile, freed, self._attempt(seed)[1])
        kind: Kind = "lawless" if lawless else "defect"
        if freedom and not lawless and all(trigger.trait in _SHORTCUTS for trigger in found):
            kind = "unexplained"
        cause = Cause(trial, located(clues, self.shrinks), kind, seed.check, triggers=found)
        cause.explanation = None if lawless else freedom
        return true_as_printed(self.session, cause, [*self.search.rules, *self.search.freedoms])

    def _covers(self, cause: Cause, seed: Failure, failure: Failure) -> bool:
        """Whether a failure has what an unexplained cause's shrunk table needs."""
        shown, judged = cause.trial, failure.judged
        if shown.compared or shown.finding.by_case:
            return failure.check is seed.check
        if judged is None:
            return False
        if {judged.family, shown.family} & {*CRASHES} and judged.signature != shown.signature:
            return False
        features = [] if shown.family in CRASHES else ordinary_features(shown.request)
        needed = [t.trait for t in cause.triggers if t.trait] or features
        if not (shown.earlier or not needed or REQUEST_TRAITS[needed[0]](judged.request)):
            return False
        if not self._fails(failure):
            return False
        return bool(cause.triggers or shown.earlier) or not self._is_plainer(failure, cause)

    def _is_plainer(self, failure: Failure, cause: Cause) -> bool:
        """Whether the cause needs its very numbers, and this failure does not."""
        small = self.shrinks and failure.trial.request.size <= MOST_PLAIN_CELLS
        if not (small and failure.trial.reply and has_particular_numbers(cause.trial.request)):
            return False
        plain = failure.check.retry(self.session, numbered(failure.trial.request))
        return self._left_by(self.search.behaviour, plain) is not None

    def _attribute(self) -> None:
        """Give each failure that was cleared to the explanation that it needs."""
        by_explanation = attributed(self.search, self.cleared)
        for cause in self.causes:
            if cause.explanation in self.search.freedoms:
                cause.failures += by_explanation[cause.explanation]
        for rule in self.search.rules:
            if failures := by_explanation[rule]:
                self.causes.append(self._explained(rule, failures))

    def _seeds(
        self, rule: Explanation, failures: list[Failure]
    ) -> Iterator[tuple[Behaviour, Failure]]:
        """Tables that may show a rule: its own failures, and only then the search's small ones."""
        search, fails = self.search, self.evidence.fails
        spare = sorted(search.tables, key=lambda trial: trial.request.size)
        for before in (search.start, search.without(rule)):
            yield from ((before, failure) for failure in failures[:_MOST_TRIED])
            after = before.given([rule])
            showing = (t for t in spare if fails(before, t) and not fails(after, t))
            for trial in islice(showing, _MOST_TRIED):
                yield before, Failure(Check(), self.session.judged(trial))

    def _explained(self, rule: Explanation, failures: list[Failure]) -> Cause:
        """On a table that the rule reproduces: alone if it can, else beside the others."""
        search, kind = self.search, _kind_of(rule, self.session.profile)
        for before, seed in self._seeds(rule, failures):
            shown = partial(self._reproduced, before, rule)
            if start := shown(seed.trial):
                break
        else:
            trial = replace(failures[0].trial, earlier=None)
            return Cause(trial, rule.clause or None, "unexamined", failures[0].check, failures)

        def attempt(request: Request) -> Trial | None:
            return shown(seed.check.retry(self.session, request))

        trial = self.shrunk(start, attempt)
        clues = Clues(trial, self.session.profile, list(rule.changes), attempt)
        check = seed.check if seed in failures else failures[0].check
        cause = Cause(
            trial, rule.clause or located(clues, self.shrinks), kind, check, failures, rule
        )
        others = [one for one in (*search.rules, *search.freedoms) if one is not rule]
        return true_as_printed(self.session, cause, [] if before is search.start else others)

    def _reproduced(
        self, before: Behaviour, rule: Explanation, trial: Trial | None
    ) -> Trial | None:
        left = self._left_by(before, trial)
        if not (left and reproduces(before, before.given([rule]), left)):
            return None
        return left if self.search.without(rule).fails(left) else None

    def found(self) -> list[Cause]:
        self.causes = [cause for cause in self.causes if cause.failures]
        settled = {failure for cause in self.causes for failure in cause.failures}
        self.left += [failure for failure in self.cleared if failure not in settled]
        return super().found()


def _kind_of(rule: Explanation, profile: Profile) -> Kind:
    return "dialect" if rule.is_declarable(profile) else "defect"


def _are_alike(one: Cause, other: Cause) -> bool:
    """Whether nothing tells two unexplained causes apart."""
    if one.kind != other.kind or one.triggers != other.triggers:
        return False
    same_clause = one.clause == other.clause or one.trial.family in CRASHES
    return same_clause and one.trial.signature == other.trial.signature
