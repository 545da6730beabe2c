"""Known failures: faults that a maintainer has accepted, and the tables that they must not hide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..checks.case_files import case_data
from ..checks.invariants.properties import is_parted
from ..diagnose.behaviour import Behaviour, Explanation
from ..diagnose.misreadings import Misreading
from ..dialects.profile import Profile, changed
from ..generate.traits import REQUEST_TRAITS
from ..judge.findings import Finding
from ..protocol.reply import Reply
from ..protocol.request import Request


@dataclass(frozen=True)
class KnownFailure:
    """A finding is hidden if all of `faults`, `when`, `message` and its explanation hold for it."""

    id: str
    reason: str
    faults: tuple[str, ...]
    request: Request
    """Shows the failure. Every run replays it, so that an entry cannot outlive its fault."""
    when: tuple[str, ...] = ()
    message: str = ""
    as_if: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the profile under which the finding goes away."""
    misreads: Misreading | None = None
    everywhere: bool = False
    """Whether it holds on any table, though nothing narrows it."""
    check: str = ""
    """The invariant that the request breaks, if the judge alone finds nothing in it."""
    earlier: Request | None = None
    """What must be sent first for the request to fail."""

    @property
    def explanation(self) -> Explanation | None:
        explained = self.as_if or self.misreads
        return Explanation("", self.reason, self.as_if, self.misreads) if explained else None

    def described(self, findings: Sequence[Finding], request: Request) -> list[Finding]:
        """Those that fit the entry, its explanation aside."""
        narrowed = self.when or self.message or self.explanation
        if not (narrowed or self.everywhere or request == self.request):
            return []
        of_node = [trait for trait in self.when if trait not in REQUEST_TRAITS]
        fitting = [
            f
            for f in findings
            if f.fault in self.faults and self.message in f.message and f.traits.issuperset(of_node)
        ]
        tests = (REQUEST_TRAITS[trait] for trait in self.when if trait in REQUEST_TRAITS)
        return fitting if fitting and all(test(request) for test in tests) else []


@dataclass(frozen=True)
class KnownFailures:
    entries: tuple[KnownFailure, ...] = ()
    cases: tuple[str, ...] = ()
    """The ids of the fixed cases that pass. No entry excuses them."""
    tables: tuple[Request, ...] = ()
    """Likewise other tables that pass."""
    bundled: bool = False
    """Whether it came with the suite, so that the user's release may have mended an entry."""
    borrowed: bool = False
    """Whether it was written for another profile than the run's, so that it need not all apply."""

    @cached_property
    def _passing(self) -> set[object]:
        cases = (Request.from_json(case_data()[name]) for name in self.cases if name in case_data())
        return {request.key for request in (*cases, *self.tables)}

    @cached_property
    def _shows_learning(self) -> bool:
        return any(map(is_parted, self.tables))

    def check_against(self, profile: Profile) -> None:
        for entry in () if self.borrowed else self.entries:
            changed(profile, entry.as_if)

    def hiding(
        self, findings: Sequence[Finding], request: Request, reply: Reply | None, profile: Profile
    ) -> dict[str, list[Finding]]:
        """By id, the entries that hide some of a reply's findings, and which."""
        if not (findings and self.entries) or request.key in self._passing:
            return {}
        # A breach of law 4 is excused only in a learner that keeps the law on some other table.
        findings = [f for f in findings if f.fault != "unlearnt" or self._shows_learning]
        described = [(e, found) for e in self.entries if (found := e.described(findings, request))]
        hiding = {entry.id: found for entry, found in described if not entry.explanation}
        if reply is None or not (explained := [pair for pair in described if pair[0].explanation]):
            return hiding
        for together in [[pair] for pair in explained] + [explained] * (len(explained) > 1):
            if len(together) > 1 and {f for found in hiding.values() for f in found} >= {*findings}:
                break
            behaviour = Behaviour(profile).given(filter(None, (e.explanation for e, _ in together)))
            for entry, found in together:
                if gone := _gone(found, behaviour, request, reply):
                    hiding[entry.id] = [*hiding.get(entry.id, []), *gone]
        return hiding


def _gone(
    found: list[Finding], behaviour: Behaviour, request: Request, reply: Reply
) -> list[Finding]:
    """The findings that an account explains. The judge has no say on what an invariant found."""
    if (judgement := behaviour.judge(request, reply, thorough=True)) is None:
        return []
    remaining = {(f.fault, f.node) for f in judgement.findings}
    own = ("invariant", "unlearnt")
    return [
        f
        for f in found
        if (f.fault, f.node) not in remaining and (f.node is not None or f.fault not in own)
    ]
