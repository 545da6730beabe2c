"""Drafting a copy's known-failure list: an entry for each class of model and cause."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..checks.check import Check
from ..checks.session import Session, Trial
from ..known.drafting import fresh_id, on_more_seeds, still_current, with_passing
from ..known.entries import KnownFailure, KnownFailures
from ..running import Report


def _entry(trial: Trial, entries: Sequence[KnownFailure]) -> KnownFailure:
    """A message starts with the model's class and the cause, before anything that varies."""
    finding = trial.finding
    reason = finding.message.splitlines()[0]
    start = re.split(r""" at node | is answered |[\d'"(\[]""", reason)[0]
    name = fresh_id(f"{finding.clause}-{finding.fault}", entries)
    return KnownFailure(name, reason, (finding.fault,), trial.request, message=start or reason)


def draft_for_copy(session: Session, report: Report, checks: Sequence[Check]) -> KnownFailures:
    """The session's list without its stale entries, and with what the run found."""
    old, results = session.known, on_more_seeds(session, report, checks)
    failures = sorted((t for result in results for t in result.failures), key=lambda t: t.bulk)
    entries = still_current(old, report)
    for trial in [*(cause.trial for cause in report.causes), *failures]:
        for _ in trial.judgement.findings:
            session.known = KnownFailures(entries)
            # Sent again, so that the entry's request is sure to show its own finding.
            if session.sifted(trial).family and (again := session.trial(trial.request)).family:
                entries += (_entry(again, entries),)
    session.known = KnownFailures()
    return with_passing(session, replace(old, entries=entries), results)
