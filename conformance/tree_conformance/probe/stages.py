"""The order in which axes are fitted, and which of their values are worth trying."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any, Final

from ..dialects.gap_query import MultiPath
from ..dialects.profile import ARTICLE, Profile
from ..dialects.settings import ANY, AXES
from ..protocol.request import Request

_RATIO_PARTS: Final = (
    "ratio_picks",
    "split_information",
    "mean_gain_filter",
    "cut_penalty",
    "side_limit",
)
_OF_GAPS: Final = ("prepare", "fill_value", "gap_score", "gap_training", "gap_query", "unseen_gap")
_STAGES: Final = (
    ("leaf",),
    ("threshold", "equality", "candidates"),
    ("zero_gain",),
    ("criterion", *_RATIO_PARTS),
    ("limit_counts", "min_leaf_weight", "max_depth", "collapse", "stopping"),
    ("discrete", "absent_value"),
    _OF_GAPS,
    ("zero_weight",),
)
FREEING: Final = {
    "prepare": 9,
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
TOLERANCES: Final = (("precision", "least_gap"), ("sums", "epsilon"))
"""Fitted last, and to the edge tables too."""


def stages_for(supports: Collection[str]) -> list[tuple[str, ...]]:
    """Without the axes that none of a learner's tables can show."""
    needs = {"discrete": "discrete", "prepare": "missing", "zero_weight": "weights"}
    kept = [axes for axes in _STAGES if axes[0] not in needs or needs[axes[0]] in supports]
    # A value that a node never saw goes as a gap would, even in a learner that takes no gaps.
    more = () if "missing" in supports else ("gap_query",)
    return [(*axes, *more) if axes[0] == "discrete" else axes for axes in kept]


def values_of(axis: str) -> list[Any]:
    """In order of preference. No limit is claimed unless one shows, and no mistake is proposed."""
    values = [v for v in AXES[axis].values.values() if not v.mistake and v.name != "random"]
    # A free part of a rule excuses as much as if the whole rule were free, and says less.
    values = [v for v in values if not (v.free and axis in (*_RATIO_PARTS, "fill_value"))]
    return [
        v.name
        for v in sorted(values, key=lambda v: (v.free, v.lenient and v.name != 0, v.name != 0))
    ]


def is_moot(changes: Mapping[str, Any], profile: Profile) -> bool:
    """Whether it differs from a simpler combination only where that cannot show."""
    moot: list[str] = []
    if not (profile.criterion.ratio or profile.criterion.free):
        moot += _RATIO_PARTS
    elif profile.criterion.filtered or profile.criterion.free:
        moot += _RATIO_PARTS[2 * profile.criterion.filtered :]
    if profile.collapse.prunes and (profile.criterion.free or profile.candidates.anywhere):
        moot += ["collapse"]
    if profile.prepare.name != "constant":
        moot += ["fill_value"]
    if not profile.prepare.keeps_gaps or profile.prepare.name == "constant":
        moot += ["gap_score", "gap_training", "unseen_gap"]
    if profile.prepare.free:
        moot += ["gap_score", "gap_training", "gap_query", "unseen_gap"]
    if profile.gap_query.asks_surrogates and profile.gap_training.free:
        return "gap_query" in changes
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


@cache
def ways_to_set(axes: tuple[str, ...], values: tuple[tuple[Any, ...], ...]) -> list[dict[str, Any]]:
    """The combinations of these values that differ: the least free first, then the simplest."""

    def rank(changes: dict[str, Any]) -> tuple[int, int]:
        cost = sum(FREEING.get(axis, 1) for axis in axes if changes[axis] == ANY)
        return cost, sum(changes[axis] != own[0] for axis, own in zip(axes, values))

    every = (dict(zip(axes, chosen)) for chosen in product(*values))
    return sorted((one for one in every if not is_moot(one, ARTICLE.but(one))), key=rank)


def can_show(axes: Sequence[str], request: Request) -> bool:
    """Whether a table has what it takes for a stage's values to differ."""
    features = {"discrete": {"discrete"}, "prepare": {"missing", "discrete"}}.get(axes[0])
    return features is None or bool(features & request.needs())


def frees(profile: Profile, axes: Sequence[str]) -> int:
    return sum(FREEING.get(axis, 1) for axis in axes if getattr(profile, axis).free)
