"""Fitting built-in values to replies, a few axes at a time.

Every decision starts free. Since a free decision excuses itself alone, a value can be put to the
test while the later axes are still open, however many other differences there are.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice, product
from math import ceil
from typing import Final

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
_MOST_FREE_CELLS: Final = 48
_CELLS_PER_ROW: Final = 6
"""So many more for each row that a node needs to be split."""
FAR_FEWER: Final = 3
"""A value still fits if it fails so many times less often than the profile's own. What is left is
taken for a defect."""


class Stages:
    def __init__(self, evidence: Evidence, tables: Sequence[Trial], start: Profile) -> None:
        self.evidence, self.start = evidence, start
        self.likeliest = _with_limits(start, evidence.limits)
        """What each stage tries first."""
        self.tables = sorted(tables, key=lambda trial: trial.request.size)
        open_ = [*(axis for stage in STAGES for axis in stage), *_LOOSE_MEANWHILE]
        self.profile = start.but({axis: getattr(LAWS_ALONE, axis).name for axis in open_})

    def _fails(self, profile: Profile, trial: Trial) -> bool:
        return self.evidence.fails(Behaviour(profile), trial)

    def _failing(self, profile: Profile, tables: Sequence[Trial]) -> Iterator[Trial]:
        """Those that pass as things stand, and would not under this profile."""
        outcomes = zip(tables, self.evidence.outcomes(Behaviour(profile), tables))
        return (t for t, fails in outcomes if fails and not self._fails(self.profile, t))

    def _telling(self) -> list[Trial]:
        profile = self.profile
        if not (
            profile.criterion.free or profile.candidates.anywhere or profile.min_leaf_weight.free
        ):
            return list(self.tables)
        # Without its tree a larger table then takes long to judge, and is mostly excused.
        most = _MOST_FREE_CELLS + _CELLS_PER_ROW * self.likeliest.min_split_weight.least
        return [t for t in self.tables if (t.reply and t.reply.nodes) or t.request.size <= most]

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

    def _best(self, stage: Sequence[str], free: Sequence[str]) -> Profile | None:
        """The first setting that no table contradicts, or else one that far fewer do."""
        tables, settings = self._telling(), list(self._settings(stage, free))
        if not settings:
            return None
        # A table that passes under the start's own profile passes under any that is freer.
        start, first = Behaviour(self.start), settings[0]
        changes = first.differences(self.start)
        unchanged = all(name == ANY for axis, name in changes.items() if axis != "epsilon")
        suspects = [t for t in tables if not unchanged or self.evidence.fails(start, t)]
        if (witness := next(self._failing(first, suspects), None)) is None:
            return first
        tables = [witness, *(trial for trial in tables if trial is not witness)]
        # One table is enough to rule a setting out of the first search, which makes that quick.
        if exact := self._fewest_against(settings, tables, 0):
            return exact
        against = list(self._failing(first, suspects))
        tables = [*against, *(trial for trial in tables if trial not in against)]
        return self._fewest_against(settings, tables, len(against) // FAR_FEWER)

    def _fewest_against(
        self, settings: Sequence[Profile], tables: Sequence[Trial], most: int
    ) -> Profile | None:
        """Of the settings after the first, and if no more than so many tables are against it."""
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
        changes = Explanation("", "", profile.differences(first))
        return self.evidence.shows_intent(changes, Behaviour(first))

    def _keep_start_if_mostly_right(self, stage: Sequence[str]) -> None:
        """Left free for a rare defect's sake, its axes would hide what later stages look at."""
        start, tables = next(self._settings(stage, ()), self.profile), self._telling()
        if FAR_FEWER * len(list(self._failing(start, tables))) < len(tables):
            self.profile = start

    def fit(self) -> Iterator[tuple[str, object]]:
        """Each axis on which a value other than the start's fits, as it is found."""
        for stage in STAGES:
            for free in [(), *_FREED_IN_TURN.get(stage[0], [])]:
                if found := self._best(stage, free):
                    self.profile = found
                    break
            else:
                self._keep_start_if_mostly_right(stage)
            changes = self.profile.differences(self.start)
            yield from ((a, changes[a]) for a in stage if changes.get(a, ANY) != ANY)


def _with_limits(start: Profile, measured: Mapping[str, int]) -> Profile:
    """With the measured limits, but for those that it leaves free or that come to the same."""

    def differs(axis: str) -> bool:
        own = getattr(start, axis)
        return not (own.free or (isinstance(own, Amount) and ceil(own.name) == measured[axis]))

    return start.but({axis: measured[axis] for axis in filter(differs, measured)})


def unfitted_axes(fitted: Profile) -> set[str]:
    """Those of the stages that no built-in values fit."""
    stages = (stage for stage in STAGES if any(getattr(fitted, axis).free for axis in stage))
    return {axis for stage in stages for axis in stage}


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
        **dict.fromkeys(_PARTS_OF_RATIO[:2], not profile.criterion.ratio),
        **dict.fromkeys(
            _PARTS_OF_RATIO[2:], not profile.criterion.ratio or profile.criterion.filtered
        ),
    }
    return any(map(idle.get, changed))
