"""Gathering failures into causes: take the smallest, set aside those like it, and repeat.

Nothing here knows of known failures, so they cannot change how another fault is shrunk or named.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Final

from ..checks.check import Check, Result
from ..checks.session import Session
from ..checks.trial import Trial
from ..errors import Hung
from ..judge.findings import FAULTS, Finding
from ..protocol.request import Request
from .causes import Cause, Failure, failures_in
from .shrinking import Attempt, shrink

MOST_CAUSES: Final = 10

_RESENT: Final = 12
_OWN_COMPLAINTS: Final = frozenset({"pure", "zero-gain"})
"""A node that shrinking makes such a one shows another fault than the one that is being shrunk."""


def _is_like(finding: Finding, first: Finding) -> bool:
    same_kind = FAULTS[finding.fault] == FAULTS[first.fault] and finding.keys == first.keys
    return same_kind and finding.traits & _OWN_COMPLAINTS <= first.traits


def like(trial: Trial | None, start: Trial) -> Trial | None:
    """A trial that shows what `start` shows, with that finding first."""
    findings = trial.judgement.findings if trial else ()
    if not (trial and (found := next((f for f in findings if _is_like(f, start.finding)), None))):
        return None
    ordered = (found, *(finding for finding in findings if finding is not found))
    trial = replace(trial, judgement=replace(trial.judgement, findings=ordered))
    return trial if trial.signature == start.signature else None


class Grouping:
    """By what each failure's own finding says. That is all there is to say of a copy's."""

    def __init__(self, session: Session, results: Sequence[Result], shrinks: bool) -> None:
        self.session, self.shrinks, self.results = session, shrinks, results
        self.left = failures_in(results)
        self.causes: list[Cause] = []

    @cached_property
    def _steady(self) -> bool:
        """Whether a fresh learner fails some of these tables in just the same way."""
        if any(failure.trial.invariant == "earlier-request" for failure in self.left):
            return False
        answered = [
            f.trial for f in failures_in(self.results) if f.trial.reply and not f.trial.compared
        ]
        some = [t for t in answered[:: 1 + len(answered) // _RESENT] if t.request.size < 2000]
        return bool(some) and self.session.alike(some, self.session.again(some))

    def retrying(self, check: Check, start: Trial) -> Attempt:
        if start.family != Hung.fault:
            return lambda request: check.retry(self.session, request)

        def briefly(request: Request) -> Trial | None:
            """Each hang would take the whole time-out, so a few seconds stand for it."""
            session = self.session
            wait = min(session.target.timeout, max(1, 10 * session.slowest))
            return None if session.scope.obstacle(request) else session.send(request, wait)

        return briefly

    def shrunk(self, start: Trial, attempt: Callable[[Request], Trial | None]) -> Trial:
        if not self.shrinks:
            return replace(start, earlier=None)
        return shrink(self.session, start, attempt, self._steady)

    def set_aside(self, cause: Cause, covered: Callable[[Failure], object]) -> None:
        taken = set(filter(covered, self.left))
        cause.failures += [failure for failure in self.left if failure in taken]
        self.left = [failure for failure in self.left if failure not in taken]

    def _take(self, seed: Failure) -> None:
        retry, start = self.retrying(seed.check, seed.trial), seed.trial
        trial = self.shrunk(start, lambda request: like(retry(request), start))
        self.causes.append(cause := Cause(trial, trial.finding.clause, "copy", seed.check))
        kind = (trial.finding.clause, trial.signature)
        alike = {f for f in self.left if (f.trial.finding.clause, f.trial.signature) == kind}
        # Wrong answers have many reasons, so each model's stand apart unless most checks show them.
        if trial.family == "answers" and 2 * len({f.check for f in alike}) <= len(self.results):
            alike = {f for f in alike if f.trial.finding.keys == trial.finding.keys}
        self.set_aside(cause, lambda failure: failure is seed or failure in alike)

    def run(self) -> None:
        while self.left and len(self.causes) < MOST_CAUSES:
            self._take(self.left[0])

    def found(self) -> list[Cause]:
        """The causes, the largest first. What was not looked into is gathered by family."""
        rest: dict[str | None, Cause] = {}
        for failure in self.left:
            trial = replace(failure.trial, earlier=None)
            clause = trial.finding.clause if trial.finding.located else None
            cause = Cause(trial, clause, "unexamined", failure.check)
            rest.setdefault(trial.family, cause).failures.append(failure)
        return sorted([*self.causes, *rest.values()], key=lambda cause: -len(cause.failures))
