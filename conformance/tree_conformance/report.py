"""All that a run found, and what it adds up to."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Final

from .checks import accounts
from .checks.check import Check, Result, Sampling
from .checks.trial import Inapplicable, Trial, Verdict, Withheld
from .clauses import CLAUSES, Clause
from .diagnose.causes import Cause
from .diagnose.stages import NearMiss
from .dialects.profile import Profile
from .dialects.settings import ANY
from .generate.traits import REQUEST_TRAITS, request_traits
from .known.entries import KnownFailures
from .planting import Planted
from .protocol.reply import Hello
from .protocol.request import Request

EXCUSES: Final = ("free", "known", "refused", "undecided")

_OF_WHOLE_TABLES: Final = ("M1", "D2", "D10", "D11", "D12", "D13", "A1", "A2", "A3", "A4")
_SPEAK_OF: Final = {
    "weights": ("D1", "D10", "D11"),
    "missing": tuple(clause for clause in CLAUSES if clause[0] in "MSF" and clause != "F5"),
}
"""The clauses that say nothing of a learner without the feature, whatever its tables touch on."""


@dataclass(frozen=True)
class Commands:
    """What a report tells its reader to run."""

    rerun: Callable[[str], str | None] = lambda check: f"tree-conformance run --only {check} TARGET"
    """The command that runs the check with this id again."""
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
    planned: int = 0
    """If the time limit left tables untried, how many there were to be in all."""
    planted: list[Planted] | None = None
    """What the self-test found, if there was one."""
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
    def out_of_time(self) -> bool:
        return self.planned > 0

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
    def unjudged(self) -> str | None:
        """Why a run in which nothing failed is no success, if it is none."""
        return accounts.status(self.results, self.out_of_time)[1]

    @property
    def status(self) -> int:
        """The exit status."""
        if self.interrupted or self.stopped:
            return 130 if self.interrupted else 2
        return accounts.status(self.results, self.out_of_time)[0]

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
    if isinstance(trial, Inapplicable | Withheld) or trial.verdict == "unchanged":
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
