"""Drafting a known-failure list: an entry for each cause, as narrow as its shrunk table.

An entry names the faults that its table shows, and the traits that would not shrink away. A larger
table of the same cause often shows further faults. The entry is not widened for those: they are
listed in it by digest. So the run that a list was written from is green, and nothing else is
promised. Another seed may find more, and whether to widen an entry is then up to a person.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Final, NamedTuple

from ..checks.check import Result
from ..checks.invariants.properties import is_parted
from ..checks.session import Session
from ..checks.trial import Answered, Compared, Trial, fixed_parts
from ..diagnose import needs
from ..diagnose.causes import Cause
from ..diagnose.grouping import OWN_COMPLAINTS
from ..judge.findings import BREAKS, FAULTS, Fault
from ..report import Report
from .entries import KnownFailure, KnownFailures
from .recording import MOST_BYTES, Recording, record
from .replays import NOW_RANDOM, StillFailing

_ANY_WRONG_REPLY: Final = {*FAULTS} - {*BREAKS, "invariant", "unlearnt", "predictions"}
"""Drafts of formats 2 and 3 named all of these, the later ones "predictions" too."""


class Draft(NamedTuple):
    known: KnownFailures
    narrowed: list[str]
    """The ids of the entries that named every kind of wrong reply, and no longer do."""


def _faults(trials: Sequence[Trial]) -> tuple[Fault, ...]:
    """The faults that these tables show, whether or not a known failure hides them."""
    judgements = (trial.judgement for trial in trials)
    seen = {f.fault for j in judgements for f in chain(j.findings, *j.known.values())}
    return tuple(fault for fault in FAULTS if fault in seen)


def _traits(trial: Trial) -> tuple[str, ...]:
    """What a shrunk table needs. An invariant's or a copy's keys say that of themselves."""
    request, finding = trial.request, trial.finding
    needed = [*needs.oddities(request), *needs.sizes(request), *needs.features(request)]
    named = [
        *(need.trait for need in needed if need.trait),
        *sorted(finding.traits & OWN_COMPLAINTS),
    ]
    return () if finding.keys else tuple(dict.fromkeys(named))


def _entry_for(cause: Cause, taken: Sequence[KnownFailure]) -> KnownFailure:
    trial, finding = cause.trial, cause.trial.finding
    entry = KnownFailure(
        "",
        finding.message.splitlines()[0],
        _faults([trial]),
        trial.request,
        keys=finding.keys,
        check=cause.check.id if isinstance(trial, Compared) else "",
        earlier=trial.earlier,
    )
    if cause.rules:
        # A rule says exactly which findings it accounts for, so no trait is needed beside it.
        entry = replace(
            entry,
            reason=f"as if {cause.as_if}",
            faults=_faults([trial, *(f.judged for f in cause.failures if f.judged)]),
            as_if={axis: name for rule in cause.rules for axis, name in rule.changes.items()},
            misreads=next(filter(None, (rule.misreading for rule in cause.rules)), None),
        )
    elif cause.kind != "unexamined" and not cause.flaky:
        entry = replace(entry, when=_traits(trial))
    if isinstance(trial, Answered) and trial.reply.error:
        entry = replace(entry, message=max(fixed_parts(trial.reply.error), key=len))
    stem = "-".join(filter(None, (cause.clause, *(entry.when[:1] or [finding.fault])))).lower()
    ids = {one.id for one in taken}
    return replace(entry, id=next(name for n in count(1) if (name := f"{stem}-{n}") not in ids))


def _in_use(known: KnownFailures, results: Sequence[Result]) -> Iterator[KnownFailure]:
    """The old entries.

    One whose own request no longer shows it takes one that does, or else goes.
    """
    trials = (t for result in results for t in result.trials if isinstance(t, Answered))
    shown = sorted((t for t in trials if t.judgement.known), key=lambda trial: trial.size)
    tried = (r for r in results if r.finished and r.reason)
    gone = {r.check.entry.id for r in tried if isinstance(r.check, StillFailing)}
    for entry in known.entries:
        other = next((trial for trial in shown if entry.id in trial.judgement.known), None)
        if entry.id not in gone:
            yield entry
        elif other:
            yield replace(entry, request=other.sent, earlier=None, check="")


def _narrowed(session: Session, entry: KnownFailure) -> KnownFailure:
    """An entry that names every kind of wrong reply, cut down to what its own request shows."""
    if not {*entry.faults} >= _ANY_WRONG_REPLY or session.scope.obstacle(entry.request):
        return entry
    if not (trial := session.trial(entry.request)).judgement.findings:
        return entry
    when = entry.when if entry.explanation else tuple(dict.fromkeys([*entry.when, *_traits(trial)]))
    return replace(entry, faults=_faults([trial]), when=when, everywhere=False)


def _with_tables(session: Session, known: KnownFailures, owners: dict[Trial, str]) -> KnownFailures:
    """The list with each failing table that it would not excuse listed under its own entry."""
    listed: dict[str, set[str]] = defaultdict(set)
    for trial, owner in owners.items():
        if known.sifted(trial, session.profile, verdict_only=True).verdict == "fail":
            listed[owner].add(trial.digest)
    return replace(
        known, entries=tuple(replace(e, tables=e.tables | listed[e.id]) for e in known.entries)
    )


def draft(session: Session, report: Report, most: int = MOST_BYTES) -> Draft:
    """The run's list with an entry for each cause, what passed, and today's replies recorded."""
    old, trials = report.known, report.trials
    kept = list(_in_use(old, report.results))
    entries = [_narrowed(session, entry) for entry in kept]
    narrowed = [entry.id for entry, was in zip(entries, kept) if entry is not was]
    owners = {t: name for t in trials for name in t.judgement.known if name in narrowed}
    for cause in (cause for cause in report.causes if cause.kind != "changed"):
        entry = _entry_for(cause, entries)
        own = [session.judged(cause.trial), *(failure.trial for failure in cause.failures)]
        # A recorded reply that became wrong stays under the new entry, whatever else would fit it.
        replayed = (f.trial.digest for f in cause.failures if f.check.id == "known/recording")
        entries.append(replace(entry, tables=frozenset(replayed)))
        owners |= dict.fromkeys(own, entry.id)
    recording = record(session, old.recording, report.results, most)
    if any(result.reason == NOW_RANDOM for result in report.results):
        recording = Recording(session.hello.title, random=True, defaults=session.hello.defaults)
    passing = [trial for trial in trials if trial.verdict in ("pass", "excused")]
    # What a random learner passed, it may fail next time by a fault that is known.
    is_random = recording and recording.random
    passed = frozenset() if is_random else old.passed | {trial.digest for trial in passing}
    tables = old.tables
    if any("unlearnt" in entry.faults for entry in entries) and not any(map(is_parted, tables)):
        tables += tuple(filter(is_parted, (trial.request for trial in passing)))[:1]
    known = KnownFailures(tuple(entries), old.cases, tables, recording, passed)
    return Draft(_with_tables(session, known, owners), narrowed)
