"""Fitting a profile to replies. Every decision starts free, and is set only if a value fits.

The axes are taken a few at a time. Since a free decision excuses itself alone, a value can be
tested while the later axes are still open.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from typing import Any, Final

from ..dialects.profile import ARTICLE, AXIS_NAMES, LAWS_ALONE, Profile
from ..dialects.settings import ANY
from ..judge.table.problem import out_of_scope
from .answered import Answered
from .stages import (
    FREEING,
    TOLERANCES,
    can_show,
    frees,
    is_moot,
    stages_for,
    values_of,
    ways_to_set,
)

_MOST_FREE_CELLS: Final = 48
_CONTRADICTING: Final = 3
_RARE: Final = 0.02
_USUAL_DEPTHS: Final = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 25]
_KEPT: Final[dict[str, tuple[object, ...]]] = {
    "min_leaf_weight": (0,),
    "candidates": ("random",),
    "zero_weight": ("undefined",),
    "prepare": ("delete",),
    "precision": ("float32", "float32-rows"),
}
"""Values that may rest on no failing table: they claim no limit, or keep tables from being sent."""


class Fitter:
    def __init__(
        self,
        answered: Sequence[Answered],
        supports: Collection[str],
        progress: Callable[[str], None],
    ) -> None:
        self.stages = stages_for(supports)
        self.answered, self.progress = sorted(answered, key=lambda one: one.request.size), progress
        self.defects = int(_RARE * len(answered))
        """On so few tables a value may fail, and still be preferred to a free decision."""
        self.decisive: dict[str, list[Answered]] = defaultdict(list)
        """By axis, tables that ruled out a plainer value."""

    def _depths(self) -> list[int]:
        """The depth at which the learner's trees were seen to end, or else the usual limits."""
        free = [one.reply for one in self.answered if "max_depth" not in one.request.options]
        return [max(r.depth for r in free)] if any(r.nodes for r in free) else _USUAL_DEPTHS

    def values(self, axis: str) -> list[Any]:
        *found, last = values_of(axis)
        depths = self._depths() if axis == "max_depth" else ()
        return [*found, *(depth for depth in depths if depth not in found), last]

    def combinations(self, profile: Profile, axes: Sequence[str]) -> Iterator[Profile]:
        values = tuple(tuple(self.values(axis)) for axis in axes)
        for changes in ways_to_set(tuple(axes), values):
            other = profile.but(changes)
            if not (other.contradiction() or is_moot(changes, other)):
                yield other

    def _telling(self, profile: Profile, axes: Sequence[str]) -> list[Answered]:
        """The ordinary tables that pass as things stand, and on which these axes can show."""
        ordinary = (one for one in self.answered if not one.edge and can_show(axes, one.request))
        no_limit = profile.min_leaf_weight.free and "gap_query" in axes
        if profile.criterion.free or profile.candidates.anywhere or no_limit:
            # Without its tree a larger table then takes long to judge, and is mostly excused.
            ordinary = (o for o in ordinary if o.reply.nodes or o.request.size <= _MOST_FREE_CELLS)
        return [one for one in ordinary if not one.fails(profile)]

    def fitting(self, profile: Profile, axes: Sequence[str]) -> Profile:
        """The first combination that fails on no table which passes as things stand."""
        tables = self._telling(profile, axes)
        for other in self.combinations(profile, axes):
            if (against := next((one for one in tables if one.fails(other)), None)) is None:
                return other
            # What ruled out one combination is likely to rule out the next.
            tables.insert(0, tables.pop(tables.index(against)))
        return profile

    def nearly_fitting(self, profile: Profile, axes: Sequence[str]) -> Profile:
        """A combination with nothing free that fails on few tables, which are then defects."""
        tables = self._telling(profile, axes)
        best, most = profile, self.defects + 1
        for other in self.combinations(profile, axes):
            if frees(other, axes):
                break
            against = list(islice((one for one in tables if one.fails(other)), most))
            if len(against) < most:
                best, most = other, len(against)
            tables.sort(key=against.__contains__, reverse=True)
        return best

    def tightest(self, profile: Profile, axes: Sequence[str]) -> Profile:
        """For tolerances: the first that no other tolerance improves on."""
        others = [
            other
            for other in self.combinations(profile, axes)
            if not any(s.free for s in other if s.axis.name in axes)
        ]
        plain = [one for one in self.answered if not one.edge and not one.fails(profile)]
        edges = [one for one in self.answered if one.edge]

        def faults(other: Profile) -> int:
            other = other if "epsilon" in axes else other.but({"epsilon": 0})
            return sum(one.fails(other) + _is_denied(other, one) for one in edges)

        def fits(other: Profile) -> bool:
            """A learner that holds less than float64 never does what only float64 can."""
            upset = (one for one in edges if one.fails(other) and not one.fails(others[0]))
            contradicted = "precision" in axes and len(list(upset)) >= _CONTRADICTING
            return not (contradicted or any(one.fails(other) for one in plain))

        return next(filter(fits, sorted(others, key=faults)), profile)

    def fit(self) -> Profile:
        idle = set(AXIS_NAMES).difference(*self.stages, *TOLERANCES)
        profile = LAWS_ALONE.but({axis: getattr(ARTICLE, axis).name for axis in idle})
        for axes in self.stages:
            self.progress(f"fitting {', '.join(axes)}")
            profile = self.fitting(profile, axes)
            if frees(profile, axes):
                profile = self.nearly_fitting(profile, axes)
        return self.with_tolerances(profile)

    def with_tolerances(self, profile: Profile) -> Profile:
        # Where a node lacks a value may show on edge tables alone, and rounding has no part in it.
        for axes in (*TOLERANCES, ("absent_value",)):
            self.progress(f"fitting {', '.join(axes)}")
            profile = self.tightest(profile, axes)
        return profile

    def plainest(self, profile: Profile, tables: Sequence[Answered]) -> Profile:
        """Without a value or a freedom that was needed only while other axes were open."""
        self.progress("checking each value")
        for axis in sorted(profile.differences(ARTICLE), key=lambda axis: -FREEING.get(axis, 1)):
            own = getattr(profile, axis)
            telling = (one for one in tables if not own.free or one.speaks_to(axis))
            passing = [one for one in telling if not one.fails(profile)]
            rivals = self.values(axis) if own.free else [getattr(ARTICLE, axis).name]
            for other in (profile.but({axis: value}) for value in rivals if value != ANY):
                if other.contradiction():
                    continue
                against = list(islice((one for one in passing if one.fails(other)), 3))
                self.decisive[axis] += against
                if not (against or own.name in _KEPT.get(axis, ())):
                    profile = other
                    break
        return profile


def _is_denied(profile: Profile, one: Answered) -> bool:
    """Whether it answered rightly a table that the profile says it cannot hold."""
    return bool(out_of_scope(one.request, profile)) and not out_of_scope(one.request, ARTICLE)
