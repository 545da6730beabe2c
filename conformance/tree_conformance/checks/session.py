"""A conversation with one target: send a request, and judge the reply."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import inf

from reference_tree.errors import InputError

from .. import budgets
from ..dialects.profile import Profile, read_profile
from ..dialects.settings import Setting
from ..errors import AdapterError, CannotRun, Hung
from ..generate.scope import Scope
from ..judge import judge
from ..judge.audit import Watcher
from ..judge.findings import Finding, Judgement
from ..protocol.reply import Reply, read_reply
from ..protocol.request import Request
from ..protocol.targets import Target
from .comparing import change_in, differs
from .trial import Answered, Broke, Replayed, SetAside, Trial

Stored = Mapping[str, object]
"""A reply as a recording holds it."""


class Session:
    """One learner, and the profile that it is judged by.

    `profile` overrides the one that the adapter declares. `own` are a rules file's values.
    """

    def __init__(
        self, target: Target, profile: Profile | None = None, own: tuple[Setting, ...] = ()
    ) -> None:
        self.target, self.hello = target, target.hello()
        try:
            self.profile = profile or read_profile(self.hello.profile, own)
        except InputError as error:
            raise CannotRun(f"the adapter broke the protocol: {error}") from None
        self.scope = Scope(self.hello.supports, self.profile)
        self.last: Request | None = None
        self.on_request: Callable[[], None] = lambda: None
        self.longest_wait = inf
        """The most that a time limit can spare for one table.

        To exceed it is no fault of the learner's.
        """
        self.slowest = 0.0
        """The seconds that its slowest reply took."""
        self.hangs, self._answered, self._breaks = budgets.Hangs(), False, 0

    @property
    def rules(self) -> str:
        """What it is judged by, in words."""
        return f"profile {self.profile}"

    def restart(self) -> None:
        """Make the learner forget earlier requests."""
        self.target.finish()
        self.last = None

    def ask(self, request: Request) -> Trial:
        """Send a table, unless others like it have hung. A reply is not yet judged."""
        if reason := self.hangs.obstacle(request):
            return SetAside(request, "withheld", reason)
        trial = self.send(request, min(self.target.timeout, self.longest_wait))
        if trial.family != Hung.fault:
            self.hangs.note_answer(request)
            return trial
        self.hangs.note_hang(request)
        if self.longest_wait < self.target.timeout:
            return SetAside(request, "withheld", "the time limit left too little time for a reply")
        if not self._answered and len(self.hangs) >= budgets.HANGS_UNANSWERED:
            raise CannotRun(f"no request was answered, since {trial.finding.message}")
        return trial

    def send(self, request: Request, timeout: float) -> Trial:
        """Send a table, whatever tables have hung before."""
        self.on_request()
        self.target.hello()
        earlier, self.last, start = self.last, request, time.monotonic()
        try:
            reply = self.target.ask(request, timeout)
        except AdapterError as error:
            self._breaks += 1
            if not self._answered and self._breaks >= budgets.BREAKS_UNANSWERED:
                raise CannotRun(f"no request was answered, since {error}") from None
            broken = Judgement((Finding(error.fault, "P1", str(error)),))
            return Broke(request, judgement=broken, earlier=earlier)
        self._answered, self.slowest = True, max(self.slowest, time.monotonic() - start)
        return Answered(request, reply, earlier=earlier)

    def judged(self, asked: Trial, watcher: Watcher = lambda done, total: None) -> Trial:
        if not isinstance(asked, Answered):
            return asked
        return replace(asked, judgement=judge(asked.request, asked.reply, self.profile, watcher))

    def trial(self, request: Request) -> Trial:
        return self.judged(self.ask(request))

    def stored(self, trial: Answered) -> Stored:
        """What a recording keeps of a reply. A traceback would hold this machine's paths."""
        if trial.reply.error is not None:
            return {"error": trial.reply.error.partition(":")[0].partition("\n")[0][:60]}
        keys = ("refused", "labels", "probabilities", "predictions", "nodes", "fills")
        return {key: trial.reply.message[key] for key in keys if key in trial.reply.message}

    def recorded(self, before: Stored, request: Request) -> Reply:
        """A reply that a recording holds, read as one that has just come."""
        try:
            return read_reply(before, request)
        except AdapterError as error:
            raise InputError(f"a recorded reply is damaged: {error}") from None

    def differs(self, before: Stored, asked: Answered) -> bool:
        """Whether two replies to one table differ by more than rounding. A tie counts."""
        old = self.recorded(before, asked.request)
        return differs(asked.request, old, asked.reply, self.profile)

    def held_to(self, before: Stored, asked: Answered) -> Replayed:
        """A reply beside the recorded one."""
        request, old = asked.request, self.recorded(before, asked.request)
        change = change_in(request, old, asked.reply, self.profile)
        was_right = change and judge(request, old, self.profile).passed
        return Replayed(request, self.judged(asked) if was_right else asked, change)

    def again(self, trials: Sequence[Trial]) -> list[Trial]:
        """A fresh learner's replies to the same tables, which it is sent the last first."""
        self.restart()
        return [self.ask(trial.request) for trial in reversed(trials)][::-1]

    def alike(self, first: Sequence[Trial], second: Sequence[Trial]) -> bool:
        """Whether two rounds of replies to the same tables differ by no more than rounding."""
        return not any(
            not isinstance(b, Answered) or self.differs(self.stored(a), b)
            for a, b in zip(first, second)
            if isinstance(a, Answered) and not isinstance(b, SetAside)
        )
