"""What a missing-value method may change: the table before growing, and each node's rule."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from ..routing import Rule
from ..sample import Sample
from ..table import Row, Table
from ..thresholds import Split

Prepared = tuple[Table, Row]
"""The table to grow on, and per attribute the value that fills a query's gap, or None."""


def as_given(table: Table) -> Prepared:
    """Keep every row, and fill nothing."""
    return table, (None,) * len(table.attributes)


def split_alone(sample: Sample, split: Split, unit: Fraction) -> Rule:
    """Add nothing to the split, so that a row with a gap takes every branch."""
    return Rule(split)


@dataclass(frozen=True)
class Method:
    """With both defaults this is the article's fractional method."""

    prepare: Callable[[Table], Prepared] = as_given
    rule: Callable[[Sample, Split, Fraction], Rule] = split_alone
