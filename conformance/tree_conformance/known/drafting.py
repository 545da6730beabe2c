"""Drafting a known-failure list: a plain entry for each cause, and a recording to guard them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Final

from ..budgets import OTHER_SEEDS
from ..checks.check import Check, Result
from ..checks.invariants.properties import is_parted
from ..checks.session import Session
from ..checks.trial import Answered, Compared, Trial, fixed_parts
from ..diagnose.causes import Cause, Failure, failures_in
from ..diagnose.needs import oddities, sizes
from ..errors import OutOfTime
from ..judge.findings import BREAKS, FAULTS
from ..protocol.request import Request
from ..report import Report
from .entries import KnownFailure, KnownFailures
from .recording import MOST_TABLES, chosen, record
from .replays import StillFailing

_OTHER_SEEDS: Final = (1000, 2000)
_WRONG: Final = tuple(f for f in FAULTS if f not in (*BREAKS, "invariant", "unlearnt"))


def _plain_entry(trial: Trial, check: Check, when: tuple[str, ...] = ()) -> KnownFailure:
    """For every failure of this kind, on the tables that have these traits."""
    finding = trial.finding
    faults = _WRONG if finding.fault in _WRONG and not finding.keys else (finding.fault,)
    message = ""
    if finding.fault == "error" and isinstance(trial, Answered) and trial.reply.error:
        message = max(fixed_parts(trial.reply.error), key=len)
    return KnownFailure(
        finding.fault,
        finding.message.splitlines()[0],
        faults,
        trial.request,
        when,
        message,
        finding.keys,
        everywhere=not (when or message or finding.keys or isinstance(trial, Compared)),
        check=check.id if isinstance(trial, Compared) else "",
    )


def _oddity(request: Request) -> tuple[str, ...]:
    return tuple(need.trait for need in (*oddities(request), *sizes(request)) if need.trait)[:1]


def _reach(entry: KnownFailure) -> object:
    """What decides which findings it hides."""
    narrowing = (entry.when, entry.message, entry.keys, entry.as_if, entry.misreads)
    return entry.faults, narrowing, any(narrowing) or entry.everywhere or entry.request


class _Draft:
    def __init__(self, session: Session, known: KnownFailures) -> None:
        self.session, self.known = session, known

    def left_of(self, trial: Trial) -> Trial | None:
        sifted = self.known.sifted(trial, self.session.profile)
        return sifted if sifted.judgement.findings else None

    def _hides(self, entry: KnownFailure, trial: Trial) -> bool:
        sifted = self.known.sifted(trial, self.session.profile)
        return entry.id in sifted.judgement.known

    def _add(self, entry: KnownFailure, clause: str | None = None) -> KnownFailure:
        stem = "-".join(filter(None, (clause, *(entry.when or [entry.id])))).lower()
        taken = {one.id for one in self.known.entries}
        entry = replace(
            entry, id=next(name for n in count(1) if (name := f"{stem}-{n}") not in taken)
        )
        self.known = replace(self.known, entries=(*self.known.entries, entry))
        return entry

    def _drop(self, entry: KnownFailure) -> None:
        kept = tuple(one for one in self.known.entries if one is not entry)
        self.known = replace(self.known, entries=kept)

    def add_causes(self, causes: Sequence[Cause]) -> None:
        """One explanation may need another, so all are added before any is tried."""
        added = []
        for cause in causes:
            entry = self._entry_for(cause)
            if not any(_reach(entry) == _reach(other) for other in self.known.entries):
                added.append((self._add(entry, cause.clause), cause))
        for entry, cause in added:
            if not self._hides(entry, self.session.judged(cause.trial)):
                self._drop(entry)

    def _entry_for(self, cause: Cause) -> KnownFailure:
        trial, explanation = cause.trial, next(iter(cause.rules), None)
        if explanation:
            entry = _plain_entry(trial, cause.failures[0].check)
            entry = replace(entry, reason=f"as if {cause.as_if}", everywhere=False)
            return replace(entry, as_if=explanation.changes, misreads=explanation.misreading)
        when = _oddity(trial.request) if cause.triggers else ()
        return replace(_plain_entry(trial, cause.failures[0].check, when), earlier=trial.earlier)

    def add_failure(self, failure: Failure) -> None:
        """For what no cause's entry hides. Only an odd table's failure is taken to need it."""
        for _ in range(1 + len(failure.trial.parts) + len(failure.trial.judgement.findings)):
            if not (trial := self.left_of(failure.trial)):
                return
            # An invariant is excused together with what the judge finds in its replies.
            wrong = (one for one in trial.parts if one.judgement.findings)
            trial = trial if trial.family == "unlearnt" else next(wrong, trial)
            when = () if trial.finding.keys else _oddity(trial.request)
            if not self._hides(entry := self._add(_plain_entry(trial, failure.check, when)), trial):
                self._drop(entry)
                return


def _in_use(known: KnownFailures, results: Sequence[Result]) -> Iterator[KnownFailure]:
    """An entry whose own request no longer shows it takes one that does, or else goes."""
    shown = sorted(
        (t for r in results for t in r.trials if t.judgement.known and not isinstance(t, Compared)),
        key=lambda t: t.size,
    )
    gone = {r.check.entry.id for r in results if isinstance(r.check, StillFailing) and r.reason}
    for entry in known.entries:
        other = next((trial for trial in shown if entry.id in trial.judgement.known), None)
        if entry.id not in gone:
            yield entry
        elif other:
            yield replace(entry, request=other.request, earlier=None, check="")


def _on_other_seeds(session: Session, report: Report) -> list[Result]:
    """What fails once in a run may fail in another way in the next."""
    drawn = [r.check for r in report.results if r.check.group in ("generated", "invariant")]
    results: list[Result] = []
    with suppress(OutOfTime), session.target.for_share_of_time(OTHER_SEEDS):
        for offset in _OTHER_SEEDS:
            sampling = replace(report.sampling, seed=report.sampling.seed + offset)
            for check in drawn:
                results.append(check.run(session, sampling))
    return results


def _keeping_law_4(results: Sequence[Result]) -> tuple[Request, ...]:
    passed = (t.request for result in results for t in result.trials if t.verdict == "pass")
    return tuple(filter(is_parted, passed))[:1]


def draft(session: Session, report: Report, most: int = MOST_TABLES) -> KnownFailures:
    """The run's list with an entry for all that failed, and with today's replies recorded."""
    old, results = report.known, list(report.results)
    causes = [cause for cause in report.causes if cause.kind != "changed"]
    if causes:
        results += _on_other_seeds(session, report)
    learnt = _keeping_law_4(results)
    drafted = _Draft(session, KnownFailures(tuple(_in_use(old, results)), tables=learnt))
    # A table that used to pass may fail by a fault that is listed already.
    drafted.add_causes([c for c in causes if any(drafted.left_of(f.trial) for f in c.failures)])
    for failure in failures_in(results):
        drafted.add_failure(failure)
    known = drafted.known
    if not any("unlearnt" in entry.faults for entry in known.entries):
        known = replace(known, tables=())
    before = [table.request for table in old.recording.tables] if old.recording else []
    fresh = chosen([_sifted(result, known, session) for result in results])
    # Tables that were recorded before stay, so that accepting a change rewrites few lines.
    requests = [*fresh[: most // 4], *before, *old.passing[: most // 4], *fresh]
    return replace(known, recording=record(session, requests, most) or old.recording)


def _sifted(result: Result, known: KnownFailures, session: Session) -> Result:
    return replace(result, trials=[known.sifted(t, session.profile) for t in result.trials])
