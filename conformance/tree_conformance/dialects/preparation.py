"""What is done to the table before growing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from reference_tree.arithmetic import exact
from reference_tree.missing import filling
from reference_tree.table import Row, Value

from ..clauses import Clause
from ..engine import NodeRows, RankedTable, filled, level_sizes, prepared
from .settings import ANY, Amount, Setting, Waivers


class Preparation(Setting, axis="prepare", clause="M1"):
    method = ""
    """The article's missing-value method that is nearest to it, if it takes the place of one."""
    keeps_gaps = True
    """Whether the tree may still meet rows with a gap."""
    sums = False
    """Whether a fill comes of adding many numbers, and so is rounded more."""

    def usable(self, row: Sequence[object]) -> bool:
        return True

    def fills(self, root: NodeRows, constant: Value, slack: Fraction) -> Iterator[Row]:
        """Each right choice of fills, the reference's first.

        `constant` is the profile's `fill_value`. Weights tie within `slack`.
        """
        yield (None,) * len(root.table.attributes)

    def apply(self, table: RankedTable, fills: Row) -> RankedTable:
        return table


class AsGiven(Preparation):
    name = "none"
    says = "the table were used as given"


class Deletion(Preparation):
    name = "delete"
    says = "incomplete rows were left out"
    departs = ("M2",)
    method = "delete"
    keeps_gaps = False
    waives = ("all-missing-column",)

    def usable(self, row: Sequence[object]) -> bool:
        return None not in row

    def apply(self, table: RankedTable, fills: Row) -> RankedTable:
        return prepared(table, "delete")[0]


class Fill(Preparation):
    """A value of your own needs `name` and `fill`. Discrete gaps take the mode."""

    method = "mean"
    keeps_gaps = False
    departs: tuple[Clause, ...] = ("M4",)
    waives: Waivers = ("all-missing-query", "best-split-with-gaps", "all-missing-column")
    sums = True

    def fill(self, values: list[Fraction], weights: list[Fraction]) -> Fraction | float:
        """The fill of a continuous attribute, from its known values and their rows' weights."""
        raise NotImplementedError

    def _continuous(self, root: NodeRows, j: int, constant: Value) -> Value:
        table, known = root.table, root.known(j)
        values = [exact(table.rows[i][j]) for i in known]
        return exact(self.fill(values, [table.weights[i] for i in known])) if known else None

    def _discrete(self, root: NodeRows, j: int, slack: Fraction) -> list[Value]:
        sizes = level_sizes(root, j)
        least = max(sizes, default=0) - slack * root.denominator
        modes = [(size, name) for size, name in zip(sizes, root.table.levels[j]) if size >= least]
        return [name for size, name in sorted(modes, key=lambda m: -m[0]) if size] or [None]

    def fills(self, root: NodeRows, constant: Value, slack: Fraction) -> Iterator[Row]:
        return product(
            *(
                [self._continuous(root, j, constant)]
                if a.continuous
                else self._discrete(root, j, slack)
                for j, a in enumerate(root.table.attributes)
            )
        )

    def apply(self, table: RankedTable, fills: Row) -> RankedTable:
        return replace(table, rows=tuple(filled(row, fills) for row in table.rows))


class Mean(Fill):
    name = "mean"
    says = "gaps were filled with the mean"
    waives = Fill.waives[:2]

    def fill(self, values: list[Fraction], weights: list[Fraction]) -> Fraction:
        return filling.mean(values, weights)


class Median(Fill):
    name = "median"
    says = "gaps were filled with the median"
    departs = ("M5",)
    method = "median"
    sums = False
    waives = Fill.waives[:2]

    def fill(self, values: list[Fraction], weights: list[Fraction]) -> Fraction:
        return filling.median(values, weights)


class Constant(Fill):
    """Discrete gaps stay gaps."""

    name = "constant"
    says = "a gap were one number, 0 unless `fill_value` says otherwise"
    departs = ("M1",)
    method = ""
    keeps_gaps = True
    sums = False

    def _continuous(self, root: NodeRows, j: int, constant: Value) -> Value:
        return constant

    def _discrete(self, root: NodeRows, j: int, slack: Fraction) -> list[Value]:
        return [None]


class AnyPreparation(Preparation):
    name = ANY
    says = "it prepared gaps in a way of its own"
    waives = (*Fill.waives, "conserved-with-gaps")


class FillValue(Setting, axis="fill_value", clause="M1"):
    """The number that `constant` fills with."""


class FillOf(FillValue, Amount):
    says = "a gap were the number {}"
    tried = (0, -1, -999, -9999)
    least = -1e300


class AnyFillValue(FillValue):
    name = ANY
    says = "a gap were some number"


class ZeroWeight(Setting, axis="zero_weight", clause="D11"):
    sent = True
    """Whether such rows are sent."""


class Absent(ZeroWeight):
    name = "absent"
    says = "a row of weight zero were absent"


class Undefined(ZeroWeight):
    name = "undefined"
    says = "rows of weight zero had some other effect"
    sent = False
    lenient = True
    waives = ("zero-weight",)


class AnyZeroWeight(Undefined):
    """Such rows are still sent, since the laws hold of them too."""

    name = ANY
    says = Undefined.says
    sent = True
