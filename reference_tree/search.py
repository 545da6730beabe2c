"""The literal search: score every candidate from the definitions, and take the best.

This is the spec. `sweep` finds the same split quickly.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from .arithmetic import TOLERANCE, Measure, Number, exact, least_reaching
from .gain import score, total
from .impurity import Impurity, gini
from .sample import Sample
from .table import Table
from .thresholds import Split, divide, splits

Search = Callable[[Sample, Impurity, Fraction], Split | None]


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
    return min(Fraction(1), Sample.of(table).weight() / len(table.rows))


def admissible(known_weights: Iterable[Number], limit: Number) -> bool:
    """[D6] At least two branches must each hold a known weight that reaches the limit.

    >>> admissible([2, 2, 1], limit=2), admissible([4, 1], limit=2)
    (True, False)
    """
    least = least_reaching(exact(limit))
    return sum(exact(weight) >= least for weight in known_weights) >= 2


def assess(sample: Sample, split: Split, impurity: Impurity = gini, limit: Number = 0) -> Candidate:
    """Work out one split's score."""
    known_rows, _ = divide(sample, split)
    branches = tuple(sample.class_weights(rows) for rows in known_rows)
    allowed = admissible(map(total, branches), limit)
    return Candidate(split, branches, score(branches, sample.weight(), impurity), allowed)


def candidates(sample: Sample, impurity: Impurity = gini, limit: Number = 0) -> list[Candidate]:
    """Every split of a node with its score, by column and then by threshold."""
    return [
        assess(sample, split, impurity, limit)
        for attribute in range(len(sample.table.attributes))
        for split in splits(sample, attribute)
    ]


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
