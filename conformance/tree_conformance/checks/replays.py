"""Replaying each known failure's own request, so that an entry which now passes is reported."""

from typing import Final

from ..known import KnownFailure
from ..session import Session
from .check import Check, Result, Search

GONE: Final = "this known failure no longer occurs on its request; remove the entry"


class Replay(Check):
    def __init__(self, entry: KnownFailure) -> None:
        self.entry, self.id, self.about, self.clauses = entry, f"known/{entry.id}", entry.reason, ()

    def run(self, session: Session, search: Search) -> Result:
        result = Result(self)
        if not (obstacle := session.cannot_send(self.entry.request)):
            trial = session.trial(self.entry.request)
            result.add(trial)
            if self.entry.id in trial.known or result.failures:
                return result
            obstacle = trial.judgement.refused or trial.judgement.undecided
        result.stale = True
        result.reason = f"this known failure cannot be replayed: {obstacle}" if obstacle else GONE
        return result
