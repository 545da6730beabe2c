"""What each attribute offers a node: its rho, and its candidates with their working."""

from dataclasses import dataclass
from fractions import Fraction

from .. import gain
from ..arithmetic import Measure
from ..impurity import Impurity
from ..search import Candidate, assess
from ..thresholds import Split, splits
from .column import Column
from .text import SHORT_LIST


@dataclass(frozen=True)
class Trial(Candidate):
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
    candidates: tuple[Trial, ...]
    """All of them, or the best few of a long list, by threshold."""


def _trial(candidate: Candidate, impurity: Impurity) -> Trial:
    branches = candidate.branches
    return Trial(
        **vars(candidate),
        impurities=tuple(map(impurity, branches)),
        weighted_impurity=gain.weighted_impurity(branches, impurity),
        gain=gain.gain(branches, impurity),
    )


def _candidates(
    column: Column, everything: bool
) -> tuple[int, list[Candidate], dict[Split, Measure]]:
    """How many there are, those to show, and the scores of all that could win."""
    sample = column.sample
    if not sample.table.attributes[column.attribute].continuous:
        found = splits(sample, column.attribute)
        shown = [assess(sample, split, column.impurity, column.limit) for split in found]
    elif everything or len(column.cuts) <= SHORT_LIST:
        shown = list(column.scored(column.cuts))
    else:
        return len(column.cuts), list(column.scored(column.best_few())), column.contenders()
    return len(shown), shown, {c.split: c.score for c in shown if c.admissible}


def work_out(column: Column, everything: bool) -> tuple[AttributeWorking, dict[Split, Measure]]:
    """An attribute's working, and the scores of its admissible splits that could win or tie."""
    sample, rows = column.sample, column.rows
    count, shown, contenders = _candidates(column, everything)
    working = AttributeWorking(
        attribute=column.attribute,
        known_weight=sample.weight(rows),
        rho=gain.rho(sample.weight(rows), sample.weight()),
        impurity=column.impurity(sample.class_weights(rows)) if rows else None,
        count=count,
        candidates=tuple(_trial(candidate, column.impurity) for candidate in shown),
    )
    return working, contenders
