"""The profile search: what does a learner do, if not what its profile says?

`run` uses the answer to say "as if ...", and `probe` writes it to a file. The answer is a list of
*rules*: built-in values, known mistakes, and misreadings of a request. Replies are stored, so
trying a rule means judging them again, and costs the learner nothing.

There is one standard for a rule: **no table may contradict it.** A table does so if it passes
without the rule and fails with it. A bug can come very close to a real rule, and no share of the
tables tells the two apart, so none is tried. A value that was found and then contradicted is kept
as a near miss, with the count of tables on each side, for a person.

An *axis* is one key of a profile, and a decision is *free* if its value is `any`. A table is
*ordinary* if it has no extreme numbers, names or size.

Rules are found in three ways:

1. `fit` goes through the axes on small, ordinary tables (`stages.py`).
2. A value that only allows more, such as a tolerance, could never be contradicted. `fit` takes it
   only if tables made for the purpose show that the learner uses it (`witnesses.py`).
3. `explain` is given a shrunk table that still fails, and tries every single rule on it. That finds
   rare values, mistakes and misreadings.

Each time, the rules are then held to every table that passed in the run, odd and large ones too.

A free decision is no rule: it excuses a reply without reproducing it. `excusing` says which ones
would, and the search never adopts any.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from ..checks.check import Result
from ..checks.trial import Trial
from ..clauses import Clause
from ..dialects.profile import Profile
from ..dialects.settings import ANY
from .behaviour import MOST_PLAIN_CELLS, Behaviour, Explanation, reproduces
from .causes import plainness
from .evidence import Evidence
from .explanations import apart, by_values, rules
from .needs import is_ordinary
from .stages import STAGES, NearMiss, Stages
from .witnesses import ARITHMETIC, WITNESSES

_PER_CHECK: Final = 2
"""How many of each check's tables join the small ones. Two already double the search's work."""
_DECISIONS: Final = (
    "zero_weight",
    "absent_value",
    "unseen_gap",
    "gap_query",
    "equality",
    "threshold",
    "max_depth",
    "zero_gain",
    "stopping",
    "pruning",
    "min_leaf_weight",
    "gap_training",
    "gap_score",
    "discrete",
    "criterion",
    "leaf",
    "prepare",
    "candidates",
)
"""The axes that may be advised as free, from those that excuse least to those that excuse most."""
_WIDER: Final = {
    "stopping": ("pruning", "min_leaf_weight", "candidates"),
    "threshold": ("candidates",),
    "criterion": ("candidates",),
}
"""By axis, those that excuse all that it does and more.

They are not named beside it, unless no value fits them.
"""


def _sample(results: Sequence[Result]) -> Iterator[Trial]:
    """Of each generated check, its plainest tables that fail, and its plainest that pass."""
    for result in results:
        usable = [t for t in result.trials if t.answers and t.request.size <= MOST_PLAIN_CELLS]
        for verdict in ("fail", "pass") if result.check.group == "generated" else ():
            alike = sorted((t for t in usable if t.verdict == verdict), key=plainness)
            yield from alike[:_PER_CHECK]


class ProfileSearch:
    def __init__(self, evidence: Evidence, results: Sequence[Result] = ()) -> None:
        self.evidence, self.results = evidence, results
        self.start = Behaviour(evidence.session.profile)
        """The run's own profile."""
        self.rules: list[Explanation] = []
        self.near_misses: list[NearMiss] = []
        self._tables: list[Trial] = []
        """The small tables on which rules are tried."""
        self._loose = self.start
        """What the stages ended with. What no value fits is free in it, so most tables pass."""
        self._unfitted: list[str] = []

    def _given(self, found: Iterable[Explanation]) -> Behaviour:
        """The start with these rules, less any that cannot hold without one that is not there."""
        listed = list(found)
        while (behaviour := self.start.given(listed)).profile.contradiction():
            fewer = ([rule for rule in listed if rule is not one] for one in reversed(listed))
            possible = (f for f in fewer if not self.start.given(f).profile.contradiction())
            listed = next(possible, listed[:-1])
        return behaviour

    @property
    def behaviour(self) -> Behaviour:
        """What the learner does, as far as that has been found."""
        return self._given(self.rules)

    def without(self, one: Explanation) -> Behaviour:
        """What the learner would do by all the rules but one."""
        return self._given(rule for rule in self.rules if rule is not one)

    @property
    def profile(self) -> Profile:
        """The profile to suggest: the values that were found, and no mistake or misreading."""
        return self._given(r for r in self.rules if r.is_declarable(self.start.profile)).profile

    def _moved(self, before: Behaviour, after: Behaviour) -> Iterator[Trial]:
        """The small tables that pass under one behaviour, and fail under another.

        One that the first would not send has no outcome, and does not count.
        """
        outcomes = zip(self._tables, self.evidence.outcomes(before, self._tables))
        return (t for t, fails in outcomes if fails is False and self.evidence.fails(after, t))

    def _adopt(self, new: Sequence[Explanation]) -> None:
        """Add rules, each in place of any on the same axis."""
        axes = {axis for one in new for axis in one.changes}
        kept = [rule for rule in self.rules if not rule.changes.keys() & axes]
        self.rules = kept + [one for one in new if self.start.given([one]) != self.start]

    def _give_up(self, rule: Explanation, against: list[Trial]) -> None:
        """Drop a rule, and keep it as a near miss if a profile could have stated it."""
        is_new = all(near.changes != rule.changes for near in self.near_misses)
        if is_new and rule.is_declarable(self.start.profile):
            cleared = len(list(self._moved(self.behaviour, self.without(rule))))
            self.near_misses.append(NearMiss(rule.changes, cleared, against))
        self.rules.remove(rule)

    def _confirm(self) -> None:
        """Give up each rule that upsets a table which passed in the run."""
        # A leaf limit that is too low upsets nothing, so it is held to the measured sides instead.
        for rule in [rule for rule in self.rules if "min_leaf_weight" in rule.changes]:
            if against := self.evidence.against_leaf_limit:
                self._give_up(rule, against)
        passed = [t for r in self.results for t in r.trials if t.answers and t.verdict == "pass"]
        fails = self.evidence.fails
        while self.rules:
            behaviour = self.behaviour
            if not (upset := [trial for trial in passed if fails(behaviour, trial)]):
                return
            blamed = (rule for rule in self.rules if not fails(self.without(rule), upset[0]))
            self._give_up(next(blamed, self.rules[-1]), upset)
            self._tables.append(upset[0])  # So that `explain` does not find the rule again.

    def fit(self) -> None:
        """Find the built-in values. Whenever it is stopped, `rules` holds those found by then."""
        start = self.start.profile
        self._tables += [*_sample(self.results), *self.evidence.tables]
        # The stages keep to the learner's main task, classes or else its first criterion. A fault
        # in another would leave them with no value.
        scope = self.evidence.session.scope
        others = scope.losses[1:] if scope.regresses else scope.losses
        usual = (t for t in self._tables if t.request.options.get("criterion") not in others)
        stages = Stages(self.evidence, [t for t in usual if is_ordinary(t.request)], start)
        self.near_misses, self._unfitted = stages.near_misses, stages.unfitted
        try:
            stages.fit()
        finally:
            self._adopt(apart(stages.found, start))
        self._loose = Behaviour(stages.profile.but(dict.fromkeys(stages.unfitted, ANY)))
        # Tolerances start from the run's own. What no value fits stays free, so that a wider
        # tolerance cannot make up for it.
        before = Behaviour(stages.profile.but({a: getattr(start, a).name for a in ARITHMETIC}))
        for axis, name in WITNESSES:
            if self.evidence.shows_intent(one := by_values({axis: name}, start), before):
                self._adopt([one])
                before = before.given([one])
        self._confirm()

    def _is_contradicted(self, one: Explanation) -> bool:
        """Whether a small table contradicts a rule.

        Where few tables pass, few can. So it is also tried with all that no value fits left free.
        """
        pairs = ((before, before.given([one])) for before in (self.behaviour, self._loose))
        possible = (pair for pair in pairs if not pair[1].profile.contradiction())
        return any(next(self._moved(*pair), None) for pair in possible)

    def explain(self, trial: Trial) -> bool:
        """Adopt the rule that gives a shrunk table's very reply and clears the most others.

        A rule that merely excuses the reply does not count. True if one was adopted.
        """
        self._tables.append(trial)
        before, start = self.behaviour, self.start.profile

        def merit(one: Explanation) -> tuple[int, int]:
            """Of two rules that clear as many, the one that leaves the shorter profile wins."""
            after = before.given([one])
            return len(list(self._moved(after, before))), -len(after.profile.differences(start))

        tried = rules(start, self.evidence, self._tables, not is_ordinary(trial.request))
        fitting = (one for one in tried if reproduces(before, before.given([one]), trial))
        best = max((o for o in fitting if not self._is_contradicted(o)), key=merit, default=None)
        if best:
            self._adopt([best])
            self._confirm()
        return self.behaviour != before

    def excusing(self, trial: Trial, given: Behaviour, clause: Clause | None) -> list[str]:
        """The decisions that may be to blame for a table, each of which excuses it if it is free.

        If the finding has a `clause`, only the decisions under it count. If not, those are left
        out that the stages fitted, up to the end of the first stage with an axis that nothing fits.
        """
        freed = {axis: given.given([by_values({axis: ANY}, given.profile)]) for axis in _DECISIONS}
        axes = [axis for axis in freed if not self.evidence.fails(freed[axis], trial)]
        axes = [a for a in axes if clause in (None, *given.profile.setting(a, ANY).clauses)]
        checked: set[str] = set()
        for stage in STAGES if self._unfitted and not clause else ():
            checked |= {*stage} - {*self._unfitted}
            if self._unfitted[0] in stage:
                break
        wider = {wide for axis in axes for wide in _WIDER.get(axis, ())}
        return [axis for axis in axes if axis not in checked | (wider - {*self._unfitted})]
