"""`probe`: a run under the article's profile, read for the values that its search found."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Final

from .checks.catalogue import all_checks
from .checks.check import Search
from .checks.session import Session
from .diagnose.evidence import Evidence
from .diagnose.search import ProfileSearch
from .errors import CannotRun, OutOfTime
from .report import Report
from .running import run

_BUDGET: Final = 0.5
_SHARE_FOR_SMALL_TABLES: Final = 0.7


def probe(
    session: Session, seed: int = 0, progress: Callable[[str], None] = lambda stage: None
) -> Report:
    """After Ctrl-C, or at the time limit, the report's `fitted` is what was known by then."""
    evidence = Evidence(session)
    first = ProfileSearch(evidence, [])
    try:
        progress("fitting a profile to small tables")
        with suppress(OutOfTime), session.target.for_share_of_time(_SHARE_FOR_SMALL_TABLES):
            first.tables += evidence.tables
            first.fit()
    except KeyboardInterrupt:
        session.target.close(patience=0)
        return Report(
            session.hello, session.profile, Search(seed), fitted=first.profile, interrupted=True
        )
    # The other tables are drawn to suit that, or a learner that groups values would hang on many.
    session.scope = replace(session.scope, profile=first.profile)
    report = run(session, all_checks(), Search(seed, _BUDGET), progress=progress, evidence=evidence)
    if report.stopped:
        raise CannotRun(report.stopped)
    if report.interrupted or report.cut_short or not report.causes:
        report.fitted = first.profile
    if not (first.tables or report.interrupted or any(trial.answers for trial in report.trials)):
        why = next((r.message for r in report.results if r.trials), "it takes none")
        raise CannotRun(f"the target answered no table: {why.splitlines()[0]}")
    return report
