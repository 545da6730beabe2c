"""What each attribute offers a node: its rho, and its candidates with their working."""

from dataclasses import dataclass
from fractions import Fraction

from .. import gain
from ..arithmetic import Measure, total
from ..impurity import Impurity
from ..search import Candidate
from .reached import Reached, best_of
from .text import SHORT_LIST


@dataclass(frozen=True)
class WorkedCandidate(Candidate):
    """A candidate with each step towards its score."""

    impurities: tuple[Measure, ...]
    """Each branch's impurity."""
    weighted_impurity: Measure
    gain: Measure
    """The gain on the rows that know the attribute. The score is rho times this."""


@dataclass(frozen=True)
class AttributeWorking:
    """What one attribute offers a node."""

    attribute: int
    known_weight: Fraction
    rho: Fraction
    impurity: Measure | None
    """That of the rows that know the attribute, if any do."""
    count: int
    """How many candidates there are."""
    candidates: tuple[WorkedCandidate, ...]
    """All of them, or the best few of a long list, by threshold."""
    best: Candidate | None
    """Its best admissible candidate, if that gains anything."""


def _worked(candidate: Candidate, impurity: Impurity) -> WorkedCandidate:
    branches = candidate.branches
    return WorkedCandidate(
        **vars(candidate),
        impurities=tuple(map(impurity, branches)),
        weighted_impurity=gain.weighted_impurity(branches, impurity),
        gain=gain.gain(branches, impurity),
    )


def work_out(at: Reached, attribute: int, everything: bool) -> AttributeWorking:
    """An attribute's working."""
    known, count = at.known(attribute), at.count(attribute)
    listed = at.listed(attribute) if everything or count <= SHORT_LIST else at.best_few(attribute)
    return AttributeWorking(
        attribute=attribute,
        known_weight=total(known),
        rho=gain.rho(total(known), at.weight),
        impurity=at.impurity(known) if any(known) else None,
        count=count,
        candidates=tuple(_worked(candidate, at.impurity) for candidate in listed),
        best=next(iter(best_of(listed)), None),
    )
