"""What may explain a failure: a misreading of the request, or values on some axes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from ..checks.trial import Trial
from ..clauses import Clause
from ..dialects.profile import AXIS_NAMES, Profile
from ..dialects.settings import AXES, Setting
from .behaviour import Explanation
from .evidence import Evidence
from .misreadings import MISREADINGS
from .witnesses import ARITHMETIC, WITNESSES

Changes = Mapping[str, object]

_UNCHECKABLE: Final = {
    ("candidates", "random"),
    ("zero_weight", "undefined"),
    ("approximated", "absolute_error"),
}
"""These excuse as `any` does, so only a person may state them."""
_COSTS: Final = ("pruning", "leaf_cost", "confidence")
"""These are the maintainer's to declare: some cost fits any one leaf."""
_INSEPARABLE: Final = ("gap_training", "gap_score")
_TOGETHER: Final[list[Changes]] = [
    {"gap_training": "evenly", "gap_query": "evenly"},
    {"gap_training": "copied", "gap_query": "known-shares"},
]
"""Mistakes that seldom show apart."""


def _clause_of(setting: Setting, profile: Profile) -> Clause:
    """The clause of a profile's own method that a value departs from."""
    axis = setting.axis.name
    if axis in ARITHMETIC:
        return "D12"
    if axis == "prepare" and profile.prepare.method:
        return profile.prepare.clauses[0]
    if axis in ("gap_training", "gap_query") and profile.gap_training.has_surrogates:
        return "S1" if setting.name == "heaviest" else "S5"
    return setting.axis.clause if setting.clauses[0][0] == "S" else setting.clauses[0]


def by_values(changes: Changes, profile: Profile) -> Explanation:
    first = profile.setting(*next(iter(changes.items())))
    return Explanation(_clause_of(first, profile), first.says, changes)


def apart(changes: Changes, profile: Profile) -> list[Explanation]:
    """An explanation for each axis, but for two whose values hold only together."""
    joined = {axis: changes[axis] for axis in _INSEPARABLE if axis in changes}
    if len(joined) < 2 or not profile.but(changes).gap_training.learns_side:
        joined = {}
    others = [{axis: name} for axis, name in changes.items() if axis not in joined]
    return [by_values(part, profile) for part in (joined, *others) if part]


def _depths(evidence: Evidence, tables: Sequence[Trial]) -> Sequence[int]:
    """The depth at which the learner's trees were seen to end, or else what its answers show."""
    unlimited = (t.answers for t in tables if "max_depth" not in t.request.options)
    depths = [reply.depth for reply in unlimited if reply and reply.nodes]
    return [max(depths)] if depths else evidence.depths


def checkable_values(
    axis: str, profile: Profile, evidence: Evidence, tables: Sequence[Trial]
) -> list[Setting]:
    """An axis's values that a table can put to the test. Those that only allow more come last."""
    values = [*(v for v in profile.own if v.axis.name == axis), *AXES[axis].values.values()]
    if axis == "max_depth":
        values += [profile.setting(axis, depth) for depth in _depths(evidence, tables) if depth]
    kept = (v for v in dict.fromkeys(values) if not (v.free or (axis, v.name) in _UNCHECKABLE))
    return sorted(kept, key=lambda value: value.lenient)


def rules(
    profile: Profile, evidence: Evidence, tables: Sequence[Trial], odd_numbers: bool
) -> Iterator[Explanation]:
    """Each one change that could reproduce a reply, the simplest first.

    A fault that needs odd numbers is one of arithmetic, whatever other value happens to fit it.
    """
    yield from (Explanation(one.clause, one.says, {}, one) for one in MISREADINGS)
    for axis in (axis for axis in AXIS_NAMES if axis not in (*ARITHMETIC, *_COSTS)):
        for value in checkable_values(axis, profile, evidence, tables):
            if value.mistake or not ((axis, value.name) in WITNESSES or odd_numbers):
                yield by_values({axis: value.name}, profile)
    yield from (by_values(changes, profile) for changes in _TOGETHER)
