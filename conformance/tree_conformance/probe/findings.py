"""What `probe` found, with the evidence for each axis."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Final

from reference_tree.shared.wording import plural
from reference_tree.working.text import columns

from ..dialects.profile import ARTICLE, AXIS_NAMES, Profile
from ..dialects.settings import ANY, AXES
from .fitting import STAGES, TOLERANCES, Answered, Fitter

_FEW: Final = 5


@dataclass(frozen=True)
class Evidence:
    """How the other values of an axis fare, with the rest of the profile as found."""

    against: dict[object, int]
    """For each, the tables that rule it out."""
    telling: int
    """The tables that rule out any of them."""


def _rival(fitter: Fitter, profile: Profile, axis: str, value: Any) -> Profile | None:
    """A value that needs another axis to change is judged with the first that suits it."""
    other, stage = profile.but({axis: value}), next(s for s in (*STAGES, *TOLERANCES) if axis in s)
    mended = (other.but({a: v}) for a in stage if a != axis for v in fitter.values(a) if v != ANY)
    return next((one for one in chain([other], mended) if not one.contradiction()), None)


def evidence(fitter: Fitter, profile: Profile, axis: str, tables: Sequence[Answered]) -> Evidence:
    own, against = getattr(profile, axis).name, {}
    for value in (value for value in fitter.values(axis) if value not in (own, ANY)):
        if rival := _rival(fitter, profile, axis, value):
            against[value] = {one for one in tables if fitter.fails(rival, one)}
    return Evidence(
        {v: len(found) for v, found in against.items()}, len(set().union(*against.values()))
    )


@dataclass(frozen=True)
class Dialect:
    profile: Profile
    evidence: dict[str, Evidence]
    tables: int
    unexplained: int
    bad_replies: Counter[str]
    """What went wrong where a table got no answer, with how often."""

    @property
    def declaration(self) -> dict[str, Any]:
        declared = self.profile.to_json()
        return declared if isinstance(declared, dict) else {"base": declared}

    def _row(self, axis: str) -> list[str]:
        found, own = self.evidence[axis], getattr(self.profile, axis)
        if own.free:
            best = min(found.against, key=found.against.__getitem__, default=None)
            if not found.against.get(best):
                return [axis, ANY, "no value fits together with the rest"]
            fits = (
                f"{found.telling - found.against[best]} of the {found.telling} tables that can tell"
            )
            return [axis, ANY, f"no value fits; the nearest, {best}, fits only {fits}"]
        alike = [v for v, n in found.against.items() if not n and not AXES[axis].value(v).lenient]
        alike = [] if axis == "max_depth" and own.name is None else alike
        if not found.telling and alike:
            return [axis, "unknown", f"no answered table tells; {own.name} is assumed"]
        if alike:
            return [axis, str(own.name), f"{', '.join(map(str, alike))} would fit too"]
        if own.lenient and own != getattr(ARTICLE, axis) and found.telling <= _FEW:
            return [axis, str(own.name), "few tables need it, so it may be a bug: run without it"]
        rivals = ", ".join(f"{v} on {n}" for v, n in found.against.items() if n)
        return [
            axis,
            str(own.name),
            f"the others fail: {rivals}" if rivals else "no looser value is needed",
        ]

    def _troubles(self) -> Iterator[str]:
        for what, count in self.bad_replies.most_common(5):
            yield f"{plural(count, 'table')} got no answer: {what}"
        if self.unexplained:
            yield f"`run` shows what is wrong on the other {plural(self.unexplained, 'table')}"

    def lines(self) -> list[str]:
        rows = columns([["axis", "value", "evidence"], *map(self._row, AXIS_NAMES)])
        fit = f"{self.tables - self.unexplained:,} of {plural(self.tables, 'table')} fit:"
        return [*(line[2:] for line in rows), "", *self._troubles(), fit, str(self.profile)]
