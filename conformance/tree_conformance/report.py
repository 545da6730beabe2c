"""All that a run found, and what it adds up to."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from typing import Final

from .checks.check import Check, Result, Sampling
from .checks.trial import Compared, SetAside, Trial, Verdict
from .clauses import CLAUSES, Clause
from .diagnose.causes import Cause
from .diagnose.stages import NearMiss
from .dialects.profile import Profile
from .dialects.settings import ANY
from .generate.traits import REQUEST_TRAITS, request_traits
from .known.entries import KnownFailures
from .protocol.reply import Hello
from .protocol.request import REGRESSION, Request

EXCUSES: Final = ("free", "known", "refused", "undecided")

_ENOUGH_TO_TELL: Final = 5
"""With fewer tables of a feature, that most were refused may be chance."""
_OF_WHOLE_TABLES: Final = ("M1", "D2", "D10", "D11", "D12", "D13", "A1", "A2", "A3", "A4")
_SPEAK_OF: Final = {
    "weights": ("D1", "D10", "D11"),
    "missing": tuple(clause for clause in CLAUSES if clause[0] in "MSF" and clause != "F5"),
}
"""The clauses that say nothing of a learner without the feature, whatever its tables touch on."""


def _is_complete_under(loss: str, request: Request) -> bool:
    """Whether a table uses a loss, and has no gap.

    A learner may take gaps under some losses only.
    """
    return loss in request.needs() and "missing" not in request.needs()


_USES: Final[dict[str, Callable[[Request], bool]]] = {
    "gaps in rows": REQUEST_TRAITS["gaps"],
    "gaps in queries": REQUEST_TRAITS["query-with-gap"],
    "discrete attributes": lambda r: "discrete" in r.needs(),
    "weights": lambda r: r.weights is not None,
    "gini": lambda r: r.options.get("criterion") == "gini",
    "entropy": REQUEST_TRAITS["entropy"],
    **{loss: partial(_is_complete_under, loss) for loss in REGRESSION},
    "max_depth": REQUEST_TRAITS["max-depth"],
    "min_leaf_weight": REQUEST_TRAITS["min-leaf-weight"],
}
"""The declared features, each with the test for a table that uses it."""


@dataclass(frozen=True)
class Commands:
    """What a report tells its reader to run."""

    rerun: Callable[[str], str | None] = lambda check: f"tree-conformance run --only {check} TARGET"
    """For the check with this id."""
    record: str | None = None
    """What writes the list with today's replies, where that can be done."""


@dataclass
class Report:
    hello: Hello
    profile: Profile
    sampling: Sampling
    known: KnownFailures = KnownFailures()
    commands: Commands = Commands()
    results: list[Result] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)
    fitted: Profile | None = None
    """The profile with the built-in values that the search found to fit."""
    near_misses: list[NearMiss] = field(default_factory=list)
    stopped: str | None = None
    """Why the run could not go on."""
    stopped_on: Request | None = None
    interrupted: bool = False
    out_of_time: bool = False
    """Whether the time limit left tables untried."""
    cut_short: bool = False
    """Whether it ended before all its failures were looked into."""
    unwatched: str | None = None
    """Why the recorded replies were not compared."""
    is_class: bool = False
    rules: str = ""
    """What it was judged by, in words."""
    binding: list[Clause] = field(default_factory=list)
    """The clauses that bind the target."""

    @property
    def tables(self) -> Counter[Verdict]:
        return Counter(trial.verdict for trial in self.trials)

    @property
    def verdicts(self) -> Counter[Verdict]:
        return Counter(result.verdict for result in self.results)

    @property
    def trials(self) -> list[Trial]:
        return [trial for result in self.results for trial in result.trials]

    @property
    def generated(self) -> list[Trial]:
        drawn = (r for r in self.results if r.check.group in ("generated", "invariant"))
        return [trial for result in drawn for trial in result.trials]

    @cached_property
    def reached(self) -> dict[str, int]:
        """How many generated tables had each trait."""
        counts = Counter(t for trial in self.generated for t in request_traits(trial.request))
        return {trait: counts[trait] for trait in REQUEST_TRAITS if counts[trait]}

    @cached_property
    def clauses(self) -> dict[Clause, Counter[str]]:
        """By clause, how many decisions were "checked", and how many each of `EXCUSES` let off."""
        tally: dict[Clause, Counter[str]] = defaultdict(Counter)
        inapplicable = {
            c for word in _SPEAK_OF.keys() - self.hello.supports for c in _SPEAK_OF[word]
        }
        for result in self.results:
            for trial in result.trials:
                for what, counts in _decisions(result.check, trial).items():
                    for clause in counts.keys() - inapplicable:
                        tally[clause][what] += counts[clause]
        return tally

    @property
    def _judged(self) -> list[Trial]:
        """The trials, without those that were set aside or that failed an invariant."""
        kept = (t for t in self.trials if not isinstance(t, SetAside))
        return [t for t in kept if not (isinstance(t, Compared) and t.verdict != "pass")]

    @cached_property
    def unjudged(self) -> str | None:
        """Why too little was judged for the run to count as a success, if that is so."""
        trials = self._judged
        if not any(trial.verdict in ("pass", "known failure", "unchanged") for trial in trials):
            excused = any(trial.verdict == "excused" for trial in trials)
            return "free decisions excuse every table" if excused else "nothing could be checked"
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

    @property
    def meant(self) -> Profile | None:
        """The profile to suggest, if a built-in value explains some cause."""
        return self.fitted if any(cause.kind == "dialect" for cause in self.causes) else None

    @property
    def excusing(self) -> Profile | None:
        """The profile to suggest with each decision free that a cause is known to lie in."""
        profile = self.fitted or self.profile
        for cause in self.causes:
            if len(cause.excusing) == 1:
                profile = profile.but({cause.excusing[0]: ANY})
        return None if profile == self.profile else profile

    @property
    def lacks_recording(self) -> bool:
        """Whether it let tables off, and nothing watches them."""
        if self.known.recording and not self.known.of_other_profile:
            return False
        return any(
            trial.judgement.known
            or trial.verdict == "undecided"
            or trial.judgement.coverage.free.keys() - {"D2"}
            for trial in self.trials
        )


def _decisions(check: Check, trial: Trial) -> dict[str, Counter[Clause]]:
    """A table's decisions, by what became of them and by clause.

    A check's main clause counts once where the judge has no decision to count under it.
    """
    coverage, main = trial.judgement.coverage, Counter(check.clauses[:1])
    if isinstance(trial, SetAside) or trial.verdict == "unchanged":
        return {}
    if trial.verdict in ("skipped", "undecided"):
        return {"refused" if trial.verdict == "skipped" else "undecided": main}
    known = Counter(f.clause for f in {*chain(*trial.judgement.known.values())})
    own = Counter(
        clause for clause in main if clause in _OF_WHOLE_TABLES and clause not in coverage.checked
    )
    if trial.judgement.known:
        return {"checked": coverage.checked - known, "free": coverage.free, "known": known + own}
    if coverage.free.keys() - {"D2"}:
        return {"checked": coverage.checked, "free": coverage.free + own}
    return {"checked": coverage.checked + own, "free": coverage.free}
