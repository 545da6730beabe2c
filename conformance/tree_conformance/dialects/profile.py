"""A profile: the rules that a learner declares, as one value on each axis."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, Final

from reference_tree.errors import InputError

from .axes import AXES, Axis


@dataclass(frozen=True)
class Profile:
    """The defaults are the article's."""

    criterion: str = "gini"
    threshold: str = "midpoint"
    equality: str = "low"
    precision: str = "float64"
    least_gap: float = 0
    epsilon: float = 0
    discrete: str = "multiway"
    absent_value: str = "missing"
    prepare: str = "none"
    gap_score: str = "rho"
    gap_training: str = "fractional"
    gap_query: str = "multi-path"
    zero_gain: str = "stop"
    collapse: str = "none"
    limit_counts: str = "weight"
    min_leaf_weight: float | str = "unit"
    max_depth: int | None = None
    zero_weight: str = "absent"

    @property
    def method(self) -> str:
        """The article's missing-value method that is nearest to this profile's."""
        if self.prepare != "none":
            return self.prepare
        return "surrogate" if self.gap_training.startswith("surrogate") else "fractional"

    def contradiction(self) -> str | None:
        """Why these values cannot hold together, if they cannot."""
        if (self.gap_score == "each-side") != (self.gap_training == "learned-side"):
            return "gap_score each-side and gap_training learned-side go together"
        if self.gap_query.startswith("surrogate") and not self.gap_training.startswith("surrogate"):
            return f"gap_query {self.gap_query} needs surrogates in gap_training"
        if self.absent_value == ("either-group" if self.discrete == "multiway" else "empty-leaf"):
            return f"absent_value {self.absent_value} cannot go with discrete {self.discrete}"
        if self.equality == "high" and self.threshold != "midpoint":
            return f"threshold {self.threshold} needs equality low"
        return None

    def but(self, changes: Mapping[str, Any]) -> "Profile":
        """This profile with other values on some axes."""
        return replace(self, **changes)

    def differences(self, base: "Profile") -> dict[str, Any]:
        """The axes on which this profile departs from another, with its values."""
        return {
            name: value for name in AXES if (value := getattr(self, name)) != getattr(base, name)
        }

    def to_json(self) -> str | dict[str, Any]:
        """The shortest way to declare this profile."""
        base = min(PROFILES, key=lambda name: len(self.differences(PROFILES[name])))
        differences = self.differences(PROFILES[base])
        return {"base": base, **differences} if differences else base

    def __str__(self) -> str:
        declared = self.to_json()
        return declared if isinstance(declared, str) else json.dumps(declared)


PROFILES: Final = {
    "article": Profile(),
    "article-surrogate": Profile(gap_training="surrogate", gap_query="surrogate"),
    "article-delete": Profile(prepare="delete"),
    "article-mean": Profile(prepare="mean"),
    "article-median": Profile(prepare="median"),
}


def read_profile(declared: object) -> Profile:
    """A profile from its name, or from `{"base": NAME, AXIS: VALUE, ...}`."""
    changes = dict(declared) if isinstance(declared, dict) else {"base": declared}
    base = changes.pop("base", "article")
    if not isinstance(base, str) or base not in PROFILES:
        raise InputError(f"no profile is named {base!r:.40}; choose from {', '.join(PROFILES)}")
    return changed(PROFILES[base], changes)


def changed(base: Profile, changes: Mapping[str, Any]) -> Profile:
    """A profile with the changes that a user wrote, checked."""
    for name, value in changes.items():
        if name not in AXES:
            nearest = get_close_matches(name, AXES, n=1, cutoff=0)[0]
            raise InputError(f"a profile has no axis {name!r:.40}; the nearest is {nearest}")
        _check_value(AXES[name], value)
    profile = base.but(changes)
    if contradiction := profile.contradiction():
        raise InputError(f"the profile contradicts itself: {contradiction}")
    return profile


def _check_value(axis: Axis, value: Any) -> None:
    kinds = (int,) if axis.name == "max_depth" else (int, float)
    if axis.numeric and type(value) in kinds and 0 <= value <= 1e300:
        return
    named = [v for v in axis.values if not isinstance(v, int | float)]
    if value not in named:
        choices = [json.dumps(v) for v in named] + ["a number of 0 or more"] * axis.numeric
        raise InputError(f"the profile's {axis.name} is {value!r:.40}; use {', '.join(choices)}")
