"""Shrinking a failing table. Every attempt goes through the adapter."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Final

from ..checks.session import Session
from ..checks.trial import Trial
from ..errors import Hung
from ..protocol.request import Request
from .edits import ROUNDS, Edit, Pass

Attempt = Callable[[Request], Trial | None]
"""The trial of a table, if it fails in the same way."""

# An attempt on a large table counts as several.
_ATTEMPTS: Final = 1200
_CELLS_PER_ATTEMPT: Final = 400
_ATTEMPTS_WITH_RESTARTS: Final = 60
_ATTEMPTS_WITH_HANGS: Final = 24
_MOST_SECONDS: Final = 120
"""Only a very slow learner meets this. Otherwise the same failure always shrinks alike."""


def _same_shape(a: Request, b: Request) -> bool:
    return (len(a.rows), a.attributes, a.classes) == (len(b.rows), b.attributes, b.classes)


class _Shrinker:
    """`earlier` is what the learner must be sent first, if it fails only after another request."""

    def __init__(self, session: Session, trial: Trial, attempt: Attempt) -> None:
        self.session, self.best, self.attempt = session, trial, attempt
        self.earlier: Request | None = None
        self.left = _ATTEMPTS if trial.reply else _ATTEMPTS_WITH_RESTARTS
        if trial.family == Hung.fault:
            self.left = _ATTEMPTS_WITH_HANGS
        self.deadline, self.tried = time.monotonic() + _MOST_SECONDS, set[object]()

    def fails(self, request: Request, earlier: Request | None, fresh: bool) -> bool:
        if earlier and self.session.scope.obstacle(earlier):
            return False
        if fresh:
            self.session.restart()
        if earlier:
            self.session.ask(earlier)
        self.left -= 1 + request.size // _CELLS_PER_ATTEMPT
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
            self.left = max(self.left, _ATTEMPTS_WITH_HANGS)


def shrink(session: Session, trial: Trial, attempt: Attempt, steady: bool) -> Trial:
    """The smallest table found that fails alike when sent to a freshly started learner.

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
        shrinker.left = _ATTEMPTS_WITH_RESTARTS
        shrinker.run()
        return shrinker.best
    passes = trial.family != Hung.fault and not session.hangs.obstacle(trial.request)
    return replace(trial, earlier=None, flaky=passes)
