"""A run: the checks' results, with their failures gathered into causes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final

from .checks.check import Check, Result, Search
from .checks.invariants.kinds import NO_ANSWER
from .checks.session import Session, Trial
from .clauses import CLAUSES
from .diagnose.diagnosis import Diagnoser
from .diagnose.sorting import Cause, Sorter
from .dialects.profile import Profile
from .errors import CannotRun, OutOfStep
from .generate.traits import REQUEST_TRAITS, request_traits
from .protocol.reply import Hello
from .protocol.request import Request

EXCUSES: Final = ("free", "known", "refused", "undecided")

_MOST_SCRIPTED: Final = 300
_ENOUGH_TO_TELL: Final = 5
_OF_WHOLE_TABLES: Final = ("M1", "D2", "D10", "D11", "D12", "D13", "A1", "A2", "A3", "A4")
_SPEAK_OF: Final = {
    "weights": ("D1", "D10", "D11"),
    "missing": tuple(clause for clause in CLAUSES if clause[0] in "MSF" and clause != "F5"),
}
"""The clauses that say nothing of a learner without the feature, whatever its tables touch on."""
_USES: Final[dict[str, Callable[[Request], bool]]] = {
    "gaps in rows": REQUEST_TRAITS["gaps"],
    "gaps in queries": REQUEST_TRAITS["query-with-gap"],
    "discrete attributes": lambda r: "discrete" in r.needs(),
    "weights": lambda r: r.weights is not None,
    "gini": lambda r: r.options.get("criterion") == "gini",
    "entropy": REQUEST_TRAITS["entropy"],
    "max_depth": REQUEST_TRAITS["max-depth"],
    "min_leaf_weight": REQUEST_TRAITS["min-leaf-weight"],
}
"""The declared features, each with the test for a table that uses it."""

Rerun = Callable[[Sequence[str]], str]
"""The command that runs just the checks with these ids."""


@dataclass
class Report:
    """All that a run found."""

    hello: Hello
    profile: Profile
    search: Search
    rerun: Rerun
    results: list[Result] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)
    stopped: str | None = None
    """Why the run ended early."""
    stopped_on: Request | None = None
    interrupted: bool = False
    is_class: bool = False
    rules: str = ""
    """What it was judged by, in words."""
    by_profile: bool = True
    """False for a copy, of which most clauses do not speak."""

    @property
    def verdicts(self) -> Counter[str]:
        return Counter(result.verdict for result in self.results)

    @property
    def trials(self) -> list[Trial]:
        return [trial for result in self.results for trial in result.trials]

    @property
    def generated(self) -> list[Trial]:
        drawn = (r for r in self.results if r.check.id.startswith(("generated/", "invariant/")))
        return [trial for result in drawn for trial in result.trials]

    @cached_property
    def reached(self) -> dict[str, int]:
        """How many generated tables had each trait."""
        counts = Counter(t for trial in self.generated for t in request_traits(trial.request))
        return {trait: counts[trait] for trait in REQUEST_TRAITS if counts[trait]}

    @cached_property
    def clauses(self) -> dict[str, Counter[str]]:
        """By clause, how many decisions were "checked", and how many each of `EXCUSES` let off."""
        tally: dict[str, Counter[str]] = defaultdict(Counter)
        moot = {c for word in _SPEAK_OF.keys() - self.hello.supports for c in _SPEAK_OF[word]}
        for result in self.results:
            for trial in result.trials:
                for what, counts in _decisions(result.check, trial).items():
                    for clause in counts.keys() - moot:
                        tally[clause][what] += counts[clause]
        return tally

    @property
    def _judged(self) -> list[Trial]:
        """Without what only an invariant compared, or could not compare."""
        return [t for t in self.trials if not t.compared and t.judgement.refused != NO_ANSWER]

    @cached_property
    def unjudged(self) -> str | None:
        """Why too little was judged for the run to count as a success, if that is so."""
        trials = self._judged
        if not any(trial.verdict in ("pass", "known failure") for trial in trials):
            return "nothing could be checked"
        open_ = [t for t in trials if t.verdict in ("skipped", "undecided")]
        if 2 * len(open_) > len(trials):
            return f"{len(open_):,} of its {len(trials):,} tables were refused or undecided"
        return self.refuses

    @property
    def refuses(self) -> str | None:
        """The declared feature that it mostly refuses, in words, if there is one."""
        trials = self._judged
        refused = [t for t in trials if t.verdict == "skipped"]
        for feature, uses in _USES.items() if refused else ():
            count, sent = (sum(uses(t.request) for t in some) for some in (refused, trials))
            if sent >= _ENOUGH_TO_TELL and 2 * count > sent:
                return (
                    f"it declares {feature}, but refused {count:,} of the {sent:,} tables with them"
                )
        return None

    @property
    def status(self) -> int:
        """The exit status."""
        if self.interrupted or self.stopped:
            return 130 if self.interrupted else 2
        return 1 if self.verdicts["fail"] else 2 if self.unjudged else 0

    def _stating(self, *kinds: str) -> Profile | None:
        found = sorted((c for c in self.causes if c.kind in kinds), key=lambda c: c.number)
        changes = {
            axis: v for c in found if c.explanation for axis, v in c.explanation.changes.items()
        }
        return self.profile.but(changes) if changes else None

    @property
    def meant(self) -> Profile | None:
        """The profile that states every difference which a known rule reproduces."""
        return self._stating("dialect")

    @property
    def excusing(self) -> Profile | None:
        """The same, with each decision free that no known rule fits."""
        return self._stating("dialect", "unexplained")


def _decisions(check: Check, trial: Trial) -> dict[str, Counter[str]]:
    """A check's main clause counts once where the judge has no decision to count under it."""
    coverage, main = trial.judgement.coverage, Counter(check.clauses[:1])
    if trial.verdict in ("skipped", "undecided"):
        return {"refused" if trial.verdict == "skipped" else "undecided": main}
    known = Counter(finding.clause for finding in trial.hidden)
    own = Counter(
        clause for clause in main if clause in _OF_WHOLE_TABLES and clause not in coverage.checked
    )
    if trial.known:
        return {"checked": coverage.checked - known, "free": coverage.free, "known": known | own}
    if coverage.free.keys() - {"D2"}:
        return {"checked": coverage.checked, "free": coverage.free + own}
    return {"checked": coverage.checked + own, "free": coverage.free}


def _find_causes(session: Session, report: Report, look: bool) -> None:
    """Unless there is time to `look`, the failures are only gathered."""
    kind = Diagnoser if session.explains else Sorter
    sorter = kind(session, report.results, report.search.shrink)
    try:
        if look:
            sorter.run()
    finally:
        report.causes = sorter.found()


def run(
    session: Session,
    checks: Iterable[Check],
    search: Search,
    rerun: Rerun = lambda ids: f"tree-conformance run --only {' --only '.join(ids)} TARGET",
    progress: Callable[[str], None] = lambda stage: None,
    keep_open: bool = False,
) -> Report:
    """After Ctrl-C the report holds what was found so far."""
    report, look = Report(session.hello, session.profile, search, rerun), False
    report.is_class, report.rules = session.target.is_class, session.rules
    report.by_profile = session.explains
    try:
        try:
            for check in checks:
                progress(check.id)
                report.results.append(result := Result(check))
                check.run(session, search, result)
            progress("looking into the failures")
            look = True
        finally:
            _find_causes(session, report, look)
        for cause in report.causes:
            if cause.trial.request.size <= _MOST_SCRIPTED:
                cause.script = session.target.script(cause.trial.request)
        if not keep_open:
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
