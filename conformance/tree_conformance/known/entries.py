"""Known failures: faults that a maintainer has accepted, and what keeps them from hiding more."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..checks.cases import case_checks
from ..checks.invariants.properties import is_parted
from ..checks.trial import Answered, Compared, Trial
from ..diagnose.behaviour import Behaviour, Explanation
from ..diagnose.misreadings import Misreading
from ..dialects.profile import Profile, changed
from ..generate.traits import REQUEST_TRAITS
from ..judge.findings import Finding
from ..protocol.request import Request
from .recording import Recording


@dataclass(frozen=True)
class KnownFailure:
    """One entry of a list.

    A finding is hidden if `faults`, `when`, `message`, `keys` and its explanation all hold.
    """

    id: str
    reason: str
    faults: tuple[str, ...]
    request: Request
    """Shows the failure. Every run replays it, so that an entry cannot outlive its fault."""
    when: tuple[str, ...] = ()
    message: str = ""
    keys: frozenset[tuple[str, str]] = frozenset()
    as_if: Mapping[str, object] = field(default_factory=dict)
    """Changes to the profile under which the finding goes away."""
    misreads: Misreading | None = None
    everywhere: bool = False
    """Whether it holds on any table, though nothing narrows it."""
    check: str = ""
    """The invariant or case that the request fails, if the judge alone finds nothing in it."""
    earlier: Request | None = None
    """What must be sent first for the request to fail."""

    @property
    def explanation(self) -> Explanation | None:
        explained = self.as_if or self.misreads
        return Explanation(None, self.reason, self.as_if, self.misreads) if explained else None

    def described(self, findings: Sequence[Finding], request: Request) -> list[Finding]:
        """The findings that fit the entry, its explanation aside."""
        narrowed = self.when or self.message or self.keys or self.explanation
        if not (narrowed or self.everywhere or request == self.request):
            return []
        of_node = {trait for trait in self.when if trait not in REQUEST_TRAITS}
        fitting = [
            f
            for f in findings
            if f.fault in self.faults
            and self.message in f.message
            and of_node <= f.traits
            and self.keys <= f.keys
        ]
        tests = (REQUEST_TRAITS[trait] for trait in self.when if trait in REQUEST_TRAITS)
        return fitting if fitting and all(test(request) for test in tests) else []


@dataclass(frozen=True)
class KnownFailures:
    entries: tuple[KnownFailure, ...] = ()
    cases: tuple[str, ...] = ()
    """The ids of fixed cases that pass. No entry excuses them."""
    tables: tuple[Request, ...] = ()
    """Other tables that pass. No entry excuses them."""
    recording: Recording | None = None
    bundled: bool = False
    """Whether it came with the suite, so that the user's release may be another."""
    of_other_profile: bool = False
    """Whether it was written for another profile than the run's, so that it need not all apply."""

    @cached_property
    def passing(self) -> list[Request]:
        cases = (case.request for case in case_checks() if case.data["id"] in self.cases)
        return [*cases, *self.tables] if self.cases else list(self.tables)

    @cached_property
    def _passing_keys(self) -> set[object]:
        return {request.key for request in self.passing}

    @cached_property
    def _shows_learning(self) -> bool:
        return any(map(is_parted, self.tables))

    def check_against(self, profile: Profile) -> None:
        if not self.of_other_profile:
            for entry in self.entries:
                changed(profile, entry.as_if)

    def sifted(self, trial: Trial, profile: Profile) -> Trial:
        """A trial with its known failures moved out of its findings."""
        findings = trial.judgement.findings
        if not (findings and self.entries):
            return trial
        if isinstance(trial, Compared):
            trial = replace(trial, replies=tuple(self.sifted(t, profile) for t in trial.replies))
        known = _by_replies(trial) or self._hiding(trial, profile)
        left = tuple(f for f in findings if not any(f in found for found in known.values()))
        return replace(trial, judgement=replace(trial.judgement, findings=left, known=known))

    def _hiding(self, trial: Trial, profile: Profile) -> dict[str, list[Finding]]:
        """By id, the entries that hide some of a reply's findings, and which."""
        if trial.request.key in self._passing_keys:
            return {}
        # A breach of law 4 is excused only in a learner that keeps the law on some other table.
        findings = [
            f for f in trial.judgement.findings if f.fault != "unlearnt" or self._shows_learning
        ]
        described = [
            (e, fit) for e in self.entries if (fit := e.described(findings, trial.request))
        ]
        hiding = {entry.id: found for entry, found in described if not entry.explanation}
        explained = [pair for pair in described if pair[0].explanation]
        for pair in explained:
            hiding |= _explained([pair], trial, profile)
        if explained[1:] and {f for found in hiding.values() for f in found} != {*findings}:
            for name, gone in _explained(explained, trial, profile).items():
                hiding[name] = [*hiding.get(name, []), *gone]
        return hiding


def _by_replies(trial: Trial) -> dict[str, list[Finding]]:
    """The entries that excuse an invariant's failure, by being all that is wrong in its replies."""
    if trial.finding.fault == "unlearnt" or any(t.judgement.findings for t in trial.parts):
        return {}
    return {name: [trial.finding] for one in trial.parts for name in one.judgement.known}


def _explained(
    described: Sequence[tuple[KnownFailure, list[Finding]]], trial: Trial, profile: Profile
) -> dict[str, list[Finding]]:
    """The findings that go away under these entries' explanations, taken together."""
    behaviour = Behaviour(profile).given(filter(None, (e.explanation for e, _ in described)))
    # The judge has no say on what a comparison found, or on a reply that did not come.
    reply = trial.reply if isinstance(trial, Answered) else None
    if not (judgement := reply and behaviour.judge(trial.request, reply, thorough=True)):
        return {}
    remaining = {(f.fault, f.node) for f in judgement.findings}

    def is_gone(f: Finding) -> bool:
        return (f.fault, f.node) not in remaining

    return {e.id: gone for e, found in described if (gone := list(filter(is_gone, found)))}
