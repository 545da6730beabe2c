"""A conversation with one target: send a request, and judge the reply."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Final

from reference_tree.errors import InputError

from .. import budgets
from ..dialects.profile import Profile, read_profile
from ..dialects.settings import Setting
from ..errors import AdapterError, CannotRun, OutOfTime
from ..generate.scope import Scope
from ..judge import judge
from ..judge.audit import Watcher
from ..judge.findings import Finding, Judgement
from ..protocol.reply import Reply, read_reply
from ..protocol.request import Request, plain
from ..protocol.targets import Target
from .comparing import change_in, differs
from .trial import Answered, Broke, Replayed, Trial, Withheld

Stored = Mapping[str, object]
"""A reply as a recording holds it."""

_RELATIVE: Final = ("probabilities", "weights", "weight", "gain")
"""These are judged to nine digits, so twelve are stored. Thresholds and predictions need all."""


def _brief(key: str, part: Any) -> object:
    """A part of a reply, without the digits that nothing looks at."""
    if isinstance(part, dict):
        return {name: _brief(name, value) for name, value in part.items()}
    if isinstance(part, list):
        return [_brief(key, value) for value in part]
    return plain(float(f"{part:.12g}")) if key in _RELATIVE and type(part) is float else part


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
        self.has_passed: Callable[[Trial], bool] = lambda trial: False
        """Whether a table passed when the run's list was written. Such a one is not withheld."""
        self.slowest = 0.0
        """The seconds that its slowest reply took."""
        self.overdue: Request | None = None
        """The table in flight when time ran out, if its reply was long overdue by then."""
        self.breaks, self._answered, self._unanswered = budgets.Breaks(), False, Counter[str]()

    @property
    def rules(self) -> str:
        """What it is judged by, in words."""
        return f"profile {self.profile}"

    def restart(self) -> None:
        """Make the learner forget earlier requests."""
        self.target.finish()
        self.last = None

    def ask(self, request: Request) -> Trial:
        """Send a table, unless the learner broke on many like it. A reply is not yet judged."""
        withheld = self.breaks.withheld(request)
        if withheld and not self.has_passed(withheld):
            return withheld
        self.breaks.note(trial := self.send(request, self.target.timeout))
        if withheld and isinstance(trial, Broke):  # The run is red now, and need wait no more.
            self.has_passed = lambda trial: False
        return trial

    def send(self, request: Request, timeout: float) -> Trial:
        """Send a table, whatever tables the learner has broken on before."""
        self.on_request()
        self.target.hello()
        earlier, self.last, start = self.last, request, time.monotonic()
        try:
            reply = self.target.ask(request, timeout)
        except OutOfTime:
            if time.monotonic() - start >= budgets.brief_wait(self.slowest, budgets.LEAST_OVERDUE):
                self.overdue = request
            raise
        except AdapterError as error:
            self._unanswered[error.fault] += 1
            most = budgets.HANGS_UNANSWERED if error.fault == "hang" else budgets.BREAKS_UNANSWERED
            if not self._answered and self._unanswered[error.fault] >= most:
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
        return {key: _brief(key, v) for key, v in trial.reply.message.items() if key in keys}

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
        if not change:
            return Replayed(request, asked)
        return Replayed(request, self.judged(asked), change, self.is_wrong(before, request))

    def is_wrong(self, before: Stored, request: Request) -> bool:
        """Whether a recorded reply breaks a rule."""
        return bool(judge(request, self.recorded(before, request), self.profile).findings)

    def again(self, trials: Sequence[Trial]) -> list[Trial]:
        """A fresh learner's replies to the same tables, which it is sent the last first."""
        self.restart()
        return [self.ask(trial.sent) for trial in reversed(trials)][::-1]

    def alike(self, first: Sequence[Trial], second: Sequence[Trial]) -> bool:
        """Whether two rounds of replies to the same tables differ by no more than rounding."""
        return not any(
            not isinstance(b, Answered) or self.differs(self.stored(a), b)
            for a, b in zip(first, second)
            if isinstance(a, Answered) and not isinstance(b, Withheld)
        )
