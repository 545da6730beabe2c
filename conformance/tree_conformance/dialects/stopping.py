"""When growth ends by the article: the stopping rule and the two limits."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Final

from reference_tree.arithmetic import exact

from ..engine import NodeRows
from .settings import ANY, Amount, FreesStop, Setting, Waivers

BY_ROWS: Final[Waivers] = ("weight-is-copies", "weight-scale")
"""The invariants that a rule sets aside if it may count rows, or compare a weight with a number."""


class Stopping(Setting, axis="stopping", clause="D4"):
    """A value of your own needs `name` and `stops`."""

    waives: Waivers = (*BY_ROWS, "perfect-split", "target-scale", "target-shift")
    adds = True
    """Whether `stops` can be true."""

    def stops(self, weights: Sequence[float], rows: int, score: float) -> bool:
        """Whether a node is a leaf, given its class weights, its rows and its best score."""
        return False


class WhenNothingGains(Stopping):
    name = "no-gain"
    says = "it stopped only when nothing gained"
    waives = ()
    adds = False


class AnyStopping(FreesStop, Stopping):
    name = ANY
    says = "it stopped early by a rule of its own"
    adds = False
    waives = (*BY_ROWS, "target-scale", "target-shift")


class ZeroGain(Setting, axis="zero_gain", clause="D4"):
    splits = False
    """Whether an impure node may be split though nothing is gained."""


class StopAtZero(ZeroGain):
    name = "stop"
    says = "a split had to gain something"


class SplitAtZero(ZeroGain):
    name = "split"
    says = "a split could gain nothing"
    splits = True
    lenient = True


class AnyZeroGain(SplitAtZero):
    name = ANY
    says = "even a node of one class could be split"


Ruler = tuple[Callable[[int], int], int]
"""What a row counts for, and how many of that make 1."""


class LimitCounts(Setting, axis="limit_counts", clause="D6"):
    weight = True

    def ruler(self, node: NodeRows) -> Ruler:
        return node.parts.__getitem__, node.denominator


class CountsWeight(LimitCounts):
    name = "weight"
    says = "the leaf limit counted weight"


class CountsRows(LimitCounts):
    name = "rows"
    says = "the leaf limit counted rows"
    weight = False
    departs = ("D6", "D1", "D10")
    waives = ("limits",)

    def ruler(self, node: NodeRows) -> Ruler:
        return (lambda row: 1), 1


class AnyLimitCounts(CountsRows):
    name = ANY
    says = "the leaf limit counted weight or rows"

    @property
    def readings(self) -> tuple[Setting, ...]:
        return CountsWeight(), CountsRows()


class LeafLimit(Setting, axis="min_leaf_weight", clause="D7"):
    def limit(self, named: float | None, unit: Fraction) -> Fraction:
        """The limit in force, given the one that the request names."""
        return unit if named is None else exact(named)


class TheUnit(LeafLimit):
    name = "unit"
    says = "the default leaf limit were the unit"


class LimitOf(LeafLimit, Amount):
    says = "the default leaf limit were {}"
    tried = (0, 1, 2, 3, 5)
    waives = (*BY_ROWS, "best-split")
    idle = 1

    def limit(self, named: float | None, unit: Fraction) -> Fraction:
        return exact(self.name if named is None else named)


class AnyLeafLimit(FreesStop, LeafLimit):
    name = ANY
    says = "it had a leaf limit of its own"
    waives = ("best-split", *BY_ROWS)
    departs = ("D7", "D6")

    def limit(self, named: float | None, unit: Fraction) -> Fraction:
        return Fraction(0)


class DepthLimit(Setting, axis="max_depth", clause="D5"):
    def limit(self, named: int | None) -> int | None:
        """The limit in force, given the one that the request names."""
        return named


class NoDepthLimit(DepthLimit):
    name = None
    says = "depth had no limit by default"


class DepthOf(DepthLimit, Amount):
    says = "depth were limited to {} by default"
    tried = (30,)
    whole = True

    def limit(self, named: int | None) -> int | None:
        return int(self.name) if named is None else named


class AnyDepthLimit(DepthLimit):
    name = ANY
    says = "it had a depth limit of its own"

    def limit(self, named: int | None) -> int | None:
        return None
