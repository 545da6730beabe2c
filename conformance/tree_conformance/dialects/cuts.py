"""Continuous splits: which are tried, where the threshold lies, and who gets a value on it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from .settings import ANY, Freedom, Setting, Situation, Waivers

Levels = Sequence[Fraction]
"""An attribute's distinct values in the whole table, in order."""


class Candidates(Setting, axis="candidates", clause="C2"):
    def neighbours(self, low: Fraction, high: Fraction, levels: Levels) -> list[Levels]:
        """The pairs of values that a cut may lie between, to part a node's `low` and `high`."""
        return [(low, high)]

    anywhere = False
    """Whether a cut may lie anywhere between the two."""


class OfTheNode(Candidates):
    name = "node"
    says = "cuts lay between the node's own values"


class OfTheTable(Candidates):
    name = "table"
    says = "cuts were found once, for the whole table"

    def neighbours(self, low: Fraction, high: Fraction, levels: Levels) -> list[Levels]:
        inside = levels[bisect_right(levels, low) : bisect_left(levels, high)]
        return list(pairwise([low, *inside, high]))


class OfTheTableAndZero(OfTheTable):
    """LightGBM's cuts: zero has a bin of its own, whose edges replace the nearest cuts."""

    name = "table-and-zero"
    says = "cuts were found once for the whole table, and hugged zero"
    edge = Fraction(1.0000000180025095e-35)

    def neighbours(self, low: Fraction, high: Fraction, levels: Levels) -> list[Levels]:
        around = [(-2 * self.edge, Fraction(0)), (Fraction(0), 2 * self.edge)]
        edges: list[Levels] = [pair for pair in around if low < sum(pair) / 2 < high]
        others = [p for p in super().neighbours(low, high, levels) if not p[0] <= 0 <= p[1]]
        return sorted(edges + others, key=sum) or [(low, high)]


class AnyCandidates(Candidates):
    name = ANY
    says = "it tried only some of the splits"
    anywhere = True
    waives: Waivers = (
        "best-split",
        "order-preserving-map",
        "weight-is-copies",
        "zero-weight",
    )

    def frees(self, at: Situation) -> Freedom:
        return Freedom.CHOICE | Freedom.STOP


class RandomCandidates(AnyCandidates):
    name = "random"
    says = "it tried splits at random"
    waives = (
        *AnyCandidates.waives,
        "perfect-split",
        "row-order",
        "column-order",
        "class-names",
        "weight-scale",
        *(
            "constant-column",
            "all-missing-column",
            "earlier-request",
            "target-shift",
            "target-scale",
        ),
    )


class Placement(Setting, axis="threshold", clause="C2"):
    def place(self, low: Fraction, middle: Fraction, high: Fraction, levels: Levels) -> Fraction:
        """The threshold between two neighbours, given their middle."""
        return middle


class Midpoint(Placement):
    name = "midpoint"
    says = "the threshold were the midpoint"


class LowerValue(Placement):
    name = "lower-value"
    says = "the threshold were the lower of the two values"

    def place(self, low: Fraction, middle: Fraction, high: Fraction, levels: Levels) -> Fraction:
        return low


class TrainingValue(LowerValue):
    name = "training-value"
    says = "the midpoint were lowered to a value of the training table"

    def place(self, low: Fraction, middle: Fraction, high: Fraction, levels: Levels) -> Fraction:
        return max(low, levels[max(0, bisect_right(levels, middle) - 1)])


class UpperValue(Placement):
    name = "upper-value"
    says = "the threshold were the higher of the two values"

    def place(self, low: Fraction, middle: Fraction, high: Fraction, levels: Levels) -> Fraction:
        return high


class AnyPlacement(Placement):
    name = ANY
    says = "it placed thresholds elsewhere between the two values"


class Equality(Setting, axis="equality", clause="C3"):
    strict = False
    """Whether a cut asks `<`."""


class EqualGoesLow(Equality):
    name = "low"
    says = "a value equal to the threshold took the first branch"


class EqualGoesHigh(Equality):
    name = "high"
    says = "a value equal to the threshold took the second branch (`<` for `<=`)"
    strict = True


class AnyEquality(Equality):
    name = ANY
    says = "a value equal to the threshold took either branch"
    waives = ("best-split",)
