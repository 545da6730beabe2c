"""Rules that learners follow by mistake. They explain failures, and no profile may state one."""

from collections.abc import Sequence
from fractions import Fraction

from reference_tree.missing import filling

from ..engine import NodeRows, Ratio, Sweep
from .discrete import SortedGroups
from .gap_query import Fork, LikeTraining, QueryRule, Shares
from .gap_score import GapScore, known_share
from .gap_training import Fractional
from .preparation import Mean, Median
from .score import Branches, Score


class ErrorRate(Score):
    name = "error-rate"
    says = "splits were scored by how far they lower the errors"
    departs = ("C4",)
    mistake = True

    def score(self, branches: Branches) -> float:
        lowered = sum(map(max, branches)) - max(map(sum, zip(*branches)))
        return lowered / sum(map(sum, branches))


def _gini(weights: Sequence[float]) -> float:
    whole = sum(weights)
    return 1 - sum((weight / whole) ** 2 for weight in weights)


class EvenBranches(Score):
    name = "unweighted-branches"
    says = "the branches' impurities were averaged evenly"
    mistake = True

    def score(self, branches: Branches) -> float:
        return _gini(list(map(sum, zip(*branches)))) - sum(map(_gini, branches)) / len(branches)


class RhoTwice(GapScore):
    name = "rho-twice"
    says = "rho were applied twice"
    mistake = True

    def rate(
        self, gain: float, sweep: Sweep, branches: list[list[int]], j: int
    ) -> tuple[float, float]:
        return gain * known_share(sweep, branches), 1.0


class RhoByRows(GapScore):
    name = "rho-by-rows"
    says = "rho counted rows, not weight"
    mistake = True
    departs = ("D1",)

    def rate(
        self, gain: float, sweep: Sweep, branches: list[list[int]], j: int
    ) -> tuple[float, float]:
        return gain * sum(map(len, branches)) / len(sweep.node.parts), known_share(sweep, branches)


class SharedEvenly(Fractional):
    name = "evenly"
    says = "a row with a gap were shared out evenly"
    mistake = True

    def shares(self, node: NodeRows, branches: Sequence[list[int]]) -> list[Ratio] | None:
        return [(1, len(branches))] * len(branches)


class CopiedWhole(Fractional):
    name = "copied"
    says = "a row with a gap entered every branch at full weight"
    mistake = True

    def shares(self, node: NodeRows, branches: Sequence[list[int]]) -> list[Ratio] | None:
        return [(1, 1)] * len(branches)


class EvenPaths(QueryRule):
    name = "evenly"
    says = "a query with a gap gave every path the same weight"
    mistake = True

    def shares(self, fork: Fork) -> Shares:
        return [1 / len(fork.weights)] * len(fork.weights)


class GroupsByCount(SortedGroups):
    name = "groups-by-count"
    mistake = True
    says = "values were sorted into two groups by one class's weight, not its share"

    def key(self, last_class: int, whole: int) -> Fraction:
        return Fraction(last_class)


class SurrogatesThenRows(LikeTraining):
    name = "surrogate-then-rows"
    mistake = True
    says = "a query that no surrogate places took the child with more rows"

    def shares(self, fork: Fork) -> Shares:
        most = max(fork.rows)
        return None if fork.rows.count(most) > 1 else fork.only(fork.rows.index(most))


class RhoLostInGroups(GapScore):
    name = "rho-lost-in-groups"
    mistake = True
    says = "rho were left out for discrete attributes that declare three values or more"

    def rate(
        self, gain: float, sweep: Sweep, branches: list[list[int]], j: int
    ) -> tuple[float, float]:
        grouped = len(sweep.node.table.attributes[j].values) > 2
        return gain, known_share(sweep, branches) if grouped else 1.0


class UnweightedMean(Mean):
    name = "unweighted-mean"
    says = "gaps were filled with a mean that ignores weights"
    mistake = True

    def fill(self, values: list[Fraction], weights: list[Fraction]) -> Fraction:
        return filling.mean(values, [1] * len(values))


class UnweightedMedian(Median):
    name = "unweighted-median"
    mistake = True
    says = "gaps were filled with a median that ignores weights"

    def fill(self, values: list[Fraction], weights: list[Fraction]) -> Fraction:
        return filling.median(values, [1] * len(values))


class LowerMedian(Median):
    name = "lower-median"
    says = "an even median were the lower of its two values"
    mistake = True

    def fill(self, values: list[Fraction], weights: list[Fraction]) -> Fraction:
        middle = filling.median(values, weights)
        return max(value for value in values if value <= middle)


class UpperMedian(Median):
    name = "upper-median"
    says = "an even median were the higher of its two values"
    mistake = True

    def fill(self, values: list[Fraction], weights: list[Fraction]) -> Fraction:
        middle = filling.median(values, weights)
        return min(value for value in values if value >= middle)
