"""What a split is worth (article 1.3 and Q1)."""

from collections.abc import Sequence
from fractions import Fraction

from .arithmetic import Measure, Number, exact, proportions, total, weighted_sum
from .impurity import Impurity, gini

Branches = Sequence[Sequence[Number]]
"""For each branch, the weight of each class among the rows that know the attribute."""


def weighted_impurity(branches: Branches, impurity: Impurity = gini) -> Measure:
    """[C6] The impurity after a split: each branch's, weighted by its size.

    >>> weighted_impurity([[4, 1], [0, 5]])
    Fraction(4, 25)
    """
    sizes = proportions(total(branch) for branch in branches)
    return weighted_sum(sizes, [impurity(branch) for branch in branches])


def gain(branches: Branches, impurity: Impurity = gini) -> Measure:
    """[C6] [F1] The impurity before a split minus that after it, both on the known rows alone.

    >>> gain([[4, 1], [0, 5]]), gain([[4, 0], [0, 6]])  # at 165, the article's working; at 155
    (Fraction(8, 25), Fraction(12, 25))
    """
    before = impurity([total(weights) for weights in zip(*branches)])
    return weighted_sum([1, -1], [before, weighted_impurity(branches, impurity)])


def rho(known_weight: Number, node_weight: Number) -> Fraction:
    """[F2] The share of a node that knows an attribute.

    >>> rho(90, 100)
    Fraction(9, 10)
    """
    return exact(known_weight) / exact(node_weight)


def score(branches: Branches, node_weight: Number, impurity: Impurity = gini) -> Measure:
    """[F2] What splits are compared by: rho x gain.

    >>> score([[4, 0], [0, 4]], node_weight=10)
    Fraction(2, 5)
    """
    known_weight = total(total(branch) for branch in branches)
    return weighted_sum([rho(known_weight, node_weight)], [gain(branches, impurity)])
