"""Finding a learner's dialect from its replies alone.

The learner answers a few hundred tables once. Then, one group of related axes at a time, every
combination of values is judged on the tables that can tell them apart, and the one with the fewest
faults is kept. Counting faults, rather than demanding none, lets a learner with a bug be probed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Final

from reference_tree.wording import plural
from reference_tree.working.text import columns

from .dialects.axes import AXES
from .dialects.problem import out_of_scope
from .dialects.profile import Profile
from .errors import AdapterError, CannotRun
from .judge import judge
from .probe_tables import probe_tables
from .reply import Reply
from .request import Request
from .targets import Target
from .traits import request_traits

_ROUNDS: Final = 3

Traits = frozenset[str]


def _complete(traits: Traits) -> bool:
    return not traits & {"gaps", "query-with-gap", "zero-weight"}


def _plain(traits: Traits) -> bool:
    return _complete(traits) and "discrete" not in traits


_GROUPS: Final[dict[tuple[str, ...], Callable[[Traits], bool]]] = {
    ("threshold", "equality"): _plain,
    ("criterion", "collapse", "min_leaf_weight"): _plain,
    ("zero_gain",): _plain,
    ("precision", "least_gap"): _plain,
    ("epsilon",): _plain,
    ("max_depth",): _plain,
    ("discrete", "absent_value"): lambda traits: _complete(traits) and "discrete" in traits,
    ("prepare", "gap_score", "gap_training", "gap_query"): lambda traits: (
        not _complete(traits) and not traits & {"discrete", "zero-weight"}
    ),
    ("limit_counts", "min_leaf_weight"): lambda traits: "zero-weight" not in traits,
    ("zero_weight",): lambda traits: "zero-weight" in traits,
}
"""Axes that are searched together, and the tables that they are judged on."""


@dataclass(frozen=True)
class Evidence:
    """How the other values of an axis fare, with the rest of the profile as found."""

    extra_faults: dict[object, int]
    tables: int

    def alike(self, axis: str) -> list[object]:
        """The other values that fit just as well, leaving out one that merely allows more."""
        return [
            v for v, extra in self.extra_faults.items() if extra <= 0 and v != AXES[axis].lenient
        ]


@dataclass(frozen=True)
class Dialect:
    """What `probe` found."""

    profile: Profile
    evidence: dict[str, Evidence]
    tables: int
    unexplained: int

    def _row(self, axis: str) -> list[str]:
        evidence, value = self.evidence[axis], getattr(self.profile, axis)
        if not evidence.tables:
            return [axis, "unknown", "the target takes no table that would tell"]
        if alike := evidence.alike(axis):
            return [axis, "unknown", f"{', '.join(map(str, [value, *alike]))} fit alike"]
        rivals = [f"{v} +{extra}" for v, extra in evidence.extra_faults.items() if extra > 0]
        faults = ", ".join(rivals) or "none, and no looser value is needed"
        return [axis, str(value), f"more faults on {evidence.tables} tables: {faults}"]

    def lines(self) -> list[str]:
        rows = [["axis", "value", "evidence"], *map(self._row, AXES)]
        fit = f"{self.tables - self.unexplained} of {plural(self.tables, 'table')} fit this profile"
        rest = "; `run --profile` shows why the rest do not" * bool(self.unexplained)
        return [*(line[2:] for line in columns(rows)), "", f"{fit}{rest}:", str(self.profile)]


class _Fitter:
    def __init__(self, answered: list[tuple[Request, Reply]]) -> None:
        self.answered, self.traits = answered, [request_traits(request) for request, _ in answered]
        self._faults: dict[tuple[Profile, int], int] = {}

    def tables(self, group: tuple[str, ...]) -> list[int]:
        return [i for i, traits in enumerate(self.traits) if _GROUPS[group](traits)]

    def faults(self, profile: Profile, table: int) -> int:
        """The kinds of fault in one reply. Answering what the profile cannot answer is one."""
        if (profile, table) not in self._faults:
            request, reply = self.answered[table]
            if out_of_scope(request, profile):
                count = int(
                    profile.zero_weight == "absent" or "zero-weight" not in self.traits[table]
                )
            else:
                count = len({finding.fault for finding in judge(request, reply, profile).findings})
            self._faults[profile, table] = count
        return self._faults[profile, table]

    def best(self, profile: Profile, group: tuple[str, ...]) -> Profile:
        """Of equally good combinations, the one listed first."""
        tables, best, least = self.tables(group), profile, None
        bound = sum(self.faults(profile, table) for table in tables) + 1
        for other in _combinations(profile, group):
            total = 0
            for table in tables:
                if (total := total + self.faults(other, table)) >= (least or bound):
                    break
            else:
                best, least = other, total
            if least == 0:
                break
        return best

    def evidence(self, profile: Profile, axis: str) -> Evidence:
        group = [group for group in _GROUPS if axis in group][-1]
        tables, own = self.tables(group), getattr(profile, axis)
        base, extra = sum(self.faults(profile, table) for table in tables), {}
        for value in _values(axis):
            # A value that needs others of its group to change is judged with the fewest changes.
            options = [p for p in _combinations(profile, group) if getattr(p, axis) == value != own]
            if options:
                nearest = min(options, key=lambda other: len(other.differences(profile)))
                extra[value] = sum(self.faults(nearest, table) for table in tables) - base
        return Evidence(extra, len(tables))


def _values(axis: str) -> list[object]:
    """In order of preference. No limit is claimed unless one shows, and no bug is proposed."""
    values = [value for value in AXES[axis].values if value != "surrogate-then-rows"]
    return sorted(values, key=lambda value: value != 0)


def _combinations(profile: Profile, group: tuple[str, ...]) -> Iterator[Profile]:
    for values in product(*map(_values, group)):
        other = profile.but(dict(zip(group, values)))
        # Where gaps are filled or deleted, how training rows with gaps go cannot show.
        moot = other.prepare != "none" and (other.gap_score, other.gap_training) != (
            "rho",
            "fractional",
        )
        if not moot and not other.contradiction():
            yield other


def _answered(
    target: Target, seed: int, progress: Callable[[str], None]
) -> list[tuple[Request, Reply]]:
    answered, tables = [], probe_tables(target.hello().supports, seed)
    for number, request in enumerate(tables):
        progress(f"asking {number}/{len(tables)}")
        try:
            reply = target.ask(request)
        except AdapterError as error:
            raise CannotRun(str(error)) from None
        if reply.error is None and reply.refused is None:
            answered.append((request, reply))
    if not answered:
        raise CannotRun("the target answered no table")
    return answered


def probe(
    target: Target, seed: int = 0, progress: Callable[[str], None] = lambda text: None
) -> Dialect:
    """The profile that the adapter declares is not read."""
    fitter, profile, before = _Fitter(_answered(target, seed, progress)), Profile(), None
    for _ in range(_ROUNDS):
        if profile != before:
            before = profile
            for group in _GROUPS:
                progress(f"fitting {', '.join(group)}")
                profile = fitter.best(profile, group)
    count = len(fitter.answered)
    unexplained = sum(fitter.faults(profile, table) > 0 for table in range(count))
    return Dialect(
        profile, {axis: fitter.evidence(profile, axis) for axis in AXES}, count, unexplained
    )
