"""A run: try the checks, set known failures aside, and find the causes of the rest."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Final

from . import budgets, planting
from .checks import schedule
from .checks.check import Check, Result, Sampling
from .checks.session import Session
from .checks.trial import Replayed
from .diagnose.causes import Cause, Failure
from .diagnose.diagnosis import Diagnosis
from .diagnose.evidence import Evidence
from .diagnose.grouping import Grouping
from .errors import AdapterError, CannotRun, OutOfStep, OutOfTime
from .known.entries import KnownFailures
from .known.replays import Unchanged
from .report import Commands, Report

_MOST_SCRIPTED: Final = 300
"""The Python for a table of more cells is too long to paste."""


def _try_checks(session: Session, report: Report, progress: Callable[[str], None]) -> None:
    start, deadline = time.monotonic(), session.target.deadline
    order = schedule.in_order if deadline == math.inf else schedule.spread
    failed, place = False, {r.check.id: n for n, r in enumerate(report.results, start=1)}
    try:
        for result, trial in order(session, report.results, report.sampling):
            progress(f"check {place[result.check.id]} of {len(place)}, {result.check.id}")
            result.trials.append(trial := report.known.sifted(trial, session.profile))
            failed |= trial.verdict == "fail"
            if failed and time.monotonic() > start + budgets.BEFORE_EXPLAINING * (deadline - start):
                raise OutOfTime
    except OutOfTime:
        unsent = (r for r in report.results if not r.finished)
        left = (r.check.planned(session, report.sampling) - len(r.trials) for r in unsent)
        report.planned = len(report.trials) + max(1, sum(max(0, count) for count in left))
        if session.overdue and not failed:
            report.stopped_on = session.overdue
            report.stopped = (
                "the time limit came while a reply was long overdue: the learner may loop"
            )
    finally:
        for result in report.results:
            if not (result.trials or result.reason):
                result.reason = "the run ended before its turn"


def _changes(report: Report) -> list[Cause]:
    """The replies that are not the recorded ones, as one cause with the smallest table."""
    for result in (r for r in report.results if isinstance(r.check, Unchanged)):
        report.unwatched = None if result.trials else result.reason
        if changed := [
            Failure(result.check, t) for t in result.failures if isinstance(t, Replayed)
        ]:
            return [Cause(changed[0].trial, None, "changed", result.check, changed)]
    return []


def _find_causes(report: Report, grouping: Grouping, look: bool) -> None:
    """Put the causes in the report. Unless there is a chance to `look`, they are only gathered."""
    report.causes = _changes(report)
    report.cut_short = bool(grouping.left)
    try:
        if look and grouping.left:
            grouping.run()
            report.cut_short = False
    finally:
        report.causes[:0] = grouping.found()  # They say more than that a reply has changed.
        report.fitted, report.near_misses = grouping.search.profile, grouping.search.near_misses


def _add_scripts(session: Session, report: Report) -> None:
    for cause in report.causes:
        if cause.trial.request.size <= _MOST_SCRIPTED:
            with suppress(AdapterError):
                cause.script = session.target.script(cause.trial.request)


def run(
    session: Session,
    checks: Iterable[Check],
    sampling: Sampling,
    known: KnownFailures = KnownFailures(),
    commands: Commands = Commands(),
    progress: Callable[[str], None] = lambda stage: None,
    evidence: Evidence | None = None,
    grouping: type[Grouping] = Diagnosis,
    bugs: Sequence[planting.Bug] | None = None,
) -> Report:
    """Try the checks, and look into what fails. After Ctrl-C the report holds what was found.

    Runs that share their `evidence` share one learner too, which is left running. With `bugs`
    the run tests itself too.
    """
    known = known.in_force(session.hello, session.profile)
    session.has_passed = known.has_passed
    report = Report(
        session.hello, session.profile, sampling, known, commands, [*map(Result, checks)]
    )
    report.is_class, report.rules = session.target.is_class, session.rules
    report.binding, look = session.scope.clauses, False
    try:
        with suppress(OutOfTime):
            try:
                with session.target.for_share_of_time(budgets.BEFORE_SELF_TEST if bugs else 1):
                    _try_checks(session, report, progress)
                if bugs is not None:
                    progress("planting bugs")
                    report.planted = planting.self_test(session, known, bugs, report.generated)
                progress("looking into the failures")
                look = True
            finally:
                gathering = grouping(evidence or Evidence(session), report.results, sampling.shrink)
                _find_causes(report, gathering, look)
            _add_scripts(session, report)
        if evidence is None:
            session.target.finish()
    except OutOfStep as error:
        # Nothing that was found can be trusted.
        report.results, report.causes, report.stopped = [], [], str(error)
    except CannotRun as error:
        report.stopped, report.stopped_on = str(error), session.last
    except KeyboardInterrupt:
        session.target.close(patience=0)
        report.interrupted = True
    return report
