"""What the judge can find wrong, and its judgement of one table."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Final

FAULTS: Final = {
    "split": "choice",
    "leaf": "choice",
    "gain": "gain",
    "threshold": "threshold",
    "branches": "branches",
    "weights": "weights",
    "surrogates": "surrogates",
    "missing-to": "surrogates",
    "fills": "fills",
    "probabilities": "answers",
    "label": "answers",
    "invariant": "invariant",
    "unlearnt": "unlearnt",
    "error": "error",
    "protocol": "protocol",
}
"""Each kind of fault, with its family. One cause usually shows within one family."""
CRASHES: Final = ("error", "protocol")


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong in one reply."""

    fault: str
    clause: str
    message: str
    node: int | None = None
    traits: frozenset[str] = frozenset()
    """Facts about the place of the fault, for known failures to name. See `traits`."""
    located: bool = True
    """False if `clause` is only where the fault showed, since the tree above it was not seen."""
    by_case: bool = False
    """Whether it comes of comparing with a case's listed answers, and not from the judge."""


@dataclass
class Ledger:
    """By clause, how many decisions were checked, and how many a free decision or a tie excused."""

    checked: Counter[str] = field(default_factory=Counter)
    free: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Judgement:
    """A table passes if there is nothing in the first three."""

    findings: tuple[Finding, ...] = ()
    undecided: str | None = None
    refused: str | None = None
    ledger: Ledger = field(default_factory=Ledger, compare=False)

    @property
    def passed(self) -> bool:
        return not self.findings and self.undecided is None and self.refused is None
