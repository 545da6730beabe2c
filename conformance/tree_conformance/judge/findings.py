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
    "predictions": "answers",
    "invariant": "invariant",
    "unlearnt": "unlearnt",
    "error": "error",
    "protocol": "protocol",
    "crash": "crash",
    "hang": "hang",
}
"""Each kind of fault, with its family. One cause usually shows within one family."""
CRASHES: Final = ("error", "protocol", "crash", "hang")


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
    tied: bool = False
    """Whether it is of the answers together, since no one of several tied trees gives them all."""
    keys: frozenset[tuple[str, str]] = frozenset()
    """Names for known failures to match: an `invariant`, or a copy's `model` and `cause`."""


@dataclass
class Coverage:
    """By clause, how many decisions were checked, and how many a free decision or a tie excused."""

    checked: Counter[str] = field(default_factory=Counter)
    free: Counter[str] = field(default_factory=Counter)
    best_splits: set[int] = field(default_factory=set)
    """The reported nodes whose split was found to be among the best."""

    @property
    def checks_nothing(self) -> bool:
        """Whether all was excused, but that the request got an answer."""
        return any(self.free.values()) and not any(n for c, n in self.checked.items() if c != "P1")


@dataclass(frozen=True)
class Judgement:
    """A table passes if there is nothing in the first three."""

    findings: tuple[Finding, ...] = ()
    undecided: str | None = None
    refused: str | None = None
    coverage: Coverage = field(default_factory=Coverage, compare=False)
    too_large: bool = False
    """Whether it is undecided for having too much to try, and not because of rounding."""

    @property
    def passed(self) -> bool:
        return not self.findings and self.undecided is None and self.refused is None
