"""Choosing a split: score every candidate, and take the best (article 1.3 and Q1, last steps)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from .arithmetic import TOLERANCE, Measure, Number, reaches, total
from .gain import score
from .impurity import Impurity, gini
from .sample import Sample
from .table import Table
from .thresholds import Split, divide, splits


@dataclass(frozen=True)
class Candidate:
    """A split with its working."""

    split: Split
    branches: tuple[tuple[Fraction, ...], ...]
    """For each branch, the weight of each class among the rows that know the attribute."""
    score: Measure
    admissible: bool


def unit(table: Table) -> Fraction:
    """[D7] The default `min_leaf_weight`: 1, or the mean weight of the rows if that is less.

    >>> from reference_tree.article import FRUITS
    >>> unit(FRUITS)
    Fraction(1, 1)
    """
    return min(Fraction(1), total(table.weights) / len(table.rows))


def admissible(known_weights: Iterable[Number], limit: Number) -> bool:
    """[D6] At least two branches must each hold a known weight that reaches the limit.

    >>> admissible([2, 2, 1], limit=2), admissible([4, 1], limit=2)
    (True, False)
    """
    return sum(reaches(weight, limit) for weight in known_weights) >= 2


def candidates(sample: Sample, impurity: Impurity = gini, limit: Number = 0) -> list[Candidate]:
    """Every split of a node with its score, by column and then by threshold."""
    found, node_weight = [], sample.weight()
    for attribute in range(len(sample.table.attributes)):
        for split in splits(sample, attribute):
            branches = tuple(branch.class_weights() for branch in divide(sample, split))
            allowed = admissible(map(total, branches), limit)
            found.append(
                Candidate(split, branches, score(branches, node_weight, impurity), allowed)
            )
    return found


def tied_best(scores: Sequence[Measure]) -> list[int]:
    """[C7] [A2] The positions of the highest scores. None wins unless it gains more than zero.

    >>> tied_best([Fraction(1, 8), Fraction(2, 9), Fraction(2, 9)]), tied_best([Fraction(0)])
    ([1, 2], [])
    """
    gains = [Fraction(s) for s in scores]
    least = max(gains, default=0) - TOLERANCE
    return [i for i, g in enumerate(gains) if g >= least and g > TOLERANCE]


def best_splits(sample: Sample, impurity: Impurity = gini, limit: Number = 0) -> list[Split]:
    """[D13] All the splits that a right learner may take. They depend on the node's rows alone.

    >>> from reference_tree.article import FRUITS
    >>> best_splits(Sample.of(FRUITS))
    [Cut(attribute=0, threshold=Fraction(155, 1))]
    """
    allowed = [c for c in candidates(sample, impurity, limit) if c.admissible]
    return [allowed[i].split for i in tied_best([c.score for c in allowed])]


def best_split(sample: Sample, impurity: Impurity = gini, limit: Number = 0) -> Split | None:
    """[D2] Of tied splits the reference takes the earliest column, then the lowest threshold.

    >>> from reference_tree.article import FRUITS
    >>> best_split(Sample.of(FRUITS), limit=5).threshold
    Fraction(165, 1)
    """
    return next(iter(best_splits(sample, impurity, limit)), None)
