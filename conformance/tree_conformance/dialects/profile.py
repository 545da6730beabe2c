"""A profile: the rules that a learner declares, as one value on each axis."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, Final

from reference_tree.errors import InputError
from reference_tree.shared.fields import among

from . import mistakes  # noqa: F401 (its classes register themselves)
from .cuts import Candidates, Equality, LowerValue, Placement, UpperValue
from .discrete import AbsentValue, Branching, EitherGroup
from .early import LeafBudget, LeastGain, SplitLimit
from .gap_query import QueryRule, UnseenGap
from .gap_score import GapScore
from .gap_training import Dropped, TrainingRule
from .leaf import LeafRule
from .numbers import Epsilon, EpsilonOf, LeastGap, Precision, Sums
from .preparation import Constant, FillValue, Preparation, ZeroWeight
from .pruning import ByImpurity, Collapse, Confidence, CostRule, LeafCost, Pruning
from .score import (
    Approximated,
    CutPenalty,
    MeanGainFilter,
    RatioPicks,
    Score,
    SideLimit,
    SplitInformation,
)
from .settings import ANY, AXES, Name, Setting
from .stopping import DepthLimit, LeafLimit, LimitCounts, Stopping, ZeroGain


@dataclass(frozen=True)
class Profile:
    criterion: Score
    ratio_picks: RatioPicks
    split_information: SplitInformation
    mean_gain_filter: MeanGainFilter
    cut_penalty: CutPenalty
    side_limit: SideLimit
    candidates: Candidates
    threshold: Placement
    equality: Equality
    precision: Precision
    sums: Sums
    least_gap: LeastGap
    epsilon: Epsilon
    discrete: Branching
    absent_value: AbsentValue
    prepare: Preparation
    fill_value: FillValue
    gap_score: GapScore
    gap_training: TrainingRule
    gap_query: QueryRule
    unseen_gap: UnseenGap
    stopping: Stopping
    zero_gain: ZeroGain
    collapse: Collapse
    limit_counts: LimitCounts
    min_leaf_weight: LeafLimit
    max_depth: DepthLimit
    zero_weight: ZeroWeight
    leaf: LeafRule
    min_split_weight: SplitLimit
    min_gain: LeastGain
    max_leaves: LeafBudget
    pruning: Pruning
    leaf_cost: LeafCost
    confidence: Confidence
    approximated: Approximated
    own: tuple[Setting, ...] = field(default=(), compare=False, kw_only=True)
    """The values that the run's rules file adds to the built-in ones."""

    def __iter__(self) -> Iterator[Setting]:
        return (getattr(self, name) for name in AXIS_NAMES)

    @property
    def method(self) -> str:
        """The article's missing-value method that is nearest to this profile's."""
        by_tree = "surrogate" if self.gap_training.has_surrogates else "fractional"
        return self.prepare.method or by_tree

    @property
    def tolerance(self) -> float:
        """How far a probability may be off, and a weight relatively."""
        return float(self.sums.tolerance + self.epsilon.name)

    def answer_tolerance(self, targets: Sequence[float]) -> float:
        """How far any answer to a table may be off. A table with classes has no targets."""
        if not targets:
            return self.tolerance
        return self.tolerance * (max(targets) - min(targets)) + self.sums.target_rounding(targets)

    @cached_property
    def waives(self) -> dict[str, Setting]:
        """The invariants that need not hold, each with the value that sets it aside."""
        return {name: setting for setting in self for name in setting.waives}

    @cached_property
    def freeing(self) -> list[Setting]:
        """The values that may excuse something at a node."""
        return [setting for setting in self if type(setting).frees is not Setting.frees]

    @cached_property
    def cost_rules(self) -> list[CostRule]:
        """The rules that cut a grown tree back, in the order in which they do."""
        idle = isinstance(self.pruning, ByImpurity) and not self.leaf_cost.name
        rules = [self.collapse] if idle else [self.collapse, self.pruning]
        return [rule for rule in rules if rule.prunes]

    @cached_property
    def stop_rules(self) -> list[Setting]:
        """The rules beyond the article that it states, by which a node may be left a leaf."""
        stated = (self.min_split_weight, self.min_gain, self.max_leaves, self.pruning)
        return [rule for rule in stated if "perfect-split" in rule.waives]

    @cached_property
    def fills_freely(self) -> bool:
        """Whether nothing is known of what becomes of a gap."""
        constant = isinstance(self.prepare, Constant)
        return self.prepare.free or (constant and self.fill_value.free)

    @cached_property
    def readings(self) -> list["Profile"]:
        """The profiles by any of which a reply may be right: some free axes have few values."""
        ways = product(*(setting.readings for setting in self))
        return [_of_settings(way) for way in ways]

    def approximates(self, criterion: object) -> bool:
        """Whether its splits are only approximate under the criterion that a request names."""
        return criterion is not None and criterion == self.approximated.name

    def with_free_splits(self) -> "Profile":
        """The same profile with the choice of each split free, and whether to make one."""
        return self.but(dict.fromkeys(("criterion", "gap_score", "stopping", "zero_gain"), ANY))

    def contradiction(self) -> str | None:
        """Why these values cannot hold together, if they cannot."""
        return next(self._conflicts(), None)

    def _conflicts(self) -> Iterator[str]:
        equality, training, discrete = self.equality, self.gap_training, self.discrete
        if isinstance(self.threshold, LowerValue) and equality.strict:
            yield f"threshold {self.threshold.name} needs equality low"
        if isinstance(self.threshold, UpperValue) and not (equality.strict or equality.free):
            yield "threshold upper-value needs equality high"
        drops_gaps = isinstance(training, Dropped) or training.free
        if discrete.drops_light and (self.min_leaf_weight.free or not drops_gaps):
            yield f"discrete {discrete.name} needs gap_training dropped, and a leaf limit"
        if self.absent_value.must_list and discrete.grouped:
            yield f"absent_value empty-leaf cannot go with discrete {discrete.name}"
        if isinstance(self.absent_value, EitherGroup) and not (discrete.grouped or discrete.free):
            yield "absent_value either-group cannot go with discrete multiway"
        both_stated = not (self.gap_score.free or training.free)
        if both_stated and self.gap_score.tries_sides != training.learns_side:
            yield "gap_score each-side and gap_training learned-side go together"
        if self.gap_query.asks_surrogates and not (training.has_surrogates or training.free):
            yield f"gap_query {self.gap_query.name} needs surrogates in gap_training"
        if self.leaf_cost.name and not (self.pruning.prunes or self.pruning.free):
            yield 'leaf_cost needs a rule of pruning, such as "pruning": "impurity"'

    def setting(self, axis: str, name: object) -> Setting:
        """The value of this name: one of the run's own, or a built-in one."""
        own = (one for one in self.own if one.axis.name == axis and one.name == name)
        return next(own, None) or AXES[among(axis, "an axis of a profile", AXIS_NAMES)].value(name)

    def but(self, changes: Mapping[str, object]) -> "Profile":
        """This profile with other values, by name, on some axes."""
        values: dict[str, Any] = {axis: self.setting(axis, name) for axis, name in changes.items()}
        return replace(self, **values)

    def differences(self, base: "Profile") -> dict[str, Name]:
        """The axes on which this profile departs from another, with its values' names."""
        return {own.axis.name: own.name for own, other in zip(self, base) if own != other}

    def to_json(self) -> str | dict[str, Name]:
        """The shortest way to declare this profile. A library's is a base only to itself."""
        name = next((name for name, known in PROFILES.items() if known == self), None)
        # Any learner may share a difference or two with a library, and is not named after it.
        if name and (name in ARTICLE_PROFILES or len(self.differences(ARTICLE)) > 2):
            return name
        base = min([*ARTICLE_PROFILES, ANY], key=lambda n: len(self.differences(PROFILES[n])))
        return {"base": base, **self.differences(PROFILES[base])}

    def __str__(self) -> str:
        declared = self.to_json()
        return declared if isinstance(declared, str) else json.dumps(declared)


AXIS_NAMES: Final = tuple(one.name for one in fields(Profile) if one.compare)


def _of_settings(settings: Iterable[Setting]) -> Profile:
    """Each field has its own axis's type, which no annotation of the whole can say."""
    values: dict[str, Any] = {setting.axis.name: setting for setting in settings}
    return Profile(**values)


ARTICLE: Final = _of_settings(next(iter(AXES[name].values.values())) for name in AXIS_NAMES)
ARTICLE_PROFILES: Final = {
    "article": ARTICLE,
    "article-surrogate": ARTICLE.but({"gap_training": "surrogate", "gap_query": "surrogate"}),
    **{f"article-{name}": ARTICLE.but({"prepare": name}) for name in ("delete", "mean", "median")},
}
LAWS_ALONE: Final = ARTICLE.but(
    {name: ANY for name in AXIS_NAMES if ANY in AXES[name].values} | {"epsilon": EpsilonOf.most}
)
PROFILES: Final = {
    **ARTICLE_PROFILES,
    ANY: LAWS_ALONE,
    **{
        path.stem: ARTICLE.but(json.loads(path.read_bytes()))
        for path in sorted((Path(__file__).parent.parent / "profiles").glob("*.json"))
    },
    **{name.replace("article", "reference"): one for name, one in ARTICLE_PROFILES.items()},
    "reference-literal": ARTICLE,
}


def read_profile(declared: object, own: tuple[Setting, ...] = ()) -> Profile:
    """A profile from its name, or from `{"base": NAME, AXIS: VALUE, ...}`."""
    if isinstance(declared, Profile):
        return declared
    changes = dict(declared) if isinstance(declared, Mapping) else {"base": declared}
    base = changes.pop("base", "article")
    if not isinstance(base, str) or base not in PROFILES:
        raise InputError(f"no profile is named {base!r:.40}; choose from {', '.join(PROFILES)}")
    profile = changed(replace(PROFILES[base], own=own), changes)
    for setting in profile:
        if setting.mistake:
            mistake = f"{setting.axis.name} {setting.name} is a mistake, which no profile states"
            raise InputError(f"{mistake}; list it as a known failure")
    return profile


def changed(base: Profile, changes: Mapping[str, object]) -> Profile:
    """A profile with the changes that a user wrote, checked."""
    profile = base.but(changes)
    if contradiction := profile.contradiction():
        raise InputError(f"the profile contradicts itself: {contradiction}")
    return profile
