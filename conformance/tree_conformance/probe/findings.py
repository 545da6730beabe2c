"""What `probe` found, with the evidence for each axis."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Final

from reference_tree.shared.wording import plural
from reference_tree.working.text import columns

from ..checks.session import Trial
from ..diagnose.shrinking import shrink
from ..dialects.profile import AXIS_NAMES, LAWS_ALONE, Profile
from ..dialects.settings import ANY, AXES
from ..judge.table.problem import out_of_scope
from ..protocol.request import Request
from ..reports.causes import table_lines
from .answered import Answered
from .asking import Asker
from .fitting import Fitter
from .stages import TOLERANCES

_MOST_EVIDENCE: Final = 160


@dataclass(frozen=True)
class Evidence:
    """How the other values of an axis fare, with the rest of the profile as found."""

    against: dict[object, int]
    """For each, the tables that rule it out."""
    telling: int
    """The tables that rule out any of them."""
    example: Trial | None = None
    """For a free axis, the smallest table that its nearest value fails on."""

    @property
    def nearest(self) -> object:
        return min(self.against, key=self.against.__getitem__, default=None)


def _rival(fitter: Fitter, profile: Profile, axis: str, value: Any) -> Profile | None:
    """A value that needs another axis to change is judged with the first that suits it."""
    other = profile.but({axis: value})
    stage = next((axes for axes in (*fitter.stages, *TOLERANCES) if axis in axes), ())
    mended = (other.but({a: v}) for a in stage if a != axis for v in fitter.values(a) if v != ANY)
    return next((one for one in chain([other], mended) if not one.contradiction()), None)


def _example(asker: Asker, profile: Profile, rival: Profile, one: Answered) -> Trial:
    session = asker.under(rival)

    def attempt(request: Request) -> Trial | None:
        if session.scope.obstacle(request) or not (trial := session.trial(request)).answers:
            return None
        wrong = trial.judgement.findings and trial.reply
        return trial if wrong and not Answered(request, wrong).fails(profile) else None

    return shrink(session, session.trial(one.request), attempt)


def _evidence(
    asker: Asker, fitter: Fitter, profile: Profile, axis: str, tables: Sequence[Answered]
) -> Evidence:
    tables = [o for o in dict.fromkeys([*tables, *fitter.decisive[axis]]) if not o.fails(profile)]
    own = getattr(profile, axis)
    values = (value for value in fitter.values(axis) if value not in (own.name, ANY))
    rivals = {value: rival for value in values if (rival := _rival(fitter, profile, axis, value))}
    against = {v: [one for one in tables if one.fails(rival)] for v, rival in rivals.items()}
    found = Evidence({v: len(against[v]) for v in against}, len(set().union(*against.values())))
    if not (own.free and against.get(found.nearest)):
        return found
    smallest = min(against[found.nearest], key=lambda one: (one.edge, one.request.size))
    return replace(found, example=_example(asker, profile, rivals[found.nearest], smallest))


def _spelt(value: object) -> str:
    return "null" if value is None else str(value)


@dataclass(frozen=True)
class Dialect:
    profile: Profile
    evidence: dict[str, Evidence]
    tables: int
    unexplained: int
    lawless: int
    """How many of the unexplained tables no profile allows."""
    bad_replies: Counter[str]
    """What went wrong where a table got no answer, with how often."""
    by_rounding: Collection[str]
    """The axes on which a lenient value would only have hidden a defect."""

    @property
    def declaration(self) -> dict[str, Any]:
        declared = self.profile.to_json()
        return declared if isinstance(declared, dict) else {"base": declared}

    def _of_free(self, found: Evidence) -> str:
        if not (count := found.against.get(found.nearest)):
            return "no value fits together with the rest"
        fits = f"fits only {found.telling - count} of the {found.telling} tables that can tell"
        fails = f"fails on {plural(count, 'table')}"
        nearest = _spelt(found.nearest)
        return f"no value fits; the nearest, {nearest}, {fits if found.telling > count else fails}"

    def _row(self, axis: str) -> list[str]:
        found, own = self.evidence[axis], getattr(self.profile, axis)
        name = _spelt(own.name)
        if own.free:
            return [axis, ANY, self._of_free(found)]
        if axis in self.by_rounding:
            return [axis, name, "fits only some of the tables that can tell, as rounding falls"]
        alike = [v for v, n in found.against.items() if not n and not AXES[axis].value(v).lenient]
        alike = [] if axis == "max_depth" and own.name is None else alike
        if not found.telling and alike:
            return [axis, "unknown", f"no answered table tells; {name} is assumed"]
        if alike:
            return [axis, name, f"{', '.join(map(_spelt, alike))} would fit too"]
        rivals = ", ".join(f"{_spelt(v)} ({n})" for v, n in found.against.items() if n)
        return [axis, name, f"tables rule out {rivals}" if rivals else "no looser value is needed"]

    def _examples(self) -> Iterator[str]:
        for axis, found in self.evidence.items():
            if (trial := found.example) and axis not in self.by_rounding:
                yield f'{axis} is "any", since this table fails under {_spelt(found.nearest)}:'
                yield f"  {trial.finding.message.splitlines()[0]}"
                yield from (f"  {line}" for line in table_lines(trial.request))
                yield f"  If that is a bug, fix it and probe again: `run` does not check {axis}."
                yield ""

    def _troubles(self) -> Iterator[str]:
        for what, count in self.bad_replies.most_common(5):
            yield f"{plural(count, 'table')} got no answer: {what}"
        if 50 * self.lawless > self.tables:
            broken = f"{plural(self.lawless, 'reply', 'replies')} are wrong under any profile"
            yield f"{broken}, which may have misled this probe: fix that, and probe again"

    def lines(self) -> list[str]:
        rows = columns([["axis", "value", "evidence"], *map(self._row, AXIS_NAMES)])
        fit = f"{self.tables - self.unexplained:,} of {plural(self.tables, 'table')} fit"
        fit += ", and `run` shows what is wrong on the others" * bool(self.unexplained)
        found = [*self._examples(), *self._troubles(), f"{fit}:", str(self.profile)]
        return [*(line[2:] for line in rows), "", *found]


def found_dialect(
    asker: Asker, fitter: Fitter, profile: Profile, strict: dict[str, Any]
) -> Dialect:
    """The evidence is counted on a sample of the tables, with those that decided something."""
    some = fitter.answered[:: 1 + len(fitter.answered) // _MOST_EVIDENCE]
    found = {axis: _evidence(asker, fitter, profile, axis, some) for axis in AXIS_NAMES}
    profile = profile.but(strict)
    tables = [one for one in asker.tables if not out_of_scope(one.request, profile)]
    wrong = [one for one in tables if one.fails(profile)]
    lawless, bad = sum(one.fails(LAWS_ALONE) for one in wrong), asker.bad_replies(profile)
    return Dialect(profile, found, len(tables), len(wrong), lawless, bad, strict)
