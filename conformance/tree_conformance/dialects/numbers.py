"""How finely a learner computes."""

import struct
from collections.abc import Sequence
from fractions import Fraction
from typing import Final

from .settings import ANY, Amount, Setting

LARGEST_FLOAT32: Final = (2 - 2**-23) * 2**127
_ONLY_ROUNDING: Final = ", since rounding explains no more"


class Precision(Setting, axis="precision", clause="D12"):
    """What values and queries are held in."""

    bits, largest = 53, 1.7976931348623157e308
    smallest = Fraction(1, 2**1074)
    query_bits = 53

    def held(self, number: float) -> float:
        return number

    def rounding(self, *numbers: Fraction) -> Fraction:
        """How far arithmetic on these values may be off: a few units in the last place."""
        return max(map(abs, numbers)) / (1 << self.bits - 3) + self.smallest


class Float64(Precision):
    name, says = "float64", "values were held in float64"


class Float32(Precision):
    name, says = "float32", "values were rounded to float32"
    bits, largest, smallest = 24, LARGEST_FLOAT32, Fraction(1, 2**149)
    query_bits = 24

    def held(self, number: float) -> float:
        return float(struct.unpack("f", struct.pack("f", number))[0])

    def rounding(self, *numbers: Fraction) -> Fraction:
        return max(map(abs, numbers)) / 2**22 + self.smallest


class Float32Rows(Float32):
    name, says = "float32-rows", "training values were rounded to float32, and queries were not"
    query_bits = 53


class AnyPrecision(Float32):
    name, says = ANY, "values were held in float64 or float32"

    @property
    def readings(self) -> tuple[Setting, ...]:
        return Float64(), Float32(), Float32Rows()


class Sums(Setting, axis="sums", clause="A4"):
    """What weights, scores and probabilities are held in."""

    bits, tolerance = 53, 1e-9
    """How far a score, a probability or, relatively, a weight may be from the exact one."""
    rounding = Fraction(1, 10**12)
    """How far, relatively, a sum of inexact numbers may be off."""

    @property
    def few_roundings(self) -> float:
        return 2.0 ** (4 - self.bits)

    def target_rounding(self, targets: Sequence[float]) -> float:
        """How far a mean of some of these may be off: a few roundings, and one for each sum."""
        roundings = self.few_roundings + len(targets) * 2.0**-53
        return roundings * max(map(abs, targets), default=0)


class Float64Sums(Sums):
    name, says = "float64", "weights and probabilities were held in float64"


class Float32Sums(Sums):
    name, says, lenient = "float32", "weights and probabilities were held in float32", True
    bits, tolerance, rounding = 24, 2e-6, Fraction(1, 10**6)


class AnySums(Float32Sums):
    name, says = ANY, "weights and probabilities were held in float64 or float32"


class LeastGap(Setting, axis="least_gap", clause="C2"):
    """Which neighbouring values are never parted. A tolerance, so it cannot be free."""

    gap: float = 0
    adjacent = False
    """Whether values within rounding of each other may stay together."""


class GapOf(LeastGap, Amount):
    says, tried, most = "values within {} of each other were never parted", (0, 1e-7, 1e-5), 1e-4
    reason = _ONLY_ROUNDING

    def __init__(self, number: float) -> None:
        super().__init__(number)
        self.gap = number


class Adjacent(LeastGap):
    name, says = "adjacent", "neighbouring floats were never parted"
    adjacent = lenient = True


class Epsilon(Setting, axis="epsilon", clause="A2"):
    """The slack in a learner's comparisons. A tolerance, so it cannot be free."""

    name: float


class EpsilonOf(Epsilon, Amount):
    says, tried, most, lenient = "comparisons allowed {} of slack", (0, 1e-6, 1e-5), 1e-5, True
    reason = _ONLY_ROUNDING
