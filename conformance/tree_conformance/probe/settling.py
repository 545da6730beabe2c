"""Holding a fitted profile against a run, and taking in what the run shows to be a habit."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, Final

from ..checks.check import Check, Search
from ..checks.generated import Generated
from ..diagnose.sorting import Cause
from ..dialects.profile import Profile
from ..dialects.settings import ANY, AXES
from ..protocol.request import Request
from ..running import run
from .answered import Answered
from .asking import DRAWING, Asker
from .tables import of_neighbours, without_gain

_ROUNDS: Final = 3
_A_HABIT: Final = 3
"""So many tables must fail alike for a decision to be set free. Fewer are taken for a defect."""
_CLOSER_LOOK: Final = 3
_SHORTCUTS: Final = {
    "dozens-of-rows": "candidates",
    "discrete": "discrete",
    "many-classes": "discrete",
}
"""Past some number of rows, values or classes, learners try fewer splits on purpose."""


def _amendments(cause: Cause, profile: Profile) -> Iterator[Profile]:
    """The values that reproduce a cause, then the freedom that excuses it."""
    changes = cause.explanation.changes if cause.explanation else {}
    if cause.kind == "dialect":
        yield profile.but(changes)
    axes = list(changes) if cause.kind in ("dialect", "unexplained") else cause.freed
    sizes = [_SHORTCUTS.get(trigger.trait or "") for trigger in cause.triggers]
    if cause.kind == "lawless" or (None in sizes and axes != ["threshold"]):
        return
    if axes == ["zero_weight"]:
        yield profile.but({"zero_weight": "undefined"})
    # A depth limit would have shown on most tables, so a leaf deep down has another reason.
    axes = [*filter(None, sizes)] or ["stopping" if a == "max_depth" else a for a in axes]
    yield profile.but({axis: ANY for axis in axes if ANY in AXES[axis].values})


def _recurs(asker: Asker, cause: Cause, profile: Profile, other: Profile, seed: int) -> bool:
    """On ordinary tables. A kind of table that showed it only once or twice is drawn again."""
    checks = [check for check in DRAWING if check in cause.by_check]
    more = (
        one for c in checks for one in asker.of_check(c, profile, Search(seed + 1, _CLOSER_LOOK))
    )
    known = asker.tables
    axis = next(iter(other.differences(profile)))
    drawn = (o for o in chain(known, (o for o in more if o not in known)) if o.speaks_to(axis))
    cleared = (one for one in drawn if one.fails(profile) and not one.fails(other))
    return len(list(islice(cleared, _A_HABIT))) == _A_HABIT


def _amended(asker: Asker, cause: Cause, profile: Profile, seed: int) -> Profile:
    for other in _amendments(cause, profile):
        if other == profile or other.contradiction():
            continue
        if ANY in other.differences(profile).values():
            return other if _recurs(asker, cause, profile, other, seed) else profile
        if not any(one.fails(other) for one in asker.tables if not one.fails(profile)):
            return other
    return profile


def _showing(asker: Asker, profile: Profile, seed: int) -> list[Check]:
    """The checks that a profile fails, and one more for the other tables that it fails on."""
    checks: list[Check] = []
    shown: set[Answered] = set()
    for check in DRAWING:
        shown.update(tables := asker.of_check(check, profile, Search(seed)))
        checks += [check] * any(one.departs_from(profile) for one in tables)
    asker.of_cases(profile)
    rest = [o.request for o in asker.tables if o not in shown and o.departs_from(profile)]
    others = Generated("generated/others", ("P1",), "", len(rest), lambda rng, scope, n: rest[n])
    return checks + [others] * bool(rest)


def settled(asker: Asker, profile: Profile, seed: int) -> Profile:
    """The profile, once a run under it shows no more than defects."""
    for _ in range(_ROUNDS):
        before, checks = profile, _showing(asker, profile, seed)
        report = run(asker.under(profile), checks, Search(seed), keep_open=True)
        if report.interrupted:
            raise KeyboardInterrupt
        for cause in sorted(report.causes, key=lambda cause: cause.number):
            profile = _amended(asker, cause, profile, seed)
        if profile == before:
            break
    return profile


def _is_sporadic(
    asker: Asker, kinds: list[list[Request]], does: Callable[[Answered], bool]
) -> bool:
    """A learner that means to do something does it on most tables of some kind."""
    answered = [*filter(None, map(asker.answered, kinds))]
    return bool(answered) and all(2 * sum(map(does, kind)) <= len(kind) for kind in answered)


def by_rounding(asker: Asker, profile: Profile) -> dict[str, Any]:
    """The strict value of each axis whose lenient one is needed only as rounding falls."""
    scope, strict = asker.scope(profile), profile.but({"zero_gain": "stop"})
    found: dict[str, Any] = {}
    splits = profile.zero_gain.splits and not profile.criterion.free
    if splits and _is_sporadic(asker, without_gain(scope), lambda one: one.fails(strict)):
        found["zero_gain"] = "stop"
    joins = profile.least_gap.adjacent
    if joins and _is_sporadic(asker, [of_neighbours(scope)], lambda o: len({*o.reply.labels}) < 2):
        found["least_gap"] = 0
    return found
