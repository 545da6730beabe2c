"""A request as a learner of one profile sees it, and where its rounding leaves room for doubt."""

import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, compress
from typing import Final

from reference_tree.arithmetic import exact
from reference_tree.table import Row, Value

from ...clauses import Clause
from ...dialects.losses import LOSSES, Loss
from ...dialects.numbers import Precision
from ...dialects.profile import Profile
from ...dialects.score import Score
from ...engine import GAP, NodeRows, RankedTable, filled, level_sizes, unit
from ...protocol.request import Cells, Request
from ...protocol.splits import Threshold
from ..findings import Coverage


def out_of_scope(request: Request, profile: Profile) -> str | None:
    """Why a request is not valid under a profile, if it is not."""
    weighed = list(compress(request.rows, request.row_weights))
    if not profile.zero_weight.sent and len(weighed) < len(request.rows):
        return "the profile leaves rows of weight zero undefined"
    if not any(map(profile.prepare.usable, weighed)):
        return "the profile leaves no usable row"
    if sum(request.row_weights) > sys.float_info.max / 2:
        return "the weights add up to more than float64 holds"
    if profile.sums.bits < 53 and not all(1e-30 < w < 1e30 for w in request.row_weights if w):
        return "a weight is near the limits of float32"
    if (largest := profile.precision.largest) < sys.float_info.max:
        numbers = (cell for cell in request.cells() if isinstance(cell, int | float))
        if any(abs(x) > largest for x in numbers):
            return "a value is beyond float32's range"
    return _unfit_targets(request, profile) if request.regresses else None


def _unfit_targets(request: Request, profile: Profile) -> str | None:
    if profile.pruning.of_classes:
        return f"pruning {profile.pruning.name} has no meaning for targets"
    largest = 1e100 if profile.sums.bits == 53 else 1e15
    if not all(1 / largest < abs(target) < largest for target in request.targets if target):
        return f"a target's square is near the limits of {profile.sums.name}"
    if request.options["criterion"] == "poisson":
        entries = compress(zip(request.rows, request.targets), request.row_weights)
        if min(request.targets) < 0 or not any(
            t for row, t in entries if profile.prepare.usable(row)
        ):
            return "under poisson no target may be negative, and one has to be above zero"
    return None


@lru_cache(maxsize=2**16)
def _held(number: float, bits: int) -> Fraction:
    # Doubles and the decimals that they print as sort alike, so either reading routes rows alike.
    return exact(_PRECISIONS[bits].held(number))


_FITS_A_DOUBLE: Final = 10**308
"""An integer, since comparing a fraction with so large a float is slow."""
_PRECISIONS: Final = {p.bits: p for p in Precision.axis.values.values() if isinstance(p, Precision)}


def _read(row: Cells, bits: int) -> Row:
    return tuple([c if c is None or isinstance(c, str) else _held(c, bits) for c in row])


def given_table(request: Request, bits: int) -> RankedTable:
    """The rows in use, at a precision."""
    weights, places = request.row_weights, {name: k for k, name in enumerate(request.classes)}
    return RankedTable(
        request.attributes,
        request.classes,
        tuple(_read(row, bits) for row in compress(request.rows, weights)),
        tuple(places[label] for label in compress(request.labels, weights)),
        tuple(_held(weight, 53) for weight in weights if weight),
        tuple(compress(range(1, len(weights) + 1), weights)),
    )


class Problem:
    """The prepared table, the filled queries and the options in force."""

    def __init__(self, request: Request, profile: Profile, fills: Row | None = None) -> None:
        self.request, self.profile, self.coverage = request, profile, Coverage()
        self.given = given_table(request, profile.precision.bits)
        self._given_root = root = NodeRows.root(self.given)
        self.exact_sums = root.denominator.bit_count() == 1 and root.size < 2**profile.sums.bits
        self.fills = fills or next(self.right_fills())
        self.table = profile.prepare.apply(self.given, self.fills)
        self.rows = root if self.table is self.given else NodeRows.root(self.table)
        self.weight, self.unit = self.rows.weight(), unit(self.rows)
        self.criterion = self._criterion(request.options.get("criterion"))
        self.loss = self.criterion if isinstance(self.criterion, Loss) else None
        """The criterion, if the table has targets."""
        self.max_depth = profile.max_depth.limit(request.options.get("max_depth"))
        self.limit = profile.min_leaf_weight.limit(
            request.options.get("min_leaf_weight"), self.unit
        )
        self.epsilon, self.least_gap = (
            _held(profile.epsilon.name, 53),
            _held(profile.least_gap.number, 53),
        )
        self.target_rounding = profile.sums.target_rounding(request.targets)

    def _criterion(self, named: str | None) -> Score:
        if named in LOSSES:
            return LOSSES[named](list(map(float, self.request.classes)))
        declared = self.profile.criterion
        own = declared.free or named is None or (declared.mistake and named == "gini")
        found = declared if own else declared.axis.value(named)
        assert isinstance(found, Score)
        return found

    def right_fills(self) -> Iterator[Row]:
        """Each right choice of fills: there are several where modes tie."""
        root, profile = self._given_root, self.profile
        slack = Fraction(0) if self.exact_sums else root.weight() * profile.sums.rounding
        number = profile.fill_value
        constant = None if number.free else _held(number.name, profile.precision.bits)
        return profile.prepare.fills(root, constant, slack)

    @cached_property
    def queries(self) -> list[Row]:
        read = [_read(query, self.profile.precision.query_bits) for query in self.request.queries]
        return (
            [filled(q, self.fills) for q in read]
            if self.fills.count(None) < len(self.fills)
            else read
        )

    @cached_property
    def gappy(self) -> list[bool]:
        """For each attribute, whether the table as given has a gap in it."""
        return [GAP in ranks for ranks in self.given.ranks]

    @property
    def limit_clause(self) -> Clause:
        """The clause that sets the leaf limit: the request's own, or the default."""
        return "D6" if "min_leaf_weight" in self.request.options else "D7"

    def number(self, row: int, attribute: int) -> Fraction:
        """A known continuous value."""
        return exact(self.table.rows[row][attribute])

    def is_exact(self, number: Fraction) -> bool:
        """Whether the declared precision holds a number exactly."""
        return self.profile.precision.held(float(number)) == number

    def fill_slack(self, attribute: int, value: Value) -> Fraction:
        """How far a learner's own copy of a value may be off, if it is a computed fill."""
        levels, fill = self.given.levels[attribute], self.fills[attribute]
        if not (isinstance(fill, Fraction) and levels and value == fill):
            return Fraction(0)
        ends, profile = (levels[0], levels[-1], fill), self.profile
        if profile.prepare.sums:
            return max(map(abs, ends)) * profile.sums.rounding + profile.precision.rounding(*ends)
        if not profile.prepare.method or all(map(self.is_exact, [fill, *levels])):
            return Fraction(0)
        return profile.precision.rounding(*ends)

    def cuts(self, attribute: int, low: Fraction, high: Fraction) -> Iterator[Threshold]:
        """The splits that the profile allows between two of a node's neighbouring values."""
        levels = self.table.levels[attribute]
        for pair in self.profile.candidates.neighbours(low, high, levels):
            yield self._cut(attribute, *pair)

    def cut(self, attribute: int, low: Fraction, high: Fraction) -> Threshold:
        """The first split allowed between two values, which says where else it may lie."""
        first, *others = self.profile.candidates.neighbours(low, high, self.table.levels[attribute])
        cut = self._cut(attribute, *first)
        if self.places_freely:
            return Threshold(attribute, cut.threshold, cut.strict, None, (low, high), (low, high))
        if not others:
            return cut
        last = self._cut(attribute, *others[-1])
        ends = (cut.zone or [cut.threshold])[0], (last.zone or [last.threshold])[-1]
        return Threshold(attribute, cut.threshold, cut.strict, None, (low, high), ends)

    @property
    def places_freely(self) -> bool:
        return self.profile.threshold.free or self.profile.candidates.anywhere

    def _cut(self, attribute: int, low: Fraction, high: Fraction) -> Threshold:
        middle, profile = (low + high) / 2, self.profile
        slack = self.fill_slack(attribute, low) + self.fill_slack(attribute, high)
        if not all(map(self.is_exact, (low, middle, high))):
            slack += profile.precision.rounding(low, high) + self.epsilon
        least, threshold, most = (
            profile.threshold.place(low, x, high, self.given.levels[attribute])
            for x in (middle - slack, middle, middle + slack)
        )
        strict = profile.equality.strict or threshold == high
        zone = (least, most) if least < most else None
        return Threshold(attribute, threshold, strict, zone, (low, high))

    def too_close(self, split: Threshold, value: Fraction) -> bool:
        """Whether rounding may send a query either way at a split."""
        distance, slack = abs(value - split.threshold), self.fill_slack(split.attribute, value)
        if split.zone and split.between and split.between[0] < value < split.between[1]:
            slack += split.zone[1] - split.zone[0]
        # 2^-24 prints with fewer digits than it has, so it is read as just off a cut that it is on.
        is_finite = abs(split.threshold) < _FITS_A_DOUBLE
        same_double = is_finite and float(value) == float(split.threshold)
        return (distance > 0 and (same_double or distance <= self.epsilon)) or 0 < slack >= distance

    def doubt(self) -> str | None:
        """How rounding may have changed the whole tree, if it may."""
        weights, gaps = self.table.weights, any(GAP in ranks for ranks in self.table.ranks)
        if gaps and self.profile.gap_training.shares_out and max(weights) > min(weights) * 2**90:
            return "the weights are so far apart that the spec's own rounding of shares shows"
        fills = (
            self._fill_doubt(j, v) for j, v in enumerate(self.fills) if isinstance(v, Fraction)
        )
        return next(filter(None, fills), None) if self.profile.prepare.method else None

    def _fill_doubt(self, j: int, value: Fraction) -> str | None:
        name, levels, slack = (
            repr(self.table.attributes[j].name),
            self.given.levels[j],
            self.fill_slack(j, value),
        )
        by_sums = self.profile.prepare.sums
        if not self.exact_sums and not by_sums:
            sizes = level_sizes(self._given_root, j)
            near = sum(sizes) * self.profile.sums.rounding
            if any(abs(2 * below - sum(sizes)) <= near for below in accumulate(sizes)):
                return f"the weights that decide the fill of {name} are within rounding of a tie"
        computed = slack and self.gappy[j] and (by_sums or value not in levels)
        if computed and any(abs(value - level) <= slack for level in levels):
            return f"the fill of {name} is within rounding of one of its values"
        return None
