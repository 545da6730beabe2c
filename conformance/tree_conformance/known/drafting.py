"""Drafting a known-failure list that turns a run green, and that a second fault turns red.

Entries are as wide as they must be to hold on other seeds. What keeps them from hiding more is the
list's passing tables, which no entry excuses.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, takewhile, zip_longest
from typing import Final

from ..checks.check import Check, Result
from ..checks.invariants.properties import is_parted
from ..checks.session import Session, Trial
from ..diagnose.sorting import Cause, Failure
from ..generate.traits import REQUEST_TRAITS, request_traits
from ..judge.findings import CRASHES, FAULTS
from ..protocol.request import Request
from ..running import Report
from .entries import KnownFailure, KnownFailures
from .replays import GONE

_OTHER_SEEDS: Final = 2
_MOST_TABLES: Final = 80
_MOST_CELLS: Final = 500
_BY_CHANCE: Final = 1e-4
_OF_INVARIANTS: Final = ("invariant", "unlearnt")
_WRONG: Final = tuple(fault for fault in FAULTS if fault not in (*CRASHES, "unlearnt"))


def fresh_id(stem: str, entries: Sequence[KnownFailure]) -> str:
    taken = {entry.id for entry in entries}
    return next(name for n in count(1) if (name := f"{stem.lower()}-{n}") not in taken)


def _entry(
    trial: Trial, check: Check, clause: str | None, entries: Sequence[KnownFailure]
) -> KnownFailure:
    name = fresh_id("-".join(filter(None, (clause, trial.finding.fault))), entries)
    reason, by = trial.finding.message.splitlines()[0], check.id if trial.compared else ""
    return KnownFailure(name, reason, _WRONG, trial.request, check=by, earlier=trial.earlier)


def _common_traits(failing: Sequence[Trial], every: Sequence[frozenset[str]]) -> tuple[str, ...]:
    """Those that all the failures have, and that so many would hardly all have by chance."""
    kept: list[str] = []
    common = frozenset.intersection(*(request_traits(trial.request) for trial in failing))
    for trait in sorted(common, key=lambda t: (sum(t in traits for traits in every), t)):
        having = [traits for traits in every if trait in traits]
        if having and (len(having) / len(every)) ** len(failing) < _BY_CHANCE:
            kept, every = [*kept, trait], having
    return tuple(kept[:2])


def _common_start(texts: Sequence[str]) -> str:
    return "".join(same[0] for same in takewhile(lambda same: len(set(same)) == 1, zip(*texts)))


def _wide(
    entry: KnownFailure, failing: Sequence[Trial], every: Sequence[frozenset[str]]
) -> KnownFailure:
    """An entry for failures that nothing explains, narrowed by what they have in common."""
    when, findings = (
        _common_traits(failing, every),
        [f for t in failing for f in t.judgement.findings],
    )
    faults = {finding.fault for finding in findings}
    if faults <= {*CRASHES}:
        # Crashes are told apart by what they say, up to the first figure or name that may vary.
        said = _common_start([finding.message.splitlines()[0] for finding in findings])
        entry = replace(
            entry, faults=tuple(sorted(faults)), message=re.split(r"""[\d'"(\[]""", said)[0]
        )
    elif faults <= {*_OF_INVARIANTS}:
        said = _common_start([finding.message for finding in findings]).partition(": ")[0]
        entry = replace(entry, faults=tuple(sorted(faults)), message=said)
    else:
        entry = replace(entry, faults=tuple(sorted({*_WRONG, *faults})))
    return replace(entry, when=when, everywhere=not when and not entry.message)


def _class_of(failure: Failure) -> str:
    fault = failure.trial.finding.fault
    return failure.check.id if fault in _OF_INVARIANTS else fault if fault in CRASHES else "wrong"


class _Draft:
    def __init__(self, session: Session, known: KnownFailures, results: Sequence[Result]) -> None:
        self.session, self.known = session, known
        self.failures = [Failure(r.check, trial) for r in results for trial in r.failures]
        self.every = [
            request_traits(trial.request) for result in results for trial in result.trials
        ]

    def add(self, entry: KnownFailure) -> None:
        self.known = self.session.known = replace(self.known, entries=(*self.known.entries, entry))
        self.failures = [failure for failure in self.failures if self._still_fails(failure.trial)]

    def _still_fails(self, trial: Trial) -> bool:
        if trial.compared:
            return self.session.breach(trial.finding, trial.compared).verdict == "fail"
        return self.session.sifted(trial).verdict == "fail"

    def explained(self, cause: Cause) -> None:
        if one := cause.explanation:
            entry = _entry(cause.trial, cause.failures[0].check, cause.clause, self.known.entries)
            reason = f"as if {cause.as_if}" if cause.as_if else entry.reason
            self.add(replace(entry, reason=reason, as_if=one.changes, misreads=one.misreading))

    def unexplained(self, causes: Sequence[Cause]) -> None:
        """What the judge found goes first, since an invariant's failure is excused with it."""
        while self.failures:
            first = min(self.failures, key=lambda f: (bool(f.trial.compared), f.trial.bulk))
            alike = [f for f in self.failures if _class_of(f) == _class_of(first)]
            cause = next(
                (c for c in causes if not c.explanation and {*alike} & {*c.failures}), None
            )
            rare = [t.trait for t in (cause.triggers if cause else ()) if t.trait][:1]
            alike = [
                f for f in alike if all(REQUEST_TRAITS[t](f.trial.request) for t in rare)
            ] or alike
            shown = min(alike, key=lambda failure: failure.trial.bulk)
            trial = replace(shown.trial, earlier=None)
            entry = _entry(trial, shown.check, cause.clause if cause else None, self.known.entries)
            entry = _wide(entry, [failure.trial for failure in alike], self.every)
            if cause and entry.described(cause.trial.judgement.findings, cause.trial.request):
                entry = replace(entry, request=cause.trial.request, earlier=cause.trial.earlier)
            before = len(self.failures)
            self.add(entry)
            if len(self.failures) == before:
                self.known = replace(self.known, entries=self.known.entries[:-1])
                self.failures = [failure for failure in self.failures if failure not in alike]


def _telling(results: Sequence[Result], known: KnownFailures) -> Iterator[Trial]:
    """Passing tables that an entry might hide, the richest of each check first, check by check."""

    def covered(trial: Trial) -> bool:
        traits = request_traits(trial.request)
        return any(
            traits.issuperset(t for t in e.when if t in REQUEST_TRAITS) for e in known.entries
        )

    by_check = [
        sorted(
            (t for t in r.trials if t.verdict == "pass" and t.request.size <= _MOST_CELLS),
            key=lambda t: -t.bulk,
        )
        for r in results
        if r.check.id.startswith("generated/")
    ]
    return filter(covered, (trial for turn in zip_longest(*by_check) for trial in turn if trial))


def _learnt(results: Sequence[Result]) -> tuple[Request, ...]:
    """A table on which law 4 is kept, if there is one."""
    passed = (t.request for result in results for t in result.trials if t.verdict == "pass")
    return tuple(islice(filter(is_parted, passed), 1))


def with_passing(
    session: Session, known: KnownFailures, results: Sequence[Result]
) -> KnownFailures:
    """A list with the tables that pass today. Each is sent once more, in case it passed by luck."""

    def passes(request: Request) -> bool:
        return session.trial(request).verdict == "pass"

    failed = {r.check.id.partition("/")[2] for r in results if r.verdict != "pass"}
    cases = [r for r in results if r.check.id.startswith("case/") and r.verdict == "pass"]
    names = [r.check.id.partition("/")[2] for r in cases if passes(r.trials[0].request)]
    tables = (t.request for t in _telling(results, known) if passes(t.request))
    kept = [table for table in known.tables if passes(table)]
    new = [
        *kept,
        *islice(tables, max(_MOST_TABLES - len(kept), _MOST_TABLES // 4)),
        *_learnt(results),
    ]
    old = [name for name in known.cases if name not in failed]
    return KnownFailures(
        known.entries, tuple(sorted({*old, *names})), tuple({t.key: t for t in new}.values())
    )


def still_current(known: KnownFailures, report: Report) -> tuple[KnownFailure, ...]:
    stale = {result.check.id for result in report.results if result.reason == GONE}
    return tuple(e for e in known.entries if f"known/{e.id}" not in stale)


def on_more_seeds(session: Session, report: Report, checks: Sequence[Check]) -> list[Result]:
    """The run's results and, if it failed, those of other seeds."""
    results = list(report.results)
    drawn = [c for c in checks if c.id.startswith(("generated/", "invariant/"))]
    for seed in range(1, _OTHER_SEEDS + 1) if report.causes else ():
        other = replace(report.search, seed=report.search.seed + 1000 * seed)
        results += [check.run(session, other) for check in drawn]
    return results


def draft(session: Session, report: Report, checks: Sequence[Check]) -> KnownFailures:
    """The session's list without its stale entries, and with what the run found."""
    old, results = session.known, on_more_seeds(session, report, checks)
    entries = still_current(old, report)
    drafted = _Draft(session, KnownFailures(entries, (), _learnt(results)), results)
    for cause in sorted(report.causes, key=lambda cause: cause.number):
        drafted.explained(cause)
    drafted.unexplained(report.causes)
    session.known = KnownFailures()
    return with_passing(session, replace(old, entries=drafted.known.entries), results)
