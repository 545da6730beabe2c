"""Fitting a profile to replies. Every decision starts free, and is set only if a value fits.

The axes are taken a few at a time. Since a free decision excuses itself alone, a value can be
tested while the later axes are still open.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any, Final

from ..dialects.gap_query import MultiPath
from ..dialects.profile import ARTICLE, LAWS_ALONE, Profile
from ..dialects.settings import ANY, AXES
from ..judge import judge
from ..judge.problem import out_of_scope
from ..protocol.reply import Reply
from ..protocol.request import Request
from .tables import is_edge

_RATIO_PARTS: Final = (
    "ratio_picks",
    "split_information",
    "mean_gain_filter",
    "cut_penalty",
    "side_limit",
)
STAGES: Final = (
    ("leaf",),
    ("threshold", "equality", "candidates"),
    ("zero_gain",),
    ("criterion", *_RATIO_PARTS),
    ("limit_counts", "min_leaf_weight", "max_depth", "collapse", "stopping"),
    ("discrete", "absent_value"),
    ("prepare", "fill_value", "gap_score", "gap_training", "gap_query", "unseen_gap"),
    ("zero_weight",),
)
_FREEING: Final = {
    "prepare": 9,
    "fill_value": 10,
    "candidates": 9,
    "gap_training": 3,
    "gap_query": 2,
    "criterion": 9,
    "min_leaf_weight": 2,
    "max_depth": 2,
    "collapse": 2,
    "discrete": 2,
}
"""How much more than others an axis excuses when it is free."""
_MOST_RIVALS: Final = 3
_RARE: Final = 0.02
TOLERANCES: Final = (("precision", "least_gap"), ("sums", "epsilon"))
"""Fitted last, and to the edge tables too."""


@dataclass(frozen=True, eq=False)
class Answered:
    request: Request
    reply: Reply
    edge: bool

    @classmethod
    def of(cls, request: Request, reply: Reply) -> "Answered":
        return cls(request, reply, is_edge(request))


def values_of(axis: str) -> list[Any]:
    """In order of preference. No limit is claimed unless one shows, and no mistake is proposed."""
    values = [v for v in AXES[axis].values.values() if not v.mistake and v.name != "random"]
    # A free part of gain ratio excuses as much as a free score, and says less.
    values = [v for v in values if not (v.free and axis in _RATIO_PARTS)]
    return [
        v.name
        for v in sorted(values, key=lambda v: (v.free, v.lenient and v.name != 0, v.name != 0))
    ]


def _is_moot(changes: Mapping[str, Any], profile: Profile) -> bool:
    """Whether it differs from a simpler combination only where that cannot show."""
    moot: list[str] = []
    if not (profile.criterion.ratio or profile.criterion.free):
        moot += _RATIO_PARTS
    elif profile.criterion.filtered or profile.criterion.free:
        moot += _RATIO_PARTS[2 * profile.criterion.filtered :]
    if profile.collapse.least_mended and (profile.criterion.free or profile.candidates.anywhere):
        moot += ["collapse"]
    if profile.prepare.name != "constant":
        moot += ["fill_value"]
    if not profile.prepare.keeps_gaps or profile.prepare.name == "constant":
        moot += ["gap_score", "gap_training", "unseen_gap"]
    if profile.prepare.free:
        moot += ["gap_score", "gap_training", "gap_query", "unseen_gap"]
    blends = isinstance(profile.gap_query, MultiPath)
    # Leaves with answers of their own can be blended into anything.
    if (
        profile.leaf.free
        and "gap_query" in changes
        and profile.prepare.name in ("none", "delete")
        and blends
    ):
        return True
    return any(changes[axis] != getattr(ARTICLE, axis).name for axis in moot if axis in changes)


class Fitter:
    def __init__(self, answered: Sequence[Answered], depths: Sequence[int]) -> None:
        self.answered, self.depths = sorted(answered, key=lambda one: one.request.size), depths
        self.defects = int(_RARE * len(answered))
        """On so few tables a value may fail, and still be preferred to a free decision."""
        self._failed: dict[tuple[Profile, Answered], bool] = {}

    def fails(self, profile: Profile, one: Answered) -> bool:
        if (profile, one) not in self._failed:
            sendable = not out_of_scope(one.request, profile)
            found = sendable and judge(one.request, one.reply, profile, thorough=False).findings
            self._failed[profile, one] = bool(found)
        return self._failed[profile, one]

    def values(self, axis: str) -> list[Any]:
        """A depth at which the learner's trees were seen to end is worth trying too."""
        found = values_of(axis)
        return (
            [*found[:-1], *(d for d in self.depths if d not in found), ANY]
            if axis == "max_depth"
            else found
        )

    def combinations(self, profile: Profile, axes: Sequence[str]) -> Iterator[Profile]:
        """The least free first, then the simplest."""
        values = list(map(self.values, axes))
        places = product(*(range(len(one)) for one in values))

        def rank(place: tuple[int, ...]) -> tuple[int, int, tuple[int, ...]]:
            cost = sum(_FREEING.get(a, 1) for a, vs, n in zip(axes, values, place) if vs[n] == ANY)
            return cost, sum(map(bool, place)), place

        for place in sorted(places, key=rank):
            changes = {axis: own[n] for axis, own, n in zip(axes, values, place)}
            other = profile.but(changes)
            if not (other.contradiction() or _is_moot(changes, other)):
                yield other

    def fitting(self, profile: Profile, axes: Sequence[str]) -> Iterator[Profile]:
        """The combinations that fail on no table which passes as things stand."""
        tables = [one for one in self.answered if not one.edge and not self.fails(profile, one)]
        for other in self.combinations(profile, axes):
            if (against := next((one for one in tables if self.fails(other, one)), None)) is None:
                yield other
            else:
                # What ruled out one combination is likely to rule out the next.
                tables.insert(0, tables.pop(tables.index(against)))

    def count_among(self, total: int) -> None:
        """Its tables now include every failure among so many."""
        self.defects = int(_RARE * total)

    def nearly_fitting(self, profile: Profile, axes: Sequence[str]) -> Profile:
        """A combination with nothing free that fails on few tables, which are then defects."""
        tables = [one for one in self.answered if not one.edge and not self.fails(profile, one)]
        best, most = profile, self.defects + 1
        for other in self.combinations(profile, axes):
            if _frees(other, axes):
                break
            against = list(islice((one for one in tables if self.fails(other, one)), most))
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
        plain = [one for one in self.answered if not one.edge and not self.fails(profile, one)]
        edges = [one for one in self.answered if one.edge]

        def faults(other: Profile) -> int:
            other = other if "epsilon" in axes else other.but({"epsilon": 0})
            return sum(self.fails(other, one) + _is_denied(other, one) for one in edges)

        fitting = (
            o for o in sorted(others, key=faults) if not any(self.fails(o, one) for one in plain)
        )
        return next(fitting, profile)

    def fit(self, progress: Callable[[str], None]) -> Profile:
        profile = LAWS_ALONE
        for number, axes in enumerate(STAGES):
            progress(f"fitting {', '.join(axes)}")
            profile = next(self.fitting(profile, axes), profile)
            if _frees(profile, axes):
                profile = self._reconsidered(profile, axes, STAGES[:number])
            if _frees(profile, axes):
                profile = self.nearly_fitting(profile, axes)
        # Where a node lacks a value may show on edge tables alone, and rounding has no part in it.
        for axes in (*TOLERANCES, ("absent_value",)):
            progress(f"fitting {', '.join(axes)}")
            profile = self.tightest(profile, axes)
        return profile

    def _reconsidered(
        self, profile: Profile, axes: Sequence[str], earlier: Sequence[Sequence[str]]
    ) -> Profile:
        """An earlier value may have fitted only because these axes were free. Try its rivals."""
        loose = profile.but(dict.fromkeys(axes, ANY))
        for before in reversed(earlier):
            rivals = (
                p
                for p in self.fitting(loose, before)
                if p != loose and _frees(p, before) <= _frees(profile, before)
            )
            for rival in islice(rivals, _MOST_RIVALS):
                found = next(self.fitting(rival, axes), rival)
                if _frees(found, axes) < _frees(profile, axes):
                    profile = found
            if not _frees(profile, axes):
                break
        return profile


def _frees(profile: Profile, axes: Sequence[str]) -> int:
    return sum(_FREEING.get(axis, 1) for axis in axes if getattr(profile, axis).free)


def _is_denied(profile: Profile, one: Answered) -> bool:
    """Whether it answered rightly a table that the profile says it cannot hold."""
    return bool(out_of_scope(one.request, profile)) and not out_of_scope(one.request, ARTICLE)
