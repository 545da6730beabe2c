"""Gathering failures into causes: take the smallest, set aside those like it, and repeat.

Nothing here knows of known failures, so they cannot change how another fault is shrunk or named.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Final

from ..budgets import brief_wait
from ..checks.check import Check, Result
from ..checks.trial import Answered, Compared, Trial
from ..errors import Hung
from ..judge.findings import Finding
from ..protocol.request import Request
from .causes import Cause, Failure, failures_in
from .evidence import Evidence
from .search import ProfileSearch
from .shrinking import Attempt, shrink

MOST_CAUSES: Final = 10
"""Each takes a shrinking. Nobody acts on more before running again."""

_RESENT: Final = 12
"""Enough to see a learner that keeps state, which shows on nearly every table."""
_MOST_RESENT_CELLS: Final = 2000
"""State shows on a small table as well as on a slow one."""
OWN_COMPLAINTS: Final = frozenset({"pure", "zero-gain"})
"""A node that shrinking makes such a one shows another fault than the one that is being shrunk."""


def _is_like(finding: Finding, first: Finding) -> bool:
    same_kind = finding.family == first.family and finding.keys == first.keys
    return same_kind and finding.traits & OWN_COMPLAINTS <= first.traits


def like(trial: Trial | None, start: Trial) -> Trial | None:
    """A trial that shows what `start` shows, with that finding first."""
    findings = trial.judgement.findings if trial else ()
    if not (trial and (found := next((f for f in findings if _is_like(f, start.finding)), None))):
        return None
    trial = trial.with_findings(found, *(finding for finding in findings if finding is not found))
    return trial if trial.signature == start.signature else None


class Grouping:
    """What any way of gathering failures needs. A subclass says which belong together."""

    def __init__(self, evidence: Evidence, results: Sequence[Result], shrinks: bool) -> None:
        self.evidence, self.session = evidence, evidence.session
        self.results, self.shrinks = results, shrinks
        self.search = ProfileSearch(evidence, results)
        self.left = failures_in(results)
        """The failures that belong to no cause yet."""
        self.causes: list[Cause] = []

    @cached_property
    def _steady(self) -> bool:
        """Whether a fresh learner fails some of these tables in just the same way."""
        if any(failure.trial.invariant == "earlier-request" for failure in self.left):
            return False
        answered = [f.trial for f in failures_in(self.results) if isinstance(f.trial, Answered)]
        spaced = answered[:: 1 + len(answered) // _RESENT]
        some = [trial for trial in spaced if trial.request.size < _MOST_RESENT_CELLS]
        return bool(some) and self.session.alike(some, self.session.again(some))

    def retrying(self, check: Check, start: Trial) -> Attempt:
        """The way to try another table as this check would."""
        if start.family != Hung.fault:
            check = check if isinstance(start, Compared) else Check()
            return lambda request: check.retry(self.session, request)

        def briefly(request: Request) -> Trial | None:
            """Try a table with a short wait, since each hang would take the whole time-out."""
            session = self.session
            wait = min(session.target.timeout, brief_wait(session.slowest))
            return None if session.scope.obstacle(request) else session.send(request, wait)

        return briefly

    def shrunk(self, start: Trial, attempt: Attempt) -> Trial | None:
        """The smallest table that fails alike. None if a fresh learner passes the table."""
        if not self.shrinks:
            return replace(start, earlier=None)
        return shrink(self.session, start, attempt, self._steady)

    def set_aside(self, cause: Cause, covered: Callable[[Failure], object]) -> None:
        taken = set(filter(covered, self.left))
        cause.failures += [failure for failure in self.left if failure in taken]
        self.left = [failure for failure in self.left if failure not in taken]

    def run(self) -> None:
        """Move failures from `left` to `causes`. Time or Ctrl-C may end it at any moment."""
        raise NotImplementedError

    def found(self) -> list[Cause]:
        """The causes, the largest first. What was not looked into is gathered by family."""
        rest: dict[str | None, Cause] = {}
        for failure in self.left:
            trial = replace(failure.trial, earlier=None)
            clause = trial.finding.clause if trial.finding.located else None
            cause = Cause(trial, clause, "unexamined", failure.check)
            rest.setdefault(trial.family, cause).failures.append(failure)
        return sorted([*self.causes, *rest.values()], key=lambda cause: -len(cause.failures))
