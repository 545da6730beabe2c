"""The search for what a learner does, which `run` and `probe` share.

`fit` sets the built-in values that small, ordinary tables bear out. Each failure that is left is
shrunk, and `explain` looks for one more rule that reproduces it: a rare value, a mistake or a
misreading. A free decision is taken on only to look past it. A value that then proves to have stood
in for a bug is withdrawn.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from ..checks.trial import Trial
from ..dialects.profile import Profile
from .behaviour import Behaviour, Explanation, reproduces
from .evidence import Evidence
from .explanations import Changes, apart, by_values, freedoms, freeing, rules
from .stages import FAR_FEWER, Stages, unfitted_axes
from .standins import StandIns
from .triggers import has_odd_numbers
from .witnesses import ARITHMETIC, WITNESSES

_COST_OF_UPSET: Final = 10
"""One table that a rule upsets outweighs so many that it clears: two faults seldom cancel out."""
_NEARLY_AS_MANY: Final = 0.75


class ProfileSearch:
    def __init__(self, evidence: Evidence, tables: Iterable[Trial]) -> None:
        self.evidence, self.start = evidence, Behaviour(evidence.session.profile)
        self.tables = list(tables)
        self.rules: list[Explanation] = []
        self.freedoms: list[Explanation] = []
        self.behaviour = self.start
        self._loose = self.start
        self._withdrawn: list[Changes] = []
        self.refuted: dict[str, object] = {}
        """By axis, a value that fits many tables, and that others contradict."""

    @property
    def profile(self) -> Profile:
        """With the built-in values that fit, and neither a mistake nor a free decision."""
        start = self.start.profile
        profile = self._with(one.as_meant(start) for one in self.rules).profile
        freed = {own.axis.name: usual.name for own, usual in zip(profile, start) if own.free}
        return start if profile.but(freed).contradiction() else profile.but(freed)

    def _with(self, explanations: Iterable[Explanation]) -> Behaviour:
        """One that cannot hold without another that is not there leaves its axes free."""
        listed, behaviour = list(explanations), self.start
        if not (whole := behaviour.given(listed)).profile.contradiction():
            return whole
        for one in listed:
            other = behaviour.given([one])
            if other.profile.contradiction():
                other = behaviour.given([freeing(list(one.changes), behaviour.profile)])
            behaviour = behaviour if other.profile.contradiction() else other
        return behaviour

    def without(self, one: Explanation) -> Behaviour:
        """Nor with a freedom on its own axes, under which it could not show."""
        others = (o for o in (*self.rules, *self.freedoms) if o is not one)
        return self._with(
            o for o in others if one.frees or not o.changes.keys() & one.changes.keys()
        )

    def _parted(self, behaviour: Behaviour) -> tuple[list[Trial], list[Trial]]:
        """The tables that fail, and those that do not."""
        outcomes = list(zip(self.tables, self.evidence.outcomes(behaviour, self.tables)))
        return [t for t, fails in outcomes if fails], [t for t, fails in outcomes if fails is False]

    def cleared(self, before: Behaviour, after: Behaviour) -> int:
        return [*self.evidence.outcomes(after, self._parted(before)[0])].count(False)

    def _adopt(self, new: Sequence[Explanation]) -> None:
        axes = {axis for one in new for axis in one.changes}
        kept = [rule for rule in self.rules if not rule.changes.keys() & axes]
        self.rules = kept + [one for one in new if self.start.given([one]) != self.start]
        self.behaviour = self._with([*self.rules, *self.freedoms])

    def fit(self) -> None:
        """Whenever it is stopped, `rules` holds what was found by then."""
        ordinary = [t for t in self.tables if not has_odd_numbers(t.request)]
        stages, found = Stages(self.evidence, ordinary, self.start.profile), {}
        try:
            for axis, name in stages.fit():
                found[axis] = name
        finally:
            self._adopt(apart(found, self.start.profile))
        self._loose = Behaviour(stages.profile)
        self._fit_by_witnesses(stages.profile)
        self._withdraw(self._stand_ins().harmful())

    def _fit_by_witnesses(self, fitted: Profile) -> None:
        """`fitted` leaves free what no value fits, so that a tolerance cannot stand in for that."""
        start = self.start.profile
        before = Behaviour(fitted.but({axis: getattr(start, axis).name for axis in ARITHMETIC}))
        for axis, name in WITNESSES:
            one = by_values({axis: name}, start)
            if self.evidence.shows_intent(one, before):
                self._adopt([one])
                before = before.given([one])

    def _worth(self, other: Behaviour) -> int:
        """The tables that it clears, less many for each that it upsets."""
        failing, passing = self._parted(self.behaviour)
        cost = 0
        for upset in self.evidence.outcomes(other, passing):
            if (cost := cost + _COST_OF_UPSET * bool(upset)) >= len(failing):
                return 0
        return self.cleared(self.behaviour, other) - cost

    def _is_contradicted(self, one: Explanation) -> bool:
        """Whether a value fits by chance. With few tables that pass, it has few to upset.

        So it is also tried where all that no value fits is free, under which most tables pass.
        """
        loose = self._loose.given(self.rules)
        if not one.changes or (other := loose.given([one])).profile.contradiction():
            return False
        cleared = self.cleared(self.behaviour, self.behaviour.given([one]))
        return FAR_FEWER * self.cleared(other, loose) > cleared

    def _options(self, trial: Trial) -> Iterator[tuple[Explanation, Behaviour]]:
        """Where `fit` found no value, one that suits a single table stands in for a bug."""
        start, unfitted = self.start.profile, unfitted_axes(self._loose.profile)
        for one in rules(start, self.evidence, self.tables, has_odd_numbers(trial.request)):
            stands_in = one.changes.keys() & unfitted and one.is_declarable(start)
            if stands_in or one.changes in self._withdrawn:
                continue
            other = self.behaviour.given([one, *self.freedoms])
            is_new = other != self.behaviour and one.misreading not in self.behaviour.misreadings
            if is_new and not other.profile.contradiction():
                yield one, other

    def explain(self, trial: Trial) -> bool:
        """Adopt the rule that reproduces a shrunk table and does most for the others, if any."""
        self.tables.append(trial)
        best, most = None, (0, 0)
        for one, other in self._options(trial):
            if reproduces(self.behaviour, other, trial):
                # Of two that do as much, the one that leaves the shorter profile is the likelier.
                merit = self._worth(other), -len(other.profile.differences(self.start.profile))
                if merit > most and not self._is_contradicted(one):
                    best, most = one, merit
        if best:
            self._adopt([best])
            self._withdraw(self._stand_ins().needless_beside(best))
        return best is not None

    def _withdraw(self, values: Sequence[Explanation]) -> None:
        self._withdrawn += [one.changes for one in values]
        self.rules = [rule for rule in self.rules if rule not in values]
        self.behaviour = self._with([*self.rules, *self.freedoms])

    def _stand_ins(self) -> StandIns:
        return StandIns(self.evidence, self.tables, self.start, self.rules)

    def withdraw_for(self, freedom: Explanation) -> bool:
        """Give up the values that a needed freedom shows up. Whether there were any."""
        self._withdraw(values := self._stand_ins().refuted_by(freedom))
        self.refuted |= {axis: name for one in values for axis, name in one.changes.items()}
        return bool(values)

    def narrowest_freedom(self, trial: Trial) -> Explanation | None:
        """The least that clears a reply, and nearly as many tables as any freedom that does."""
        behaviour, cleared = self.behaviour, dict[Explanation, int]()

        def clears(one: Explanation) -> bool:
            other = behaviour.given([one])
            return not (other.profile.contradiction() or self.evidence.fails(other, trial))

        for one in freedoms(self.start.profile):
            # With free leaves and no tree next to nothing is judged, so a lone leaf must show it.
            lone_leaf = len(set(trial.request.rows)) == 1 or trial.finding.located
            last_resort = "candidates" in one.changes and cleared
            if ("leaf" not in one.changes or lone_leaf) and not last_resort and clears(one):
                cleared[one] = self.cleared(behaviour, behaviour.given([one]))
        enough = _NEARLY_AS_MANY * max(cleared.values(), default=0)
        least = next((one for one in cleared if cleared[one] >= enough), None)
        # Freeing `prepare` excuses every table with a gap, so it is for a learner that prepares.
        prepare = freeing(["prepare"], self.start.profile)
        return (
            prepare
            if (behaviour.profile.prepare.method or not least) and clears(prepare)
            else least
        )

    def look_past(self, freedom: Explanation) -> None:
        self.freedoms.append(freedom)
        self.behaviour = self._with([*self.rules, *self.freedoms])
