"""Finding a learner's causes, and saying of each only what was seen.

The failures that the search's rules reproduce are set to one side. Of the rest, the plainest is
shrunk. If one more rule reproduces the shrunk table, the search adopts it. If none does, that table
becomes a cause, and takes in the failures that are like it. This goes on until none is left. Last,
each rule becomes a cause too, on a small table that needs it.

A cause's clause comes from one of three places, and is never guessed:

1. the rule that reproduces it;
2. the judge's own finding, if that is `located`, as it is when the tree is shown;
3. something that would not shrink away, if that is the subject of one clause alone. That comes
   first where the finding is a mere effect, such as a crash on huge values.

Otherwise it has no clause, and the report says what its table needs. A table may show several
causes, and is counted under one of them, so the counts are rough.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from ..checks.check import Check, Result
from ..checks.trial import Compared, Trial
from ..clauses import Clause
from ..dialects.profile import LAWS_ALONE
from ..dialects.settings import ANY
from ..generate.traits import REQUEST_TRAITS
from ..judge.findings import BREAKS
from ..judge.laws import broken_law
from . import needs
from .behaviour import MOST_PLAIN_CELLS, Behaviour, Explanation, reproduces
from .causes import Cause, Failure, Kind
from .evidence import Evidence
from .explanations import by_values
from .grouping import MOST_CAUSES, Grouping, like

_MOST_SEARCHED_CELLS: Final = 12_000
"""Each of some two hundred rules judges the table, which would take minutes on a larger one."""
_MOST_TURNS: Final = 3 * MOST_CAUSES
"""A turn may also end in a rule, or in a cause that is already known."""
_OF_IDLENESS: Final = ("split", "probabilities", "unlearnt")
"""The families of fault that a learner which never splits has on every table."""
_EFFECTS: Final = ("weights", "probabilities")


def _breaks_a_law(trial: Trial) -> bool:
    if isinstance(trial, Compared):
        return trial.invariant not in (None, *LAWS_ALONE.waives)
    return bool(not trial.answers or trial.earlier or Behaviour(LAWS_ALONE).fails(trial))


class Diagnosis(Grouping):
    def __init__(self, evidence: Evidence, results: Sequence[Result], shrinks: bool) -> None:
        super().__init__(evidence, results, shrinks)
        self.cleared: list[Failure] = []
        """The failures that the search's rules account for."""
        self.freed: list[Explanation] = []
        """A free decision for each cause that one excuses, to see past it to the next."""

    def run(self) -> None:
        self._take_idleness()
        if any(failure.judged and failure.judged.answers for failure in self.left):
            self.search.fit()
            self._sort_out()
        for _ in range(_MOST_TURNS):
            if not self.left or len(self.causes) == MOST_CAUSES:
                break
            self._look_into(self.left[0])
        self._add_rules()

    def _take_idleness(self) -> None:
        """Make one cause of a learner that never splits, since many a false rule would fit it."""
        idle = [r.check for r in self.results if {t.family for t in r.trials} == {"unlearnt"}]
        if seed := next((failure for failure in self.left if failure.check in idle), None):
            self.causes.append(cause := self._unexplained(seed, self._shrunk(seed)))
            self.set_aside(cause, lambda f: (f.judged or f.trial).family in _OF_IDLENESS)

    @property
    def _allowed(self) -> Behaviour:
        """What the learner does, with the causes so far allowed for."""
        return self.search.behaviour.given(self.freed)

    def _sort_out(self) -> None:
        """Part the failures into those that the rules now clear, and the rest."""
        every, behaviour = [*self.cleared, *self.left], self.search.behaviour
        left = {
            f for f in every if not self.search.rules or self.evidence.fails(behaviour, f.trial)
        }
        self.left = [failure for failure in every if failure in left]
        self.cleared = [failure for failure in every if failure not in left]

    def _shrunk(self, seed: Failure) -> Trial | None:
        """A failure's smallest table, with the findings that the causes so far leave."""
        allowed, retry = self._allowed, self.retrying(seed.check, seed.trial)

        def left_of(trial: Trial | None) -> Trial | None:
            if not (trial and trial.judgement.findings):
                return None
            return trial if allowed == self.search.start else allowed.left_of(trial)

        start = left_of(seed.trial) or seed.trial
        return self.shrunk(start, lambda request: like(left_of(retry(request)), start))

    def _is_searchable(self, trial: Trial) -> bool:
        small = trial.request.size <= _MOST_SEARCHED_CELLS
        return bool(small and trial.answers and not trial.earlier)

    def _look_into(self, seed: Failure) -> None:
        trial = self._shrunk(seed)
        if trial and self._is_searchable(trial) and self.search.explain(trial):
            self._sort_out()
            return
        cause = self._unexplained(seed, trial)
        if cause.excusing:
            self.freed.append(by_values({cause.excusing[0]: ANY}, self.session.profile))
        twin = next((other for other in self.causes if _likeness(other) == _likeness(cause)), None)
        if not twin:
            self.causes.append(cause)
        allowed = self._allowed

        def is_covered(failure: Failure) -> bool:
            if cause.excusing:
                return not self.evidence.fails(allowed, failure.trial)
            return _has_what_it_needs(cause, failure)

        self.set_aside(twin or cause, lambda failure: failure is seed or is_covered(failure))

    def _unexplained(self, seed: Failure, trial: Trial | None) -> Cause:
        """The cause of a shrunk table that no rule reproduces. None stands for a flaky one."""
        if trial is None:
            return Cause(
                replace(seed.trial, earlier=None), "D13", "lawless", seed.check, flaky=True
            )
        cause = Cause(trial, None, "unexplained", seed.check)
        if self.shrinks and not isinstance(trial, Compared):
            cause.triggers = [*needs.oddities(trial.request), *needs.sizes(trial.request)]
            cause.features = needs.features(trial.request)
        needed = needs.clause_of(cause.triggers, cause.features, self.session.profile)
        found = self._found(trial)
        # A break, or rows and answers gone astray, show that something is wrong, and not what.
        is_effect = trial.family in BREAKS or (cause.triggers and trial.family in _EFFECTS)
        first, second = (
            (found, needed) if trial.finding.located and not is_effect else (needed, found)
        )
        cause.clause = "D13" if trial.earlier else first or second
        if _breaks_a_law(trial):
            cause.kind = "lawless"
        elif isinstance(trial, Compared) or (self.shrinks and needs.oddities(trial.request)):
            cause.kind = "defect"
        elif self._is_searchable(trial):
            cause.excusing = self.search.excusing(trial, self._allowed, needed or found)
        cause.trial = self._as_printed(trial)
        return cause

    def _found(self, trial: Trial) -> Clause | None:
        """The clause that the judge saw broken: the finding's, or without a tree a law's."""
        if trial.finding.located or not trial.answers:
            return trial.finding.clause
        breach = broken_law(trial.request, trial.answers, self.session.profile)
        return breach.clause if breach else None

    def _as_printed(self, trial: Trial) -> Trial:
        """A trial whose finding says so, if it holds only with other causes allowed for."""
        if not trial.answers or trial.finding in self.session.judged(trial).judgement.findings:
            return trial
        message = f"with the other causes allowed for, {trial.finding.message}"
        return trial.with_findings(replace(trial.finding, message=message))

    def _explained(self, rule: Explanation) -> Cause | None:
        """A rule's cause, on a shrunk table that needs it. None if no failure does."""
        search, fails = self.search, self.evidence.fails
        behaviour, without = search.behaviour, search.without(rule)

        def showing(trial: Trial | None) -> Trial | None:
            needs_it = trial and trial.judgement.findings and fails(without, trial)
            return trial if trial and needs_it and reproduces(without, behaviour, trial) else None

        small_first = sorted(self.cleared, key=lambda f: f.trial.request.size > MOST_PLAIN_CELLS)
        if not (seed := next((f for f in small_first if showing(f.trial)), None)):
            return None

        retry = self.retrying(seed.check, seed.trial)
        trial = self.shrunk(seed.trial, lambda request: showing(retry(request))) or replace(
            seed.trial, earlier=None
        )
        others = [r for r in search.rules if r is not rule and fails(search.without(r), trial)]
        # The finding that is this rule's own comes first.
        trial = like(trial, without.left_of(trial) or trial) or trial
        kind: Kind = "dialect" if rule.is_declarable(self.session.profile) else "defect"
        return Cause(trial, rule.clause, kind, seed.check, [seed], [rule, *others])

    def _add_rules(self) -> None:
        """Make a cause of each rule. A check's failures go to one that its plainest needs."""
        causes = list(filter(None, map(self._explained, self.search.rules)))
        causes.sort(key=lambda cause: cause.kind)  # A bug comes before a value that goes with it.
        owners: dict[Check, Cause] = {}
        seeds = {cause.failures[0] for cause in causes}
        for failure in self.cleared if causes else ():
            if failure.check not in owners:
                fails, without = self.evidence.fails, self.search.without
                needed = (c for c in causes if fails(without(c.rules[0]), failure.trial))
                owners[failure.check] = next(needed, causes[0])
            if failure not in seeds:
                owners[failure.check].failures.append(failure)
        self.causes += causes

    def found(self) -> list[Cause]:
        self.causes = [cause for cause in self.causes if cause.failures]
        settled = {failure for cause in self.causes for failure in cause.failures}
        self.left += [failure for failure in self.cleared if failure not in settled]
        return super().found()


def _has_what_it_needs(cause: Cause, failure: Failure) -> bool:
    """Whether a failure may be of a cause: it has the first thing that the shrunk table needs."""
    shown, judged = cause.trial, failure.judged
    if isinstance(shown, Compared):
        return failure.check is cause.check
    if judged is None:
        return False
    is_break = shown.family in BREAKS or judged.family in BREAKS
    if is_break and judged.signature != shown.signature:
        return False
    needed = [need.trait for need in cause.triggers or ([] if is_break else cause.features)]
    return bool(shown.earlier) or all(REQUEST_TRAITS[t](judged.request) for t in needed[:1] if t)


def _likeness(cause: Cause) -> object:
    """Equal for two unexplained causes that nothing tells apart."""
    features = None if cause.clause else cause.features
    return cause.kind, cause.clause, cause.triggers, features, cause.trial.signature
