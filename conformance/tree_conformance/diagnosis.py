"""Naming the mistake: one change to the rules under which all of a learner's answers are right."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Final

from .dialects.axes import AXES
from .dialects.problem import out_of_scope
from .dialects.profile import Profile
from .judge import judge
from .request import Cells, Request
from .session import Trial

_PASSES_COMPARED: Final = 400


@dataclass(frozen=True)
class Mistake:
    """A learner acts as if its profile were another, or as if it had been sent another request."""

    clause: str
    as_if: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    misread: Callable[[Request], Request] = lambda request: request


def _depth_off_by(levels: int) -> Callable[[Request], Request]:
    def misread(request: Request) -> Request:
        depth = request.options.get("max_depth")
        return request.with_options(max_depth=None if depth is None else max(depth + levels, 0))

    return misread


def _strict_limit(request: Request) -> Request:
    unit = min(1, sum(request.row_weights) / sum(map(bool, request.row_weights)))
    limit = request.options.get("min_leaf_weight", unit)
    return request.with_options(min_leaf_weight=limit * (1 + 2**-36))


def _weights_as_flags(request: Request) -> Request:
    return replace(request, weights=tuple(int(weight > 0) for weight in request.row_weights))


def _gaps_as_zero(request: Request) -> Request:
    def zeroed(row: Cells) -> Cells:
        return tuple(
            0 if v is None and a.continuous else v for v, a in zip(row, request.attributes)
        )

    rows, queries = tuple(map(zeroed, request.rows)), tuple(map(zeroed, request.queries))
    return replace(request, rows=rows, queries=queries)


_MISREADINGS: Final = (
    Mistake("D1", "weights were ignored", misread=lambda r: replace(r, weights=None)),
    Mistake("D1", "every weight above zero were 1", misread=_weights_as_flags),
    Mistake("M1", "a gap were the number 0", misread=_gaps_as_zero),
    Mistake("C5", "entropy were Gini", misread=lambda r: r.with_options(criterion="gini")),
    Mistake("C4", "Gini were entropy", misread=lambda r: r.with_options(criterion="entropy")),
    Mistake("D5", "max_depth were ignored", misread=lambda r: r.with_options(max_depth=None)),
    Mistake("D5", "max_depth were one more", misread=_depth_off_by(1)),
    Mistake("D5", "max_depth were one less", misread=_depth_off_by(-1)),
    Mistake("D6", "a branch had to exceed the limit, not just reach it", misread=_strict_limit),
    Mistake(
        "D6", "min_leaf_weight were ignored", misread=lambda r: r.with_options(min_leaf_weight=None)
    ),
)

_TOGETHER: Final[list[dict[str, object]]] = [
    {"gap_training": "heaviest", "gap_query": "heaviest"},
    {"gap_training": "learned-side", "gap_score": "each-side", "gap_query": "stored-side"},
    {"gap_training": "surrogate", "gap_query": "surrogate"},
    {"gap_training": "fractional", "gap_query": "multi-path"},
]


def mistakes(profile: Profile) -> Iterator[Mistake]:
    """The known mistakes, simplest first."""
    single = [{axis.name: value} for axis in AXES.values() for value in axis.values]
    for changes in single + _TOGETHER:
        other = profile.but(changes)
        if other != profile and not other.contradiction():
            name, value = next(iter(changes.items()))
            yield Mistake(clause_of(name, profile), AXES[name].values[value], changes)
    yield from _MISREADINGS


def clause_of(axis: str, profile: Profile) -> str:
    """The clause of a profile's own method that an axis departs from."""
    own = {"delete": "M2", "mean": "M4", "median": "M5"} if axis == "prepare" else {}
    if axis in ("gap_training", "gap_query") and profile.method == "surrogate":
        return "S5"
    return own.get(profile.prepare, AXES[axis].clause)


def _explains(mistake: Mistake, trial: Trial, profile: Profile, outright: bool) -> bool:
    request, other = mistake.misread(trial.request), profile.but(mistake.changes)
    if trial.reply is None or out_of_scope(request, other):
        return not outright
    judgement = judge(request, trial.reply, other, thorough=False)
    return judgement.passed if outright else not judgement.findings


def diagnose(profile: Profile, shrunk: Sequence[Trial], seen: Sequence[Trial]) -> Mistake | None:
    """The mistake that clears the shrunk failures, and is at odds with nothing else seen."""
    if not shrunk or any(_explains(Mistake("", ""), trial, profile, False) for trial in shrunk):
        return None
    passed = [trial for trial in seen if trial.verdict == "pass"]
    others = [trial for trial in seen if trial.verdict == "fail" and trial not in shrunk]
    others += passed[:: 1 + len(passed) // _PASSES_COMPARED]
    for mistake in mistakes(profile):
        if all(_explains(mistake, trial, profile, outright=True) for trial in shrunk) and all(
            _explains(mistake, trial, profile, outright=False) for trial in others
        ):
            return mistake
    return None
