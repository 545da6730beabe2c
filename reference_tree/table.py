"""Training data: attributes, rows with gaps, classes and weights (article 1.1 and 2.1)."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Literal

Value = Fraction | str | None
"""A continuous value, a discrete value, or a gap."""
Row = tuple[Value, ...]


@dataclass(frozen=True)
class Attribute:
    """[C1] A column: continuous (numbers) or discrete (names).

    >>> Attribute("colour", "discrete", ("green", "red")).continuous
    False
    """

    name: str
    kind: Literal["continuous", "discrete"] = "continuous"
    values: tuple[str, ...] = ()
    """A discrete attribute's values in order. Left empty, `build_table` sorts those it finds."""

    @property
    def continuous(self) -> bool:
        return self.kind == "continuous"


@dataclass(frozen=True)
class LeftOut:
    """How many rows took no part in training, by reason."""

    unlabelled: int = 0
    weightless: int = 0
    incomplete: int = 0


@dataclass(frozen=True)
class Table:
    """The rows in use: each has a class and a weight above zero. Made by `build_table`."""

    attributes: tuple[Attribute, ...]
    classes: tuple[str, ...]
    rows: tuple[Row, ...] = field(repr=False)
    labels: tuple[int, ...] = field(repr=False)
    """Each row's position among `classes`."""
    weights: tuple[Fraction, ...] = field(repr=False)
    numbers: tuple[int, ...] = field(repr=False, compare=False)
    """Each row's number, from 1, among the rows that were given."""
    label: str = "label"
    """The name of the column that held the classes."""
    left_out: LeftOut = field(default=LeftOut(), compare=False)
    gap_markers: tuple[str, ...] | None = field(default=None, compare=False)
    """The text that stood for a gap in the source, if the user chose it. Queries are read alike."""
    decimal_mark: str | None = field(default=None, compare=False)
    """The decimal mark, if the user chose it or a number needed one."""
    decimal_despite_commas: bool = field(default=False, compare=False)
    """Whether the mark was a comma between commas, or a point though numbers held commas."""
    code_page: str | None = field(default=None, compare=False)
    """The encoding of the source, if that was a file and not Unicode."""


def is_gap(cell: object) -> bool:
    """[M1] A missing value is `None` or NaN.

    >>> is_gap(None), is_gap(float("nan")), is_gap(0)
    (True, True, False)
    """
    return cell is None or (isinstance(cell, Real | Decimal) and cell != cell)
