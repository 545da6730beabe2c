"""What the judge can find wrong, and its judgement of one table."""

from dataclasses import dataclass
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
    "invariant": "answers",
    "error": "error",
    "protocol": "protocol",
}
"""Each kind of fault, with its family. One cause usually shows within one family."""


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong in one reply."""

    fault: str
    clause: str
    message: str
    node: int | None = None
    traits: frozenset[str] = frozenset()
    """Facts about the place of the fault, for known failures to name. See `traits`."""


@dataclass(frozen=True)
class Judgement:
    """A table passes if there is nothing in any of these."""

    findings: tuple[Finding, ...] = ()
    undecided: str | None = None
    refused: str | None = None

    @property
    def passed(self) -> bool:
        return not self.findings and self.undecided is None and self.refused is None
