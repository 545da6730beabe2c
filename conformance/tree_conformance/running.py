"""A run: the checks' results, with their failures gathered into causes."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from .checks.check import Check, Result, Search
from .diagnosis import Mistake, diagnose
from .dialects.profile import Profile
from .errors import CannotRun, OutOfStep
from .findings import FAULTS
from .known import KnownFailure
from .reply import Hello
from .request import Request
from .session import Session, Trial
from .shrinking import shrink
from .traits import REQUEST_TRAITS, request_traits


@dataclass
class Cause:
    """One thing to fix: its smallest table, and the checks that it fails."""

    trial: Trial
    failures: dict[Check, Trial]
    mistake: Mistake | None = None

    @property
    def clause(self) -> str:
        return self.mistake.clause if self.mistake else self.trial.finding.clause

    @property
    def first_check(self) -> Check:
        return next(iter(self.failures))

    def as_known_failure(self, name: str) -> KnownFailure:
        """An entry that describes what all these failures have in common."""
        trials = [self.trial, *self.failures.values()]
        faults = sorted({trial.finding.fault for trial in trials})
        entry = KnownFailure(name, self.trial.finding.message, tuple(faults), self.trial.request)
        if self.mistake and self.mistake.changes:
            reason = f"as if {self.mistake.as_if}"
            return replace(entry, reason=reason, faults=tuple(FAULTS), as_if=self.mistake.changes)
        common = frozenset.intersection(
            *(request_traits(t.request) | t.finding.traits for t in trials)
        )
        # Crashes are told apart by what they say.
        letters = zip(*(trial.finding.message.splitlines()[0] for trial in trials))
        said = "".join(same[0] for same in takewhile(lambda same: len(set(same)) == 1, letters))
        crashed = self.trial.family in ("error", "protocol")
        return replace(entry, when=tuple(sorted(common)), message=said if crashed else "")


@dataclass
class Report:
    """All that a run found."""

    hello: Hello
    profile: Profile
    search: Search
    rerun: Callable[[str], str]
    """The command that runs just the check with this id."""
    results: list[Result] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)
    stopped: str | None = None
    """Why the run ended early."""
    stopped_on: Request | None = None

    @property
    def verdicts(self) -> Counter[str]:
        return Counter(result.verdict for result in self.results)

    @property
    def generated(self) -> list[Trial]:
        drawn = (r for r in self.results if r.check.id.startswith(("generated/", "invariant/")))
        return [trial for result in drawn for trial in result.trials]

    @cached_property
    def reached(self) -> dict[str, int]:
        """How many generated tables had each trait."""
        counts = Counter(
            trait for trial in self.generated for trait in request_traits(trial.request)
        )
        return {trait: counts[trait] for trait in REQUEST_TRAITS if counts[trait]}

    @property
    def status(self) -> int:
        """The exit status. A run that checked nothing is not a success."""
        if self.stopped:
            return 2
        if self.verdicts["fail"]:
            return 1
        return 0 if self.verdicts["pass"] or self.verdicts["known failure"] else 2


def _merged(causes: Sequence[Cause], mistake: Mistake) -> Cause:
    """A wrong choice or answer shows what a mistake does better than a wrong reported gain."""
    causes = sorted(causes, key=lambda cause: cause.trial.family == "gain")
    checks = [check for cause in causes for check in cause.failures]
    failures = {
        c: next(cause.failures[c] for cause in causes if c in cause.failures) for c in checks
    }
    return Cause(causes[0].trial, failures, mistake)


def diagnosed(report: Report) -> list[Cause]:
    """The causes as one, if one known mistake explains every answer."""
    seen = [trial for result in report.results for trial in result.trials]
    mistake = diagnose(report.profile, [cause.trial for cause in report.causes], seen)
    return [_merged(report.causes, mistake)] if mistake else report.causes


def run(
    session: Session,
    checks: Iterable[Check],
    search: Search,
    rerun: Callable[[str], str] = "tree-conformance run --only {} TARGET".format,
    progress: Callable[[Check], None] = lambda check: None,
    keep_open: bool = False,
) -> Report:
    """Failures of one family count as one cause, and only the first of them is shrunk."""
    report, causes = Report(session.hello, session.profile, search, rerun), dict[str, Cause]()
    try:
        for check in checks:
            progress(check)
            result = check.run(session, replace(search, reported=frozenset(causes)))
            report.results.append(result)
            for family, failure in result.failures.items():
                cause = causes.setdefault(family, Cause(failure, {}))
                cause.failures[check] = failure
                if search.shrink and len(cause.failures) == 1:
                    cause.trial = shrink(session, failure)
        if not keep_open:
            session.restart()
    except OutOfStep as error:
        # Nothing that was found can be trusted.
        return replace(report, results=[], stopped=str(error))
    except CannotRun as error:
        report.stopped, report.stopped_on = str(error), session.last
    report.causes = list(causes.values())
    report.causes = diagnosed(report)
    return report
