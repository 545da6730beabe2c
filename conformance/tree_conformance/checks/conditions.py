"""Where each invariant holds: the tables that suit a profile, or why none does."""

from dataclasses import replace
from typing import Final

from ..dialects.profile import Profile
from ..strategies import Shape
from .generated import using

ANY: Final = Shape((3, 12))


def without(*features: str) -> Shape:
    return replace(ANY, never=using(*features))


def _keeps_rows(profile: Profile) -> bool:
    return profile.gap_training not in ("dropped", "surrogate-by-rows")


def conserving(profile: Profile) -> Shape:
    return ANY if _keeps_rows(profile) else without("missing")


def mixing(profile: Profile) -> Shape | str:
    if profile.prepare in ("mean", "median") or profile.gap_query not in ("multi-path", "pooled"):
        return "a query with gaps takes one path"
    return replace(ANY, always=using("missing")) if _keeps_rows(profile) else "rows stay behind"


def scored_as_the_article(profile: Profile) -> Shape | str:
    if profile.criterion in ("gain-ratio", "c4.5"):
        return "gain ratio picks the split"
    differs = {
        "missing": profile.gap_score != "rho",
        "discrete": profile.discrete != "multiway",
        "min_leaf_weight": profile.limit_counts == "rows",
        "weights": profile.limit_counts == "rows",
    }
    return without(*(feature for feature in differs if differs[feature]))


def any_column_order(profile: Profile) -> Shape:
    """Tied surrogates rank by column, so there may be just one."""
    return replace(ANY, columns=(2, 2) if profile.method == "surrogate" else (2, 5))


def counting_weight(profile: Profile) -> Shape | str:
    if profile.criterion == "c4.5":
        return "C4.5's filters count rows"
    if profile.limit_counts == "rows" and profile.min_leaf_weight not in ("unit", 0, 1):
        return "the default limit counts rows"
    by_rows = profile.gap_training == "surrogate-by-rows" or profile.gap_query in (
        "stored-side",
        "surrogate-then-rows",
    )
    never = ["missing", "discrete"] * by_rows + ["min_leaf_weight"] * (
        profile.limit_counts == "rows"
    )
    return without("weights", *never)


def free_of_scale(profile: Profile) -> Shape | str:
    if profile.criterion == "c4.5" or profile.collapse != "none":
        return "the rules name absolute weights"
    fixed = profile.min_leaf_weight != 0 and (
        profile.limit_counts == "weight" or profile.min_leaf_weight == "unit"
    )
    return replace(without("weights"), always=using(*["min_leaf_weight"] * fixed))


def weightless(profile: Profile) -> Shape | str:
    return ANY if profile.zero_weight == "absent" else "rows of weight zero are undefined"


def idle_column(profile: Profile) -> Shape:
    """C4.5's mean gain depends on whether every column has very many values."""
    return without("discrete") if profile.criterion == "c4.5" else ANY


def gappy_column(profile: Profile) -> Shape | str:
    return "incomplete rows are deleted" if profile.prepare == "delete" else idle_column(profile)


def ordinal(profile: Profile) -> Shape:
    """A mean does not keep its place among the values."""
    return without("missing") if profile.prepare == "mean" else ANY
