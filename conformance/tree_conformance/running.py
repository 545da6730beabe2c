"""A run: try the checks, set known failures aside, and find the causes of the rest."""

import math
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Final

from . import budgets
from .checks import schedule
from .checks.check import Check, Result, Sampling
from .checks.session import Session
from .checks.trial import Answered
from .diagnose.causes import Cause, Failure
from .diagnose.diagnosis import Diagnosis
from .diagnose.evidence import Evidence
from .diagnose.grouping import Grouping
from .errors import AdapterError, CannotRun, OutOfStep, OutOfTime
from .known.entries import KnownFailures
from .known.replays import Unchanged
from .report import Commands, Report

_MOST_SCRIPTED: Final = 300
"""In cells. The Python for a larger table is too long to paste."""
_MOST_RESENT: Final = 24
"""A learner that answers one table in five at random then shows it 99 times in a hundred."""


def limit_time(session: Session, seconds: float, since: float | None = None) -> None:
    """Bound all that is done with a session from now on, or from that moment."""
    session.target.deadline = (time.monotonic() if since is None else since) + seconds
    session.longest_wait = seconds * budgets.ONE_REPLY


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
        report.out_of_time = True
    finally:
        for result in report.results:
            if not (result.trials or result.reason):
                result.reason = "the run ended before its turn"


def _is_random(session: Session, changed: list[Failure]) -> bool:
    """Whether two fresh starts differ on the same tables. One that only keeps state does not."""
    trials = [t for f in changed[:_MOST_RESENT] for t in f.trial.parts if isinstance(t, Answered)]
    trials *= 1 + _MOST_RESENT // (1 + len(trials))
    with suppress(OutOfTime):
        if trials and not session.alike(trials, fresh := session.again(trials)):
            return not session.alike(fresh, session.again(trials))
    return False


def _changes(session: Session, report: Report, look: bool) -> list[Cause]:
    """The replies that are not the recorded ones, as one cause with the smallest table."""
    result = next((r for r in report.results if isinstance(r.check, Unchanged)), None)
    if result is None:
        return []
    changed = [Failure(result.check, trial) for trial in result.failures]
    if changed and look and _is_random(session, changed):
        result.trials, result.reason = [], "the learner is random: it answered a table in two ways"
    if not result.trials:
        report.unwatched = result.reason
        return []
    if not changed:
        return []
    return [Cause(changed[0].trial, None, "changed", result.check, changed)]


def _find_causes(session: Session, report: Report, grouping: Grouping, look: bool) -> None:
    """Put the causes in the report. Unless there is a chance to `look`, they are only gathered."""
    report.causes = _changes(session, report, look)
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
) -> Report:
    """Try the checks, and look into what fails. After Ctrl-C the report holds what was found.

    Runs that share their `evidence` share one learner too, which is left running.
    """
    known.check_against(session.profile)
    report = Report(
        session.hello, session.profile, sampling, known, commands, [*map(Result, checks)]
    )
    report.is_class, report.rules = session.target.is_class, session.rules
    report.binding, look = session.scope.clauses, False
    try:
        with suppress(OutOfTime):
            try:
                _try_checks(session, report, progress)
                progress("looking into the failures")
                look = True
            finally:
                gathering = grouping(evidence or Evidence(session), report.results, sampling.shrink)
                _find_causes(session, report, gathering, look)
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
