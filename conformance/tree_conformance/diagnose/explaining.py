"""Finding what explains a shrunk failure: a value on an axis, a misreading, or one free decision.

An explanation must reproduce the reply. It is chosen on tables that every run sends alike, so that
rerunning one check gives the same one.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Any, Final

from ..checks.session import Session, Trial
from ..dialects.profile import Profile
from ..dialects.settings import ANY, AXES, Setting
from ..generate.tables import Shape, table, using
from .behaviour import Behaviour, Explanation
from .misreadings import MISREADINGS

_EVIDENCE: Final = (
    (40, Shape((3, 9), (1, 3), (2, 3), never=using("missing", "discrete", "weights"))),
    (50, Shape((4, 10), (1, 3), (2, 3), always=using("missing"))),
    (50, Shape((4, 12), (1, 3), (2, 3))),
)
_SMALL_ENOUGH: Final = 12_000
_BLIND_TO_GAPS: Final = {"collapse", "max_depth"}
"""These would show without a gap, so they do not explain a shrunk table that needs one."""
_COST_OF_UPSET: Final = 15
_ENOUGH: Final = 0.5
_TOGETHER: Final[list[Mapping[str, Any]]] = [
    *(
        {"gap_training": way, "gap_query": way}
        for way in ("heaviest", "surrogate", "first-child", "last-child")
    ),
    {"gap_training": "learned-side", "gap_score": "each-side", "gap_query": "stored-side"},
    {"gap_training": "fractional", "gap_query": "multi-path"},
    {"gap_training": "dropped", "gap_query": "stop"},
    *({"gap_training": way, "gap_query": "known-shares"} for way in ("heaviest", "copied")),
    {"gap_training": "evenly", "gap_query": "evenly"},
    {"threshold": "upper-value", "equality": "high"},
    {"discrete": "two-groups", "absent_value": "either-group"},
    {"discrete": "one-against-rest", "absent_value": "either-group"},
    {"criterion": "gain-ratio", "ratio_picks": "split"},
    {"limit_counts": "rows", "min_leaf_weight": 0},
    *({"fill_value": number, "prepare": "constant"} for number in (-1, -999, -9999)),
]
_FREEDOMS: Final[tuple[tuple[str, ...], ...]] = (
    *zip(("absent_value", "unseen_gap", "gap_query", "equality", "threshold", "leaf")),
    *zip(("zero_weight", "max_depth", "zero_gain", "stopping", "min_leaf_weight")),
    *zip(("gap_training", "gap_score", "discrete", "criterion")),
    ("criterion", "stopping"),
    ("gap_score", "gap_training", "gap_query"),
)
"""Axes to set free, from those that excuse least to those that excuse most."""


def clause_of(setting: Setting, profile: Profile) -> str:
    """The clause of a profile's own method that a value departs from. A tolerance has none."""
    if setting.axis.name in ("epsilon", "sums", "least_gap"):
        return ""
    own: Setting = getattr(profile, setting.axis.name)
    if setting.axis.name == "prepare" and profile.prepare.method:
        return own.clauses[0]
    if setting.axis.name in ("gap_training", "gap_query") and profile.gap_training.has_surrogates:
        return "S1" if setting.name == "heaviest" else "S5"
    return setting.axis.clause if setting.clauses[0][0] == "S" else setting.clauses[0]


def by_values(changes: Mapping[str, Any], profile: Profile) -> Explanation:
    settings = [AXES[axis].value(name) for axis, name in changes.items()]
    return Explanation(clause_of(settings[0], profile), settings[0].says, changes)


def _candidates(behaviour: Behaviour, taken: set[str]) -> Iterator[Explanation]:
    """Simplest first. An axis is explained once."""
    profile = behaviour.profile
    yield from (
        Explanation(m.clause, m.says, {}, m) for m in MISREADINGS if m not in behaviour.misreadings
    )
    values = ((axis, v) for axis in AXES for v in AXES[axis].values.values() if not v.free)
    single = [
        {axis: value.name} for axis, value in sorted(values, key=lambda pair: pair[1].lenient)
    ]
    for changes in [*single, *_TOGETHER]:
        other = profile.but(changes)
        frees = other.candidates.anywhere and not profile.candidates.anywhere
        if other != profile and not (other.contradiction() or taken & changes.keys() or frees):
            yield by_values(changes, profile)


@lru_cache(maxsize=2**12)
def fails(behaviour: Behaviour, trial: Trial) -> bool:
    """Whether a trial still fails under an account. One that it could not send does not."""
    if trial.reply is None:
        return True
    judgement = behaviour.judge(trial.request, trial.reply)
    return (
        bool(judgement.findings)
        if judgement
        else bool(behaviour.misreadings) and behaviour.profile.zero_weight.sent
    )


def _worth(behaviour: Behaviour, failing: Sequence[Trial], passing: Sequence[Trial]) -> int:
    """The failures cleared, less many for each pass upset: two faults seldom cancel out."""
    cost = 0
    for trial in passing:
        if (cost := cost + _COST_OF_UPSET * fails(behaviour, trial)) > len(failing):
            return -1
    return _cleared(behaviour, failing) - cost


def _cleared(behaviour: Behaviour, failing: Sequence[Trial]) -> int:
    return sum(not fails(behaviour, trial) for trial in failing)


def _freeing(behaviour: Behaviour, axes: Iterable[str]) -> Behaviour:
    return Behaviour(behaviour.profile.but(dict.fromkeys(axes, ANY)), behaviour.misreadings)


def _falls_short(behaviour: Behaviour, one: Explanation, failing: Sequence[Trial]) -> bool:
    """Whether a value fits by chance: it leaves many failures that are its own axis's."""
    axes = [axis for axis in one.changes if ANY in AXES[axis].values and axis != "prepare"]
    if not axes or (free := _freeing(behaviour, axes)).profile.contradiction():
        return False
    return _cleared(behaviour.given([one]), failing) < _ENOUGH * _cleared(free, failing)


@lru_cache(maxsize=1)
def _evidence(session: Session) -> list[Trial]:
    rng, scope = Random("evidence"), session.scope
    drawn = [table(rng, scope, shape) for count, shape in _EVIDENCE for _ in range(count)]
    return [session.trial(request) for request in drawn if not scope.obstacle(request)]


class Explainer:
    def __init__(self, session: Session) -> None:
        self.session = session

    def _reproduces(
        self, behaviour: Behaviour, one: Explanation, trial: Trial, excused: int
    ) -> bool:
        """Outright: nothing more is excused than before."""
        if trial.reply is None or (
            one.misreading and one.misreading.misread(trial.request) == trial.request
        ):
            return False
        judgement = behaviour.given([one]).judge(trial.request, trial.reply)
        return bool(judgement and judgement.passed and judgement.coverage.free.total() <= excused)

    def by_rule(
        self, behaviour: Behaviour, taken: set[str], trial: Trial, akin: Sequence[Trial]
    ) -> Explanation | None:
        """The rule that reproduces a reply, clears most other failures and upsets next to none."""
        assert trial.reply is not None
        before = behaviour.judge(trial.request, trial.reply)
        excused = before.coverage.free.total() if before else 0
        failing, passing = self._parted(behaviour, akin)
        needs_gap = any(None in row for row in trial.request.rows) and not trial.request.rows[30:]
        best, most, small = None, -1, trial.request.size <= _SMALL_ENOUGH
        for one in _candidates(behaviour, taken):
            if needs_gap and one.changes.keys() & _BLIND_TO_GAPS:
                continue
            if small and not self._reproduces(behaviour, one, trial, excused):
                continue
            # On a large table only what clears some small ones is worth the time.
            if not (small or _cleared(behaviour.given([one]), failing[:8])):
                continue
            worth = _worth(behaviour.given([one]), failing, passing)
            if worth <= most or _falls_short(behaviour, one, failing):
                continue
            if small or self._reproduces(behaviour, one, trial, excused):
                best, most = one, worth
        return best

    def _parted(
        self, behaviour: Behaviour, akin: Sequence[Trial]
    ) -> tuple[list[Trial], list[Trial]]:
        every = [*_evidence(self.session), *akin]
        usable = [t for t in every if t.answers and t.verdict in ("pass", "fail")]
        failing = [t for t in usable if fails(behaviour, t)]
        return failing, [t for t in usable if t not in failing]

    def by_freedom(self, behaviour: Behaviour, trial: Trial, akin: Sequence[Trial]) -> list[str]:
        """The least freedom that clears a reply, and most of the failures that any freedom does."""
        failing, cleared = self._parted(behaviour, akin)[0], {}
        for axes in _FREEDOMS:
            # With free leaves and no tree next to nothing is judged, so a lone leaf must show it.
            if axes == ("leaf",) and len(set(trial.request.rows)) > 1 and not trial.finding.located:
                continue
            other = _freeing(behaviour, axes)
            if other != behaviour and not other.profile.contradiction() and not fails(other, trial):
                cleared[axes] = _cleared(other, failing)
        enough = 0.75 * max(cleared.values(), default=0)
        least = next((list(axes) for axes in cleared if cleared[axes] >= enough), [])
        # Freeing `prepare` excuses every table with a gap, so it is the last resort.
        fills = behaviour.profile.prepare.method or not least
        return (
            ["prepare"] if fills and not fails(_freeing(behaviour, ["prepare"]), trial) else least
        )
