"""Replaying each known failure's own request, so that an entry which now passes is reported."""

from ..known import KnownFailure
from ..session import Session
from .check import Check, Result, Search


class Replay(Check):
    def __init__(self, entry: KnownFailure) -> None:
        self.entry, self.id, self.about, self.clauses = entry, f"known/{entry.id}", entry.reason, ()

    def run(self, session: Session, search: Search) -> Result:
        if reason := session.cannot_send(self.entry.request):
            return Result(
                self, reason=f"this known failure cannot be replayed: {reason}", stale=True
            )
        trial, result = session.trial(self.entry.request), Result(self)
        result.add(trial)
        if self.entry.id not in trial.known and not result.failures:
            result.stale = True
            result.reason = "this known failure no longer occurs on its request; remove the entry"
        return result
