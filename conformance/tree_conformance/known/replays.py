"""Replaying a known-failure list, so that it can neither outlive its faults nor hide new ones."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Final

from ..checks.catalogue import picked
from ..checks.check import Check, Sampling, Skip, Stale
from ..checks.session import Session, Stored
from ..checks.trial import Answered, Inapplicable, Replayed, Trial, Withheld
from ..protocol.request import Request
from .entries import KnownFailure, KnownFailures
from .recording import NO_REPLY, Recording

NOW_RANDOM: Final = (
    "the learner was steady when it was recorded, and now answers a table in two ways"
)
_RESENT: Final = 24
"""A learner that answers one table in five at random then shows it 99 times in a hundred."""


class StillFailing(Check):
    """An entry's own request must still show it."""

    def __init__(self, entry: KnownFailure, known: KnownFailures, by: Check) -> None:
        self.id, self.about, self.clauses = f"known/{entry.id}", entry.reason, ()
        self.entry, self.known, self.by = entry, known, by

    def retry(self, session: Session, request: Request) -> Trial | None:
        return self.by.retry(session, request)

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        reason = session.scope.obstacle(self.entry.request)
        if self.entry.earlier and not session.scope.obstacle(self.entry.earlier):
            session.restart()
            session.ask(self.entry.earlier)
        if not reason and (trial := self.retry(session, self.entry.request)):
            yield trial
            sifted = self.known.sifted(trial, session.profile).judgement
            if self.entry.id in sifted.known or sifted.findings or isinstance(trial, Withheld):
                return
            reason = trial.judgement.refused or str(trial.judgement.undecided or "")
        if reason:
            # The user's release may not take what a bundled entry needs.
            kind = Skip if self.known.bundled else Stale
            raise kind(f"this known failure cannot be replayed: {reason}")
        recording = self.known.recording
        # A bundled entry may be mended in the user's release, and a random learner may be lucky.
        excusable = self.known.bundled or (recording and recording.random)
        gone = "this known failure no longer occurs on its request"
        raise Skip(gone) if excusable else Stale(f"{gone}; remove the entry")


class StillPassing(Check):
    id, clauses = "known/passing-tables", ()
    about = "Tables that passed when the list was written. No entry excuses them."

    def __init__(self, tables: Sequence[Request]) -> None:
        self.tables = tables

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        if not (tables := [r for r in self.tables if not session.scope.obstacle(r)]):
            raise Skip("the target takes none of these tables")
        return map(session.trial, tables)


class Unchanged(Check):
    id, clauses = "known/recording", ()
    about = "Tables whose replies were recorded. Each is held to what it was."

    def __init__(self, recording: Recording, bundled: bool) -> None:
        self.recording, self.bundled = recording, bundled

    def planned(self, session: Session, sampling: Sampling) -> int:
        return len(self.recording.tables)

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        recording, moved = self.recording, list[Trial]()
        if self.bundled and recording.learner != session.hello.title:
            raise Skip(f"the bundled recording is of {recording.learner}")
        for request, before in recording.tables:
            yield (trial := _replayed(session, request, before))
            if isinstance(now := trial.parts[0], Answered) and session.differs(before, now):
                moved.append(now)
        if moved and _is_random(session, moved):
            raise Stale(NOW_RANDOM)
        for name, was in recording.defaults.items():
            if (default := session.hello.defaults.get(name, was)) != was:
                raise Stale(f"the default of {name} has changed from {was} to {default}")
        if recording.random:
            raise Skip("the learner is random: it answered a table in two ways")


def _replayed(session: Session, request: Request, before: Stored) -> Trial:
    if lost := session.scope.obstacle(request):
        # A class is asked what it supports by trying it, so a bug can take a feature away.
        change = f"the learner took this table, and no longer does ({lost})"
        return Replayed(request, Inapplicable(request, lost), change)
    asked = session.ask(request)
    if isinstance(asked, Answered):
        return session.held_to(before, asked)
    if isinstance(asked, Withheld):
        return asked
    if before == NO_REPLY:
        return Replayed(request, asked)
    return Replayed(
        request, asked, "it got a reply, and now gets none", session.is_wrong(before, request)
    )


def _is_random(session: Session, moved: list[Trial]) -> bool:
    """Whether two fresh starts differ on the same tables. One that only keeps state does not."""
    trials = list(islice(cycle(moved), _RESENT))
    return not session.alike(session.again(trials), session.again(trials))


def with_replays(
    checks: Sequence[Check], known: KnownFailures, only: Sequence[str] = ()
) -> list[Check]:
    """Some checks and the list's own, as far as `only` picks them."""
    by_id, own = {check.id: check for check in checks}, list[Check]()
    if not known.of_other_profile:
        own += [StillFailing(e, known, by_id.get(e.check, Check())) for e in known.entries]
        if known.tables:
            own.append(StillPassing(known.tables))
        if known.recording:
            own.append(Unchanged(known.recording, known.bundled))
    return picked([*checks, *own], only)
