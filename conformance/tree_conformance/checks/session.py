"""A conversation with one target: send a request, judge the reply, set known failures aside."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Final

from reference_tree.errors import InputError

from ..dialects.profile import Profile, read_profile
from ..dialects.settings import Setting
from ..errors import AdapterError, CannotRun
from ..generate.scope import Scope
from ..judge import judge
from ..judge.audit import Watcher
from ..judge.findings import FAULTS, Finding, Judgement
from ..known.entries import KnownFailures
from ..protocol.reply import Reply
from ..protocol.request import Request
from ..protocol.targets import Target

_BREAKS_BEFORE_GIVING_UP: Final = 10


@dataclass(frozen=True, eq=False)
class Trial:
    """One table, sent and judged."""

    request: Request
    reply: Reply | None
    """None if the adapter broke the protocol."""
    judgement: Judgement
    """Without the findings that known failures describe."""
    known: tuple[str, ...] = ()
    hidden: tuple[Finding, ...] = ()
    """The findings that they describe."""
    earlier: Request | None = None
    """The request sent just before, which a learner that keeps state may depend on."""
    compared: tuple["Trial", ...] = ()
    """If an invariant failed: the replies that it compared, as the judge sees them."""
    flaky: bool = False
    """Whether it failed in the run, but not when it was sent again to a fresh learner."""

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

    @property
    def bulk(self) -> int:
        """How much there is to read in its table."""
        return len(self.request.rows) * (len(self.request.attributes) + 1) + len(
            self.request.classes
        )


class Session:
    """`profile` overrides the one that the adapter declares."""

    explains = True
    """Whether its failures are departures from a profile, which another profile may explain."""

    def __init__(
        self,
        target: Target,
        profile: Profile | None = None,
        known: KnownFailures = KnownFailures(),
        own: tuple[Setting, ...] = (),
    ) -> None:
        self.target, self.hello, self.known = target, target.hello(), known
        try:
            self.profile = profile or read_profile(self.hello.profile, own)
        except InputError as error:
            raise CannotRun(f"the adapter broke the protocol: {error}") from None
        known.check_against(self.profile)
        self.scope = Scope(self.hello.supports, self.profile)
        self.last: Request | None = None
        self.on_request: Callable[[], None] = lambda: None
        self._answered, self._breaks = False, 0

    @property
    def rules(self) -> str:
        """What it is judged by, in words."""
        return f"profile {self.profile}"

    def restart(self) -> None:
        """Make the learner forget earlier requests."""
        self.target.finish()
        self.last = None

    def ask(self, request: Request) -> Trial:
        """A reply that is not yet judged, unless it broke the protocol."""
        self.on_request()
        earlier, self.last = self.last, request
        try:
            reply = self.target.ask(request)
        except AdapterError as error:
            self._breaks += 1
            if not self._answered and self._breaks >= _BREAKS_BEFORE_GIVING_UP:
                raise CannotRun(f"no request was answered, since {error}") from None
            broken = Judgement((Finding("protocol", "P1", str(error)),))
            return Trial(request, None, broken, earlier=earlier)
        self._answered = True
        return Trial(request, reply, Judgement(), earlier=earlier)

    def judged(self, asked: Trial, watcher: Watcher = lambda done, total: None) -> Trial:
        if asked.reply is not None:
            asked = replace(
                asked, judgement=judge(asked.request, asked.reply, self.profile, watcher)
            )
        return self.sifted(asked)

    def trial(self, request: Request) -> Trial:
        return self.judged(self.ask(request))

    def sifted(self, trial: Trial) -> Trial:
        """A trial with its known failures moved out of its findings."""
        findings = trial.judgement.findings
        hiding = self.known.hiding(findings, trial.request, trial.reply, self.profile)
        hidden = tuple(f for f in findings if any(f in found for found in hiding.values()))
        return replace(
            trial,
            judgement=replace(
                trial.judgement, findings=tuple(f for f in findings if f not in hidden)
            ),
            known=(*trial.known, *hiding),
            hidden=(*trial.hidden, *hidden),
        )

    def with_finding(self, trial: Trial, finding: Finding) -> Trial:
        """A trial that a check has found wrong by its own means too.

        What the judge found stays first: it is more exact, and known failures describe it.
        """
        if trial.known:
            return trial
        findings = (*trial.judgement.findings, finding)
        return self.sifted(replace(trial, judgement=Judgement(findings)))

    def breach(self, finding: Finding, asked: Sequence[Trial]) -> Trial:
        """An invariant's failure. It is known if a known failure shows in the same replies."""
        compared = tuple(map(self.judged, asked))
        trial = replace(asked[-1], judgement=Judgement((finding,)), compared=compared)
        known = tuple(dict.fromkeys(name for one in compared for name in one.known))
        if (
            known
            and finding.fault != "unlearnt"
            and not any(t.judgement.findings for t in compared)
        ):
            return replace(trial, judgement=Judgement(), known=known, hidden=(finding,))
        return self.sifted(trial)
