"""Fitting built-in values to replies, a few axes at a time.

The profiles are far too many to try, and one wrong value makes nearly every table fail. So every
decision starts free, and they are pinned down in stages. Since a free decision excuses itself
alone, a stage's values can be put to the test while the later ones are still open, however many
other differences there are.

A table *contradicts* a setting of a stage if it passes while that stage is still free, and fails
under the setting. Settings are tried from the fewest changes to the most, and the first that no
table contradicts is taken. If there is none, part of the stage is left free, and the rest is tried
again: no value is found for that part.

A setting that only a few tables contradict is a *near miss*. It may be the learner's rule with a
bug in it, or a bug that happens to resemble the rule, and tables cannot tell which. It is never
adopted. The later stages do work under it, since they would see little beside a free decision.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice, product
from math import ceil
from typing import Final, NamedTuple

from ..checks.trial import Trial
from ..dialects.profile import LAWS_ALONE, Profile
from ..dialects.settings import ANY, Amount
from .behaviour import Behaviour, Explanation
from .evidence import Evidence
from .explanations import checkable_values

_PARTS_OF_RATIO: Final = (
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
    ("criterion", *_PARTS_OF_RATIO),
    ("limit_counts", "min_leaf_weight", "min_split_weight"),
    ("stopping", "max_depth", "collapse", "max_leaves"),
    ("discrete", "absent_value"),
    ("gap_training", "gap_score", "prepare", "fill_value"),
    ("gap_query", "unseen_gap"),
)
"""An axis that is in none is found from a shrunk table, or from its witnesses."""
_LOOSE_MEANWHILE: Final = ("precision", "sums", "epsilon", "zero_weight")
"""These are at their most lenient during the stages. Their witnesses settle them afterwards."""
_FREED_IN_TURN: Final[dict[str, list[tuple[str, ...]]]] = {
    "threshold": [("equality",), ("threshold",), ("threshold", "equality"), ("candidates",)],
    "criterion": [("criterion",)],
    "limit_counts": [("min_leaf_weight",)],
    "stopping": [("stopping",)],
    "discrete": [("absent_value",), ("discrete",)],
    "gap_training": [("gap_score",), ("gap_training",), ("gap_score", "gap_training")],
    "gap_query": [("unseen_gap",)],
}
"""By a stage's first axis, what to leave free if no values fit, the least first."""
_MOST_CHANGES: Final = 3
"""Within one stage. No bundled library needs more, and each further one multiplies the settings."""
_MOST_FREE_CELLS: Final = 48
"""A larger table, with a free choice and no tree, is slow to judge and mostly excused."""
_CELLS_PER_ROW: Final = 6
"""That limit grows for each row that a split needs: by a row and a query of the widest small
table, which has three columns.
"""
_FAR_FEWER: Final = 3
"""A near miss fails so many times less often than the run's own value.

Chance seldom does as well.
"""


class NearMiss(NamedTuple):
    """Values that fit many tables, for a person to adopt or not."""

    changes: Mapping[str, object]
    cleared: int
    """How many tables fail without them, and pass with them."""
    against: list[Trial]
    """The tables that contradict them."""


class Stages:
    def __init__(self, evidence: Evidence, tables: Sequence[Trial], start: Profile) -> None:
        self.evidence, self.start = evidence, start
        self.likeliest = _with_limits(start, evidence.limits)
        """What each stage tries first."""
        self.tables = sorted(tables, key=lambda trial: trial.request.size)
        open_ = [*(axis for stage in STAGES for axis in stage), *_LOOSE_MEANWHILE]
        self.profile = start.but({axis: getattr(LAWS_ALONE, axis).name for axis in open_})
        """How things stand: the stages so far as they were fitted, and the rest free."""
        self.found: dict[str, object] = {}
        """By axis, the values that differ from the start's, and that no table contradicts."""
        self.near_misses: list[NearMiss] = []
        self.unfitted: list[str] = []
        """The axes for which no value was found, in the order of the stages."""

    def _fails(self, profile: Profile, trial: Trial) -> bool:
        return self.evidence.fails(Behaviour(profile), trial)

    def _failing(self, profile: Profile, tables: Sequence[Trial]) -> Iterator[Trial]:
        """The tables that contradict a profile: they pass as things stand, and fail under it."""
        outcomes = zip(tables, self.evidence.outcomes(Behaviour(profile), tables))
        moved = (t for t, fails in outcomes if fails and not self._fails(self.profile, t))
        # A wide `epsilon` also asks for more: a branch just short of the limit has to count.
        plain = profile.but({"epsilon": self.start.epsilon.name})
        return (trial for trial in moved if self._fails(plain, trial))

    def _telling(self) -> list[Trial]:
        """The tables that are worth judging as things stand."""
        profile = self.profile
        if not (
            profile.criterion.free or profile.candidates.anywhere or profile.min_leaf_weight.free
        ):
            return list(self.tables)
        most = _MOST_FREE_CELLS + _CELLS_PER_ROW * self.likeliest.min_split_weight.number
        return [t for t in self.tables if (t.answers and t.answers.nodes) or t.request.size <= most]

    def _settings(self, stage: Sequence[str], free: Sequence[str]) -> Iterator[Profile]:
        """The ways to set a stage with these axes free, from the fewest changes to the most."""
        own = {axis: ANY if axis in free else getattr(self.likeliest, axis).name for axis in stage}
        base, axes = self.profile.but(own), [axis for axis in stage if own[axis] != ANY]
        others = {
            axis: [
                v.name
                for v in checkable_values(axis, self.start, self.evidence, self.tables)
                if not v.mistake and v.name != own[axis]
            ]
            for axis in axes
        }
        for count in range(_MOST_CHANGES + 1):
            for changed in combinations(axes, count):
                for values in product(*map(others.__getitem__, changed)):
                    profile = base.but(dict(zip(changed, values)))
                    if not (profile.contradiction() or _says_nothing(profile, changed)):
                        yield profile

    def _suspects(self, first: Profile) -> list[Trial]:
        """The tables that may contradict a stage's first setting.

        One that passes under the run's own profile passes under any that is only freer. A wider
        `epsilon` is freer too, though it is a number and never `any`.
        """
        start, changes = Behaviour(self.start), first.differences(self.start)
        unchanged = all(name == ANY for axis, name in changes.items() if axis != "epsilon")
        return [t for t in self._telling() if not unchanged or self.evidence.fails(start, t)]

    def _exact(self, stage: Sequence[str], free: Sequence[str]) -> Profile | None:
        """The first setting, with these axes free, that no table contradicts."""
        if not (settings := list(self._settings(stage, free))):
            return None
        if (witness := next(self._failing(settings[0], self._suspects(settings[0])), None)) is None:
            return settings[0]
        # One table is enough to rule a setting out, and this one is the likeliest to.
        return self._fewest_against(settings, [*dict.fromkeys([witness, *self._telling()])], 0)

    def _near(self, stage: Sequence[str]) -> Profile | None:
        """The setting that the fewest tables contradict, if they are few."""
        first = self.profile.but({axis: getattr(self.start, axis).name for axis in stage})
        settings, tables = list(dict.fromkeys([first, *self._settings(stage, ())])), self._telling()
        failing = list(self._failing(first, self._suspects(first)))
        tables = [*dict.fromkeys([*failing, *tables])]
        if not (near := self._fewest_against(settings, tables, len(failing) // _FAR_FEWER)):
            return None
        against = list(self._failing(near, tables))
        changes = self._changes(near, stage)
        self.near_misses.append(NearMiss(changes, len({*failing} - {*against}), against))
        return near

    def _fewest_against(
        self, settings: Sequence[Profile], tables: Sequence[Trial], most: int
    ) -> Profile | None:
        """The least contradicted setting after the first, if `most` tables or fewer object."""
        best = None
        for profile in settings[1:]:
            against = list(islice(self._failing(profile, tables), most + 1))
            if len(against) <= most and self._is_meant(profile, settings[0]):
                best, most = profile, len(against) - 1
            if most < 0:
                break
            # What spoke against one setting is likely to speak against the next.
            tables = [*against, *(trial for trial in tables if trial not in against)]
        return best

    def _is_meant(self, profile: Profile, first: Profile) -> bool:
        """Whether the learner makes use of any lenient value by which two settings differ."""
        changes = Explanation(None, "", profile.differences(first))
        return self.evidence.shows_intent(changes, Behaviour(first))

    def _changes(self, profile: Profile, stage: Sequence[str]) -> dict[str, object]:
        changes = profile.differences(self.start)
        return {axis: changes[axis] for axis in stage if changes.get(axis, ANY) != ANY}

    def _fit_stage(self, stage: Sequence[str]) -> None:
        ways = (
            (free, self._exact(stage, free)) for free in [(), *_FREED_IN_TURN.get(stage[0], [])]
        )
        free, exact = next(((free, exact) for free, exact in ways if exact), (stage, None))
        self.unfitted += free
        self.profile = (self._near(stage) if free else None) or exact or self.profile
        # The exact values count only if a near miss for the freed axes did not overrule them.
        if exact and not exact.differences(self.profile).keys() - {*free}:
            self.found |= self._changes(exact, stage)

    def fit(self) -> None:
        """Whenever it is stopped, `found` holds what was found by then."""
        for stage in STAGES:
            self._fit_stage(stage)


def _with_limits(start: Profile, measured: Mapping[str, int]) -> Profile:
    """A profile with the measured limits, but for those that are free or come to the same."""

    def differs(axis: str) -> bool:
        own = getattr(start, axis)
        return not (own.free or (isinstance(own, Amount) and ceil(own.name) == measured[axis]))

    return start.but({axis: measured[axis] for axis in filter(differs, measured)})


def _says_nothing(profile: Profile, changed: Sequence[str]) -> bool:
    """Whether a changed value cannot show beside the others, so that it would fit anything."""
    no_rule = profile.criterion.free or profile.candidates.anywhere
    idle = {
        "fill_value": profile.prepare.name != "constant",
        "gap_score": not profile.prepare.keeps_gaps or profile.prepare.free,
        "gap_training": not profile.prepare.keeps_gaps or profile.prepare.free,
        "gap_query": profile.prepare.free
        or (profile.gap_query.follows_training and profile.gap_training.free),
        "collapse": no_rule or profile.stopping.free,
        "max_depth": profile.stopping.free,
        # These are parts of a gain ratio. A filtered criterion has the last three built in.
        **dict.fromkeys(_PARTS_OF_RATIO[:2], not profile.criterion.ratio),
        **dict.fromkeys(
            _PARTS_OF_RATIO[2:], not profile.criterion.ratio or profile.criterion.filtered
        ),
    }
    return any(map(idle.get, changed))
