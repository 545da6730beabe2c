"""A conversation with one target: send a request, judge the reply, set known failures aside."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

from reference_tree.errors import InputError

from .dialects.problem import out_of_scope
from .dialects.profile import Profile, changed, read_profile
from .errors import AdapterError, CannotRun
from .findings import FAULTS, Finding, Judgement
from .judge import judge
from .judge.audit import Progress
from .known import KnownFailure
from .reply import Reply
from .request import Request
from .targets import Target

_BREAKS_BEFORE_GIVING_UP: Final = 10


@dataclass(frozen=True)
class Trial:
    """One table, sent and judged."""

    request: Request
    reply: Reply | None
    """None if the adapter broke the protocol."""
    judgement: Judgement
    """Without the findings that known failures describe."""
    known: tuple[str, ...] = ()
    earlier: Request | None = None
    """The request sent just before, which a learner that keeps state may depend on."""

    @property
    def verdict(self) -> str:
        judgement = self.judgement
        if judgement.findings or self.known:
            return "fail" if judgement.findings else "known failure"
        return "pass" if judgement.passed else "undecided" if judgement.undecided else "skipped"

    @property
    def answers(self) -> Reply | None:
        """The reply, unless it was an error or a refusal."""
        reply = self.reply
        return reply if reply and reply.error is None and reply.refused is None else None

    @property
    def finding(self) -> Finding:
        """The first of a failed table's findings."""
        return self.judgement.findings[0]

    @property
    def in_short(self) -> str:
        """Why a table failed: in its check's own terms if it has any, such as expected and got."""
        own = [finding for finding in self.judgement.findings if finding.node is None]
        return (own[-1] if own else self.finding).message

    @property
    def family(self) -> str | None:
        return FAULTS[self.finding.fault] if self.judgement.findings else None


class Session:
    """`profile` overrides the one that the adapter declares."""

    def __init__(
        self, target: Target, profile: Profile | None = None, known: Sequence[KnownFailure] = ()
    ) -> None:
        self.target, self.hello, self.known = target, target.hello(), known
        try:
            self.profile = profile or read_profile(self.hello.profile)
        except InputError as error:
            raise CannotRun(f"the adapter broke the protocol: {error}") from None
        for entry in known:
            changed(self.profile, entry.as_if)
        self.last: Request | None = None
        self._answered, self._breaks = False, 0

    def lacking(self, needs: set[str] | frozenset[str]) -> str | None:
        """What the target does not support, as a reason to skip."""
        missing = sorted(needs - self.hello.supports)
        return f"needs {', '.join(missing)}" if missing else None

    def cannot_send(self, request: Request) -> str | None:
        return self.lacking(request.needs()) or out_of_scope(request, self.profile)

    def restart(self) -> None:
        """Make the learner forget earlier requests."""
        self.target.finish()
        self.last = None

    def trial(self, request: Request, progress: Progress = lambda done, total: None) -> Trial:
        earlier, self.last = self.last, request
        try:
            reply = self.target.ask(request)
        except AdapterError as error:
            self._breaks += 1
            if not self._answered and self._breaks >= _BREAKS_BEFORE_GIVING_UP:
                raise CannotRun(f"no request was answered, since {error}") from None
            broken = Judgement((Finding("protocol", "P1", str(error)),))
            return self.sifted(Trial(request, None, broken, earlier=earlier))
        self._answered = True
        judgement = judge(request, reply, self.profile, progress)
        return self.sifted(Trial(request, reply, judgement, earlier=earlier))

    def sifted(self, trial: Trial) -> Trial:
        """A trial with its known failures moved out of its findings."""
        findings, known = trial.judgement.findings, list(trial.known)
        for entry in self.known:
            if hidden := set(entry.hidden(findings, trial.request, trial.reply, self.profile)):
                findings = tuple(finding for finding in findings if finding not in hidden)
                known.append(entry.id)
        judgement = replace(trial.judgement, findings=findings)
        return replace(trial, judgement=judgement, known=tuple(known))

    def with_finding(self, trial: Trial, finding: Finding) -> Trial:
        """A trial that a check has found wrong by its own means.

        What the judge found stays first: it is more exact, and known failures describe it.
        """
        if trial.known:
            return trial
        findings = (*trial.judgement.findings, finding)
        return self.sifted(replace(trial, judgement=Judgement(findings)))
