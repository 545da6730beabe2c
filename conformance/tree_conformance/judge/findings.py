"""What the judge can find wrong, and its judgement of one table."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple, get_args

from ..clauses import Clause
from ..errors import Undecided

Break = Literal["error", "protocol", "crash", "hang"]
"""The ways in which a learner fails to give an answer."""
Fault = Literal[
    "split",
    "leaf",
    "gain",
    "threshold",
    "branches",
    "weights",
    "surrogates",
    "missing-to",
    "fills",
    "probabilities",
    "label",
    "predictions",
    "invariant",
    "unlearnt",
    Break,
]
"""Which part of a reply is wrong. Known-failure lists store these names.

`unlearnt` is a breach of law 4: the learner does not split a table that one column parts perfectly.
"""
FAULTS: Final[tuple[Fault, ...]] = get_args(Fault)
BREAKS: Final[tuple[Fault, ...]] = get_args(Break)
_SHOWS_WITH: Final[dict[Fault, Fault]] = {
    "leaf": "split",
    "missing-to": "surrogates",
    "label": "probabilities",
    "predictions": "probabilities",
}

NodeTrait = Literal[
    "root",
    "pure",
    "narrow",
    "zero-gain",
    "mixed-repeats",
    "gain-equals-parents",
    "discrete-surrogate",
    "idle-above",
    "just-meets-limit",
    "gaps-alone",
    "in-range",
]
"""Facts about a node, by which a known failure may be narrowed. They decide no verdict."""
NODE_TRAITS: Final[tuple[NodeTrait, ...]] = get_args(NodeTrait)
Traits = dict[NodeTrait, bool]


class Complaint(NamedTuple):
    """What is wrong at a node. The audit makes a finding of it."""

    fault: Fault
    clause: Clause
    says: str
    """The words that follow "node N"."""
    traits: Traits = {}  # noqa: RUF012 (never changed)


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong in one reply."""

    fault: Fault
    clause: Clause
    message: str
    node: int | None = None
    traits: frozenset[str] = frozenset()
    """Those of `NODE_TRAITS` that hold at the node."""
    located: bool = True
    """False if `clause` is only where the fault showed, since the tree above it was not seen."""
    keys: frozenset[tuple[str, str]] = frozenset()
    """Names and values for known failures to match, such as the `invariant` that is broken."""

    @property
    def family(self) -> Fault:
        """The first of the faults that one bug gives in turn, such as a wrong split and a leaf."""
        return _SHOWS_WITH.get(self.fault, self.fault)


@dataclass
class Coverage:
    """By clause, how many decisions were checked, and how many a free decision or a tie excused."""

    checked: Counter[Clause] = field(default_factory=Counter)
    free: Counter[Clause] = field(default_factory=Counter)
    best_splits: set[int] = field(default_factory=set)
    """The reported nodes whose split was found to be among the best."""

    @property
    def checks_nothing(self) -> bool:
        """Whether all was excused, but that the request got an answer."""
        return any(self.free.values()) and not any(n for c, n in self.checked.items() if c != "P1")


@dataclass(frozen=True)
class Judgement:
    """What is wrong with a reply, or why that cannot be told."""

    findings: tuple[Finding, ...] = ()
    undecided: Undecided | None = None
    refused: str | None = None
    coverage: Coverage = field(default_factory=Coverage, compare=False)
    known: Mapping[str, list[Finding]] = field(default_factory=dict)
    """By the id of a known failure, the findings that it describes. They are not in `findings`."""

    @property
    def passed(self) -> bool:
        return not self.findings and self.undecided is None and self.refused is None
