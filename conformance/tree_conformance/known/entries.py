"""Known failures: faults that a maintainer has accepted, and what keeps them from hiding more.

An entry describes findings, so it also fits those of a new bug that looks like the old one. The
list therefore remembers, by digest, each table that passed when it was written. For a failing
table:

1. If an entry lists it by digest, that entry excuses it, and no other.
2. Else if it passed when the list was written, nothing excuses it.
3. Else each finding is excused by the entries that describe it.

On the seed that the list was written with, every table falls under 1 or 2 or failed already. The
rules are then on wherever they were, however broad the entries are.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from ..checks.cases import case_checks
from ..checks.invariants.properties import is_parted
from ..checks.trial import Answered, Compared, Trial, Withheld
from ..diagnose.behaviour import Behaviour, Explanation
from ..diagnose.misreadings import Misreading
from ..dialects.profile import Profile, changed
from ..generate.traits import REQUEST_TRAITS
from ..judge.findings import Finding
from ..protocol.reply import Hello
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
    tables: frozenset[str] = frozenset()
    """The digests of failing tables that it excuses, though it may not describe them."""

    @property
    def is_narrowed(self) -> bool:
        """Whether anything but `faults` says which findings it describes."""
        return bool(self.when or self.message or self.keys or self.explanation)

    @property
    def explanation(self) -> Explanation | None:
        explained = self.as_if or self.misreads
        return Explanation(None, self.reason, self.as_if, self.misreads) if explained else None

    def described(self, findings: Sequence[Finding], request: Request) -> list[Finding]:
        """The findings that fit the entry, its explanation aside."""
        if not (self.is_narrowed or self.everywhere or request == self.request):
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
    passed: frozenset[str] = frozenset()
    """The digests of all the tables that passed when the list was written."""
    bundled: bool = False
    """Whether it came with the suite, so that the user's release may be another."""
    of_other_profile: bool = False
    """Whether it was written for another profile than the run's, so that it need not all apply."""

    @cached_property
    def _passing_keys(self) -> set[object]:
        cases = (case.request for case in case_checks() if case.data["id"] in self.cases)
        return {request.key for request in (*cases, *self.tables)}

    @cached_property
    def _shows_learning(self) -> bool:
        return any(map(is_parted, self.tables))

    def in_force(self, hello: Hello, profile: Profile) -> "KnownFailures":
        """The list as it applies. Of a bundled one, only the entries speak of another release."""
        if not self.of_other_profile:
            for entry in self.entries:
                changed(profile, entry.as_if)
        is_own = self.recording and self.recording.learner == hello.title
        if self.bundled and (self.of_other_profile or not is_own):
            return replace(self, recording=None, passed=frozenset())
        return self

    def has_passed(self, trial: Trial) -> bool:
        """Whether a table passed when the list was written."""
        return trial.request.key in self._passing_keys or trial.digest in self.passed

    def sifted(self, trial: Trial, profile: Profile, verdict_only: bool = False) -> Trial:
        """A trial with its known failures moved out of its findings. It may be sifted again.

        `verdict_only` saves judging it once for each entry, and may credit the wrong ones.
        """
        judgement = trial.judgement
        if isinstance(trial, Withheld):
            known = self.sifted(trial.broke, profile).judgement.known
            return replace(trial, judgement=replace(judgement, known=known))
        found = dict.fromkeys(chain(judgement.findings, *judgement.known.values()))
        if not found:
            return trial
        trial = trial.with_findings(*found)
        if isinstance(trial, Compared):
            replies = (self.sifted(one, profile, verdict_only) for one in trial.replies)
            trial = replace(trial, replies=tuple(replies))
        known = self._hiding(trial, profile, verdict_only) if self.entries else {}
        left = tuple(f for f in found if not any(f in hidden for hidden in known.values()))
        return replace(trial, judgement=replace(judgement, findings=left, known=known))

    def _hiding(
        self, trial: Trial, profile: Profile, verdict_only: bool
    ) -> dict[str, list[Finding]]:
        """By id, the entries that hide some of a reply's findings, and which."""
        # A breach of law 4 is excused only in a learner that keeps the law on some other table.
        findings = [
            f for f in trial.judgement.findings if f.fault != "unlearnt" or self._shows_learning
        ]
        digest = trial.digest
        if listing := next((entry for entry in self.entries if digest in entry.tables), None):
            return {listing.id: findings} if findings else {}
        if self.has_passed(trial):
            return {}
        if by_replies := _by_replies(trial):
            return by_replies
        described = [
            (e, fit) for e in self.entries if (fit := e.described(findings, trial.request))
        ]
        hiding = {entry.id: found for entry, found in described if not entry.explanation}
        explained = [pair for pair in described if pair[0].explanation]
        # Each explanation is tried alone, and then all together if something is left.
        groups = [[pair] for pair in explained] + ([explained] if explained[1:] else [])
        for group in reversed(groups) if verdict_only else groups:
            is_settled = {f for found in hiding.values() for f in found} == {*findings}
            if is_settled and (verdict_only or group[1:]):
                break
            for name, gone in _explained(group, trial, profile).items():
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
