"""Telling a value that a learner follows from one that only comes near its bug.

Either may fit nearly all tables, so no share of them tells the two apart. The tables left over do.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from ..checks.trial import Trial
from .behaviour import Behaviour, Explanation
from .evidence import Evidence
from .explanations import INSEPARABLE, freeing
from .stages import FAR_FEWER
from .triggers import has_odd_numbers
from .witnesses import WITNESSES

_ONE_DECISION: Final = (INSEPARABLE, ("limit_counts", "min_leaf_weight"))
"""Freeing one of two such axes excuses what the other gets wrong."""


@dataclass(frozen=True)
class StandIns:
    evidence: Evidence
    tables: Sequence[Trial]
    start: Behaviour
    rules: Sequence[Explanation]
    """All that has been found: values, mistakes and misreadings."""

    def _values(self) -> list[Explanation]:
        return [rule for rule in self.rules if rule.is_declarable(self.start.profile)]

    def _without(self, *left_out: Explanation) -> Behaviour:
        return self.start.given(rule for rule in self.rules if rule not in left_out)

    def _cleared(self, value: Explanation, without: Behaviour) -> list[Trial]:
        fails, given = self.evidence.fails, without.given([value])
        return [t for t in self.tables if fails(without, t) and not fails(given, t)]

    def harmful(self) -> list[Explanation]:
        """The values that upset more tables than they clear, now that no other axis is free."""
        fails, stated = self.evidence.fails, self._without()
        failing, harmful = [t for t in self.tables if fails(stated, t)], []
        for value in self._values():
            without = self._without(value)
            upset = [t for t in failing if not fails(without, t)]
            if upset and len(upset) > len(self._cleared(value, without)):
                harmful.append(value)
        return harmful

    def needless_beside(self, bug: Explanation) -> list[Explanation]:
        """The values that tables needed only until a bug had its name."""
        return [
            value
            for value in ([] if bug in self._values() else self._values())
            if not self._cleared(value, self._without(value))
            and self._cleared(value, self._without(value, bug))
        ]

    def refuted_by(self, freedom: Explanation) -> list[Explanation]:
        """Of the values on the axes that some table needs free, those that do not hold."""
        axes = set(freedom.changes)
        if len(self.rules) > 1:
            # A learner with rules of its own may prune, which a free criterion excuses too.
            axes.discard("criterion")
        axes.update(*(pair for pair in _ONE_DECISION if axes.intersection(pair)))
        return [
            value
            for value in self._values()
            if value.changes.keys() & axes
            and not self._is_borne_out(value)
            and self._misses(value, freedom)
        ]

    def _is_borne_out(self, value: Explanation) -> bool:
        """By its witnesses, or for gaps, by queries that go where the training rows went."""
        of_gaps = value.changes.keys() & {"gap_training", "gap_query"}
        agree = self._without().profile.gap_query.follows_training
        return bool(value.changes.items() & WITNESSES.keys() or (of_gaps and agree))

    def _misses(self, value: Explanation, freedom: Explanation) -> bool:
        """Whether plain tables contradict it. Beside other habits, a few may."""
        fails, stated = self.evidence.fails, self._without()
        freed = stated.given([freedom, freeing(list(value.changes), self.start.profile)])
        plain = (t for t in self.tables if t.answers and not has_odd_numbers(t.request))
        failing = [t for t in plain if fails(stated, t)]
        missed = [t for t in failing if not fails(freed, t)]
        allowed = 0 if missed == failing else len(self._cleared(value, self._without(value)))
        return FAR_FEWER * len(missed) > allowed
