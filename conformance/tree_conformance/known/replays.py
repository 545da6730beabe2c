"""Replaying a known-failure list, so that it can neither outlive its faults nor hide new ones."""

from collections.abc import Iterator, Sequence

from ..checks.catalogue import picked
from ..checks.check import Check, Sampling, Skip, Stale
from ..checks.session import Session
from ..checks.trial import Answered, Replayed, SetAside, Trial
from ..protocol.request import Request, obstacle
from .entries import KnownFailure, KnownFailures
from .recording import Recording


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
            if self.entry.id in sifted.known or sifted.findings or isinstance(trial, SetAside):
                return
            reason = trial.judgement.refused or str(trial.judgement.undecided or "")
        if reason:
            raise Stale(f"this known failure cannot be replayed: {reason}")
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

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        recording = self.recording
        for name, was in recording.defaults.items():
            if (now := session.hello.defaults.get(name, was)) != was:
                raise Stale(f"the default of {name} has changed from {was} to {now}")
        if recording.random:
            raise Skip("the learner is random: it answered a table in two ways")
        if self.bundled and recording.learner != session.hello.title:
            raise Skip(f"the bundled recording is of {recording.learner}")
        for request, before in recording.tables:
            if lost := obstacle(request, session.scope.supports):
                # A class is asked what it supports by trying it, so a bug can take a feature away.
                change = f"the learner took this table, and no longer does ({lost})"
                yield Replayed(request, SetAside(request, "withheld", lost), change)
            elif reason := session.scope.obstacle(request):
                yield SetAside(request, "withheld", f"a recorded table is no longer sent: {reason}")
            elif isinstance(asked := session.ask(request), Answered):
                yield session.held_to(before, asked)
            elif isinstance(asked, SetAside):
                yield asked
            else:
                yield Replayed(request, asked, "it got a reply, and now gets none")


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
