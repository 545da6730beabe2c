"""Which entry a new cause resembles, and what a person would have to change for it to fit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..checks.trial import Trial
from ..dialects.profile import Profile
from ..judge.findings import FAULTS
from .entries import KnownFailure, KnownFailures


class Resemblance(NamedTuple):
    id: str
    edit: dict[str, object]
    """The keys to give the entry."""
    covered: int
    """How many of the cause's tables it would then excuse."""


def _widened(entry: KnownFailure, trials: Sequence[Trial]) -> KnownFailure:
    """An entry with these tables' faults added, and without the traits that one of them lacks."""
    parts = [part for trial in trials for part in trial.parts if part.judgement.findings] or trials
    seen = {*entry.faults, *(f.fault for part in parts for f in part.judgement.findings)}
    wide = replace(entry, faults=tuple(fault for fault in FAULTS if fault in seen))

    def holds(trait: str) -> bool:
        alone = replace(wide, when=(trait,))
        return all(alone.described(part.judgement.findings, part.request) for part in parts)

    wide = replace(wide, when=tuple(filter(holds, entry.when)))
    return replace(wide, everywhere=entry.everywhere or not wide.is_narrowed)


def resemblance(
    known: KnownFailures, shrunk: Trial, trials: Sequence[Trial], profile: Profile
) -> Resemblance | None:
    """The entry that has most in common with a shrunk table, and that could cover its cause."""

    def in_common(entry: KnownFailure) -> int:
        wide = _widened(entry, [shrunk])
        same_fault = wide.faults == entry.faults
        narrowing = len(wide.when) + len(entry.keys) + bool(entry.message or entry.explanation)
        # It has the entry's whole trigger, or else its fault and part of the trigger.
        return (
            narrowing + same_fault if wide.when == entry.when or (same_fault and narrowing) else 0
        )

    for entry in sorted(filter(in_common, known.entries), key=in_common, reverse=True):
        wide = _widened(entry, trials)
        if wide.everywhere and not entry.everywhere:
            continue  # Nothing is left of its trigger.
        edited = replace(known, entries=tuple(wide if e is entry else e for e in known.entries))
        if covered := sum(edited.sifted(trial, profile).verdict != "fail" for trial in trials):
            pairs = ((key, getattr(wide, key)) for key in ("faults", "when"))
            edit = {key: value for key, value in pairs if value != getattr(entry, key)}
            return Resemblance(entry.id, edit, covered)
    return None
