"""Shrinking a failing table. Every attempt goes through the adapter."""

import time
from collections.abc import Callable
from dataclasses import replace

from .. import budgets
from ..checks.session import Session
from ..checks.trial import Broke, Trial
from ..errors import Hung
from ..protocol.request import Request
from .edits import ROUNDS, Edit, Pass

Attempt = Callable[[Request], Trial | None]
"""The trial of a table, if it fails in the same way."""


def _same_shape(a: Request, b: Request) -> bool:
    return (len(a.rows), a.attributes, a.classes) == (len(b.rows), b.attributes, b.classes)


class _Shrinker:
    """Keeps each edit under which the table still fails. `earlier` is what has to be sent first."""

    def __init__(self, session: Session, trial: Trial, attempt: Attempt) -> None:
        self.session, self.best, self.attempt = session, trial, attempt
        self.earlier: Request | None = None
        self.left = budgets.SHRINKING_ATTEMPTS
        if isinstance(trial, Broke):
            self.left = budgets.ATTEMPTS_WITH_RESTARTS
        if trial.family == Hung.fault:
            self.left = budgets.ATTEMPTS_WITH_HANGS
        self.deadline, self.tried = time.monotonic() + budgets.SHRINKING_SECONDS, set[object]()

    def fails(self, request: Request, earlier: Request | None, fresh: bool) -> bool:
        if earlier and self.session.scope.obstacle(earlier):
            return False
        if fresh:
            self.session.restart()
        if earlier:
            self.session.ask(earlier)
        self.left -= 1 + request.size // budgets.CELLS_PER_ATTEMPT
        if trial := self.attempt(request):
            self.best, self.earlier = replace(trial, earlier=earlier), earlier
        return trial is not None

    def _helps(self, edit: Edit) -> bool:
        request, earlier = edit(self.best.request), self.earlier
        if request == self.best.request or request.key in self.tried or not request.queries:
            return False
        self.tried.add(request.key)
        if earlier and _same_shape(earlier, self.best.request):
            earlier = edit(earlier)
        return self.fails(request, earlier, fresh=earlier is not None)

    def _improves(self, one: Pass) -> bool:
        count = 0
        while any(self._helps(edit) for edit in one(self.best.request) if self._may_go_on()):
            count += 1
        return count > 0

    def _may_go_on(self) -> bool:
        return self.left > 0 and time.monotonic() < self.deadline

    def run(self) -> None:
        for passes in ROUNDS:
            while sum(map(self._improves, passes)):
                pass
            self.left = max(self.left, budgets.ATTEMPTS_WITH_HANGS)


def shrink(session: Session, trial: Trial, attempt: Attempt, steady: bool) -> Trial | None:
    """The smallest table found that fails alike when sent to a freshly started learner.

    None if the table itself does not, even after the request that came before it in the run.
    A start can take seconds. A `steady` learner, whose replies go by the table alone, is spared it.
    """
    shrinker, fresh = _Shrinker(session, trial, attempt), not steady
    if shrinker.fails(trial.request, None, fresh):
        whole = shrinker.best
        shrinker.run()
        return (
            shrinker.best if steady or shrinker.fails(shrinker.best.request, None, fresh) else whole
        )
    if trial.earlier and shrinker.fails(trial.request, trial.earlier, fresh=True):
        shrinker.left = budgets.ATTEMPTS_WITH_RESTARTS
        shrinker.run()
        return shrinker.best
    passes = trial.family != Hung.fault and not session.breaks.withheld(trial.request)
    return None if passes else replace(trial, earlier=None)
