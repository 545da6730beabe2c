"""Replaying a known-failure list, so that it can neither outlive its faults nor hide new ones."""

from collections.abc import Iterator, Sequence
from typing import Final

from ..checks.check import Check, Search, Skip, Stale
from ..checks.session import Session, Trial
from .entries import KnownFailure, KnownFailures

GONE: Final = "this known failure no longer occurs on its request; remove the entry"


class StillFailing(Check):
    """An entry's own request must still show it."""

    def __init__(self, entry: KnownFailure, by: Check) -> None:
        self.entry, self.id, self.about, self.clauses = entry, f"known/{entry.id}", entry.reason, ()
        self.retry = by.retry  # type: ignore[method-assign]

    def trials(self, session: Session, search: Search) -> Iterator[Trial]:
        obstacle = session.scope.obstacle(self.entry.request)
        if self.entry.earlier and not session.scope.obstacle(self.entry.earlier):
            session.restart()
            session.ask(self.entry.earlier)
        if not obstacle and (trial := self.retry(session, self.entry.request)):
            yield trial
            if self.entry.id in trial.known or trial.judgement.findings:
                return
            obstacle = trial.judgement.refused or trial.judgement.undecided
        if session.known.bundled and not obstacle:
            raise Skip(GONE)
        raise Stale(f"this known failure cannot be replayed: {obstacle}" if obstacle else GONE)


class StillPassing(Check):
    id, clauses = "known/passing-tables", ()
    about = "Tables that passed when the list was written. No entry excuses them."

    def trials(self, session: Session, search: Search) -> Iterator[Trial]:
        if not (tables := [r for r in session.known.tables if not session.scope.obstacle(r)]):
            raise Skip("the target takes none of these tables")
        return map(session.trial, tables)


def replays(known: KnownFailures, checks: Sequence[Check]) -> list[Check]:
    if known.borrowed:
        return []
    by_id = {check.id: check for check in checks}
    own = [StillFailing(entry, by_id.get(entry.check, Check())) for entry in known.entries]
    return [*own, *[StillPassing()] * bool(known.tables)]
