"""C4.5's filters on gain ratio, as Weka's J48 applies them."""

from fractions import Fraction
from math import log2
from typing import Final

from .limits import Limit, leaf_limit
from .place import Place

BELOW_MEAN: Final = 0.001
"""An attribute competes if its gain is no further than this below the mean gain."""


def side_limit(place: Place, known: list[int]) -> Limit | None:
    """A cut needs a tenth of the known weight per class on each side, up to 25. None bars all."""
    problem = place.problem
    tenth = place.sample.weight(known) / (10 * len(problem.table.classes))
    least = problem.limit if tenth <= problem.limit else min(tenth, Fraction(25))
    return leaf_limit(place, least) if len(known) >= 2 * least - problem.epsilon else None


def penalty(place: Place, cuts: int) -> float:
    """What a continuous attribute pays for having had a choice of cuts."""
    return log2(cuts) / float(place.weight)


def enters_mean(place: Place, attribute: int) -> bool:
    """An attribute with very many values is left out of the mean gain, unless all are like it."""
    table = place.problem.table
    many = [
        not a.continuous and 10 * len(a.values) >= 3 * len(table.rows) for a in table.attributes
    ]
    return not many[attribute] or all(many)
