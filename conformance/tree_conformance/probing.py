"""`probe`: a run under the article's profile, read for the values that its search found."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Final

from .budgets import SMALL_TABLES
from .checks.catalogue import all_checks
from .checks.check import Sampling
from .checks.session import Session
from .diagnose.evidence import Evidence
from .diagnose.search import ProfileSearch
from .errors import CannotRun, OutOfTime
from .report import Report
from .running import run

_BUDGET: Final = 0.5
"""Half a run is enough to show what no value covers. The values come from the small tables."""


def probe(
    session: Session, seed: int = 0, progress: Callable[[str], None] = lambda stage: None
) -> Report:
    """A report whose `fitted` is the learner's profile, or what was known when it was cut short."""
    evidence = Evidence(session)
    first = ProfileSearch(evidence)
    try:
        progress("fitting a profile to small tables")
        with suppress(OutOfTime), session.target.for_share_of_time(SMALL_TABLES):
            first.fit()
    except KeyboardInterrupt:
        session.target.close(patience=0)
        return Report(
            session.hello, session.profile, Sampling(seed), fitted=first.profile, interrupted=True
        )
    # The other tables are drawn to suit that, or a learner that groups values would hang on many.
    session.scope = replace(session.scope, profile=first.profile)
    report = run(
        session, all_checks(), Sampling(seed, _BUDGET), progress=progress, evidence=evidence
    )
    if report.stopped:
        raise CannotRun(report.stopped)
    if report.interrupted or report.cut_short or not report.causes:
        report.fitted = first.profile
    if not (evidence.tables or report.interrupted or any(trial.answers for trial in report.trials)):
        why = next((r.message for r in report.results if r.trials), "it takes none")
        raise CannotRun(f"the target answered no table: {why.splitlines()[0]}")
    return report
