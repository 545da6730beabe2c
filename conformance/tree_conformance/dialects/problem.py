"""A request as a learner of one profile sees it, and where its rounding leaves room for doubt."""

import struct
import sys
from bisect import bisect_right
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Final

from reference_tree.arithmetic import exact
from reference_tree.impurity import entropy, gini
from reference_tree.missing import METHODS
from reference_tree.missing.filling import fill
from reference_tree.sample import Sample
from reference_tree.search import unit
from reference_tree.table import Row, Value, build_table

from ..request import Cells, Request
from .profile import Profile
from .splits import Threshold

TOLERANCE: Final = 1e-9
"""How far float64 may leave a score, a probability or (relatively) a weight from the exact one."""
SUM_ROUNDING: Final = Fraction(1, 10**12)
"""How far, relatively, a sum of inexact numbers may be off."""

_LARGEST_FLOAT32: Final = (2 - 2**-23) * 2**127
# A few units in the last place, and the smallest number above zero.
_ROUNDING: Final = {
    "float64": (Fraction(1, 2**50), Fraction(1, 2**1074)),
    "float32": (Fraction(1, 2**22), Fraction(1, 2**149)),
}


def out_of_scope(request: Request, profile: Profile) -> str | None:
    """Why a request is not valid under a profile, if it is not."""
    weighed = [row for row, weight in zip(request.rows, request.row_weights) if weight]
    if profile.zero_weight == "undefined" and len(weighed) < len(request.rows):
        return "the profile leaves rows of weight zero undefined"
    if not any(profile.prepare != "delete" or None not in row for row in weighed):
        return "the profile leaves no usable row"
    if sum(request.row_weights) > sys.float_info.max / 2:
        return "the weights add up to more than float64 holds"
    numbers = (cell for cell in request.cells() if isinstance(cell, int | float))
    if profile.precision == "float32" and any(abs(x) > _LARGEST_FLOAT32 for x in numbers):
        return "a value is beyond float32's range"
    return None


def _rounded(number: float, precision: str) -> float:
    return struct.unpack("f", struct.pack("f", number))[0] if precision == "float32" else number


@lru_cache(maxsize=2**16)
def _held(number: float, precision: str) -> Fraction:
    # Doubles and the decimals that they print as sort alike, so either reading routes rows alike.
    return exact(_rounded(number, precision))


class Problem:
    """The prepared table, the filled queries and the options in force."""

    def __init__(self, request: Request, profile: Profile) -> None:
        self.request, self.profile = request, profile
        rows = [self._read(row) for row in request.rows]
        self.given = build_table(
            request.attributes, rows, request.labels, request.weights, request.classes
        )
        method = METHODS["fractional" if profile.prepare == "none" else profile.prepare]
        self.table, self.fills = method.prepare(self.given)
        self.queries = [fill(self._read(query), self.fills) for query in request.queries]
        self.criterion: str = request.options.get("criterion", profile.criterion)
        self.impurity = gini if self.criterion == "gini" else entropy
        self.max_depth: int | None = request.options.get("max_depth", profile.max_depth)
        self.unit = unit(self.table)
        limit = request.options.get("min_leaf_weight", profile.min_leaf_weight)
        self.limit = self.unit if limit == "unit" else exact(limit)
        self.epsilon, self.least_gap = exact(profile.epsilon), exact(profile.least_gap)
        self.sample = Sample.of(self.table)
        self.weight = self.sample.weight()
        self.exact_sums = self.sample.denominator.bit_count() == 1 and self.sample.size() < 2**53

    def _read(self, row: Cells) -> Row:
        precision = self.profile.precision
        return tuple(c if c is None or isinstance(c, str) else _held(c, precision) for c in row)

    def number(self, row: int, attribute: int) -> Fraction:
        """A known continuous value."""
        return exact(self.table.rows[row][attribute])

    def rounding(self, *numbers: Fraction) -> Fraction:
        """How far arithmetic on these values may be off at the declared precision."""
        relative, least = _ROUNDING[self.profile.precision]
        return max(map(abs, numbers)) * relative + least

    def is_exact(self, number: Fraction) -> bool:
        """Whether the declared precision holds a number exactly."""
        return _rounded(float(number), self.profile.precision) == number

    @cached_property
    def levels(self) -> list[list[Fraction]]:
        """Each continuous attribute's distinct values in the table as given, in order."""
        return [
            [v for _, v in sorted(dict(zip(ranks, column)).items()) if isinstance(v, Fraction)]
            for ranks, column in zip(self.given.ranks, zip(*self.given.rows))
        ]

    def fill_slack(self, attribute: int, value: Value) -> Fraction:
        """How far a learner's own copy of a value may be off, if it is a computed fill."""
        if not isinstance(value, Fraction) or value != self.fills[attribute]:
            return Fraction(0)
        ends = self.levels[attribute][0], self.levels[attribute][-1]
        if self.profile.prepare == "mean":
            return max(map(abs, ends)) * SUM_ROUNDING + self.rounding(*ends)
        exactly = all(map(self.is_exact, [value, *self.levels[attribute]]))
        return Fraction(0) if exactly else self.rounding(*ends)

    def cut(self, attribute: int, low: Fraction, high: Fraction) -> Threshold:
        """The profile's split between two neighbouring values."""
        middle = (low + high) / 2
        slack = self.fill_slack(attribute, low) + self.fill_slack(attribute, high)
        if not all(map(self.is_exact, (low, middle, high))):
            slack += self.rounding(low, high) + self.epsilon
        least, threshold, most = (
            self._placed(attribute, low, x) for x in (middle - slack, middle, middle + slack)
        )
        zone = (least, most) if least < most else None
        return Threshold(attribute, threshold, self.profile.equality, zone, (low, high))

    def _placed(self, attribute: int, low: Fraction, middle: Fraction) -> Fraction:
        if self.profile.threshold == "training-value":
            levels = self.levels[attribute]
            return max(low, levels[max(0, bisect_right(levels, middle) - 1)])
        return low if self.profile.threshold == "lower-value" else middle

    def too_close(self, split: Threshold, value: Value) -> bool:
        """Whether rounding may send a query either way at a split."""
        if not (isinstance(split.threshold, Fraction) and isinstance(value, Fraction)):
            return False
        distance, slack = abs(value - split.threshold), self.fill_slack(split.attribute, value)
        if split.zone and split.between and split.between[0] < value < split.between[1]:
            slack += split.zone[1] - split.zone[0]
        return 0 < distance <= self.epsilon or (slack > 0 and distance <= slack)

    def doubt(self) -> str | None:
        """How rounding may have changed the whole tree, if it may."""
        weights, gaps = self.table.weights, any(-1 in ranks for ranks in self.table.ranks)
        shared_out = gaps and self.profile.gap_training == "fractional"
        if shared_out and max(weights) > min(weights) * 2**90:
            return "the weights are so far apart that the spec's own rounding of shares shows"
        return self._fill_doubt()

    def _fill_doubt(self) -> str | None:
        root = Sample.of(self.given)
        for j, value in enumerate(self.fills):
            if value is None:
                continue
            name, slack = self.table.attributes[j].name, self.fill_slack(j, value)
            if not self.exact_sums and self._evenly_weighed(root, j):
                return f"the weights that decide the fill of {name} are within rounding of a tie"
            if isinstance(value, Fraction) and slack and -1 in self.given.ranks[j]:
                computed = self.profile.prepare == "mean" or value not in self.levels[j]
                if computed and any(abs(value - level) <= slack for level in self.levels[j]):
                    return f"the fill of {name} is within rounding of one of its values"
        return None

    def _evenly_weighed(self, root: Sample, attribute: int) -> bool:
        weights = [root.weight(same) for same in root.grouped(attribute, root.known(attribute))]
        whole = sum(weights)
        if not self.table.attributes[attribute].continuous:
            return sum(max(weights) - weight <= whole * SUM_ROUNDING for weight in weights) > 1
        halves = (abs(2 * below - whole) <= whole * SUM_ROUNDING for below in accumulate(weights))
        return self.profile.prepare == "median" and any(halves)
