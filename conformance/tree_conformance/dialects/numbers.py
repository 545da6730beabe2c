"""How finely a learner computes. `tolerances.py` says what each float format is allowed."""

import struct
import sys
from typing import Final

from .. import tolerances
from .settings import ANY, Amount, Setting

LARGEST_FLOAT32: Final = (2 - 2**-23) * 2**127
_ONLY_ROUNDING: Final = ", since rounding explains no more"


class Precision(tolerances.Float64Values, Setting, axis="precision", clause="D12"):
    """What values and queries are held in."""

    largest = sys.float_info.max
    query_bits = 53

    def held(self, number: float) -> float:
        return number


class Float64(Precision):
    name = "float64"
    says = "values were held in float64"


class Float32(tolerances.Float32Values, Precision):
    name = "float32"
    says = "values were rounded to float32"
    largest = LARGEST_FLOAT32
    query_bits = 24

    def held(self, number: float) -> float:
        return float(struct.unpack("f", struct.pack("f", number))[0])


class Float32Rows(Float32):
    name = "float32-rows"
    says = "training values were rounded to float32, and queries were not"
    query_bits = 53


class AnyPrecision(Float32):
    name = ANY
    says = "values were held in float64 or float32"

    @property
    def readings(self) -> tuple[Setting, ...]:
        return Float64(), Float32(), Float32Rows()


class Sums(tolerances.Float64Sums, Setting, axis="sums", clause="A4"):
    """What weights, scores and probabilities are held in."""


class Float64Sums(Sums):
    name = "float64"
    says = "weights and probabilities were held in float64"


class Float32Sums(tolerances.Float32Sums, Sums):
    name = "float32"
    says = "weights and probabilities were held in float32"
    lenient = True


class AnySums(Float32Sums):
    name = ANY
    says = "weights and probabilities were held in float64 or float32"


class LeastGap(Setting, axis="least_gap", clause="C2"):
    """Which neighbouring values are never parted. A tolerance, so it cannot be free."""

    adjacent = False
    """Whether values within rounding of each other may stay together."""


class GapOf(LeastGap, Amount):
    says = "values within {} of each other were never parted"
    tried = (0, 1e-7, 1e-5)
    most = tolerances.MOST_LEAST_GAP
    reason = _ONLY_ROUNDING


class Adjacent(LeastGap):
    name = "adjacent"
    says = "neighbouring floats were never parted"
    adjacent = lenient = True


class Epsilon(Setting, axis="epsilon", clause="A2"):
    """The slack in a learner's comparisons. A tolerance, so it cannot be free."""

    name: float


class EpsilonOf(Epsilon, Amount):
    says = "comparisons allowed {} of slack"
    tried = (0, 1e-6, 1e-5)
    lenient = True
    most = tolerances.MOST_EPSILON
    reason = _ONLY_ROUNDING
