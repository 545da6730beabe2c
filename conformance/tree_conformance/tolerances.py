"""Every allowance that the judge makes for a learner's rounding, each with its reason.

The judge computes exactly, and a learner computes in floats. So no figure is compared for equality.
An allowance that is too narrow accuses a right learner, and one that is too wide passes a bug. Each
one here is therefore derived from the float format that the profile declares, and from the size of
the numbers that went into the figure. None is set by what some library happened to need.

Most generated tables hold small multiples of a power of two, whose sums floats hold exactly. Where
it matters the callers ask whether that is so (`Problem.exact_sums`), and then allow nothing, since
slack there would hide a `>` written for `>=`.

A profile may widen two things of its own: `epsilon` and `least_gap`, in `dialects/numbers.py`.
"""

from collections.abc import Sequence
from fractions import Fraction
from statistics import median_low
from typing import Final

MOST_EPSILON: Final = 1e-5
MOST_LEAST_GAP: Final = 1e-4
"""The most that a profile may declare. No bundled library's own constant is above 1e-5, and much
more would be a rule of its own, and no longer rounding.
"""
SURELY_APART: Final = 1e-4
"""Scores that differ by this much tie for no learner: it is ten times `MOST_EPSILON`."""
SURELY_GAINS: Final = 100
"""A gain of so many tolerances is not lost to rounding, whatever a free criterion makes of it."""
SHARES_ADD_UP: Final = 1e-6
"""How far the shares that a maintainer's own rule gives may be from 1.

It may compute in float32.
"""


class Float64Values:
    """How far a value, a threshold or a fill may be off in float64."""

    bits = 53
    smallest = Fraction(1, 2**1074)
    """The spacing of the floats next to zero."""
    last_places = 50
    """Three bits short of all. A midpoint is rounded when it is added, halved and printed."""

    def rounding(self, *numbers: Fraction) -> Fraction:
        """How far arithmetic on these values may be off: a few units in the last place."""
        return max(map(abs, numbers)) / (1 << self.last_places) + self.smallest


class Float32Values(Float64Values):
    """How far a value may be off in float32. Printing one loses nothing, which saves a bit."""

    bits, smallest, last_places = 24, Fraction(1, 2**149), 22


class Float64Sums:
    """How far weights, scores and answers may be off in float64."""

    bits = 53
    tolerance = 1e-9
    """For a score, a probability or, relatively, a weight. Thousands of roundings stay far below
    it, and the scores of small tables differ by far more."""
    rounding = Fraction(1, 10**12)
    """For one sum of inexact numbers, relatively: a rounding for each of some thousands of rows."""

    @property
    def few_roundings(self) -> float:
        """Sixteen of them, relatively: what a short formula loses."""
        return 2.0 ** (4 - self.bits)

    def target_rounding(self, targets: Sequence[float]) -> float:
        """How far a mean of some of these may be off: a few roundings, and one for each sum."""
        roundings = self.few_roundings + len(targets) * 2.0**-53
        return roundings * max(map(abs, targets), default=0)

    def subtracted_weight(self, whole: float) -> float:
        """How far a light node's weight may be off, if it was found by subtracting from `whole`.

        That is 128 roundings of the whole. In float32 they would pass real faults, so it is capped.
        """
        return whole * min(2.0 ** (7 - self.bits), 1e-6)

    def subtracted_mean(self, rounding: float, share: float) -> float:
        """How far the mean of a node with this share of the weight may be off, if found that way.

        The error of the whole table's mean grows as the share shrinks, up to about the tolerance.
        """
        return rounding / max(share, self.few_roundings / self.tolerance)

    def at_limit(self, limit: Fraction) -> Fraction:
        """How far short of a limit an inexact weight may fall, and still be taken to reach it."""
        return limit / round(1 / self.tolerance)


class Float32Sums(Float64Sums):
    """How far a sum may be off in float32: some dozens of its roundings, each of 6e-8."""

    bits, tolerance, rounding = 24, 2e-6, Fraction(1, 10**6)


def epsilon_on_gain(epsilon: float, weight: float) -> float:
    """What a profile's `epsilon` comes to in a node's gain.

    Some learners apply it to gain x weight, so it counts for more in a light node. At a thousand
    times any gain ties, so it need grow no further.
    """
    return epsilon and epsilon / min(1.0, max(weight, epsilon / 1000))


def means_apart(targets: Sequence[float]) -> float:
    """How far apart two means of these have to be for every learner to sort them alike."""
    return float(Float64Sums.rounding) * max(map(abs, targets))


def are_blurred(low: float, high: float, rounding: float) -> bool:
    """Whether targets span so little that any tree would pass: each of two may be off both ways."""
    return high - low <= 4 * rounding


def between_replies(tolerance: float) -> float:
    """How far two replies may differ, if each may be off by a tolerance.

    It is at least float32's, which a learner may have on one machine without declaring it.
    """
    return max(2 * tolerance, Float32Sums.tolerance)


def between_weights(slack: float, weight: float, whole: float) -> float:
    """How far two replies' weights of one node may differ, subtraction from the whole included."""
    return slack * abs(weight) + 1e-13 * whole


def between_predictions(slack: float, prediction: float, targets: Sequence[float]) -> float:
    """How far two replies' predictions may differ. An offset or an outlier does not widen it."""
    typical = max(abs(prediction), abs(median_low(targets)))
    return slack * min(max(targets) - min(targets), typical)


def close(got: Sequence[float], due: Sequence[float], slack: float) -> bool:
    return all(abs(a - b) <= slack for a, b in zip(got, due))


def within(got: float, span: Sequence[float]) -> bool:
    return span[0] <= got <= span[1]
