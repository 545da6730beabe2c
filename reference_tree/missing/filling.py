"""Filling gaps with the mode, the mean or the median (article 2.3, second method)."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import TypeVar

from ..arithmetic import Number, exact, total
from ..errors import InputError
from ..sample import Sample
from ..table import Row, Table, Value, is_gap

T = TypeVar("T")
Average = Callable[[Sequence[Number], Sequence[Number]], Fraction]


def mode(values: Sequence[str], weights: Sequence[Number]) -> str:
    """[M3] The value with the most weight, the first on a tie.

    >>> mode(["green", "red", "red"], weights=[1, 1, 1])
    'red'
    """
    totals = dict.fromkeys(values, Fraction(0))
    for value, weight in zip(values, weights):
        totals[value] += exact(weight)
    return max(totals, key=totals.__getitem__)


def mean(values: Sequence[Number], weights: Sequence[Number]) -> Fraction:
    """[M4] The weighted mean.

    >>> mean([120, 130, 170], weights=[1, 1, 2])
    Fraction(295, 2)
    """
    return total(exact(v) * exact(w) for v, w in zip(values, weights)) / total(weights)


def median(values: Sequence[Number], weights: Sequence[Number]) -> Fraction:
    """[M5] The value at half the weight; the middle of two if the weight divides evenly.

    >>> median([120, 130, 170], weights=[1, 1, 1]), median([120, 130, 170], weights=[1, 1, 2])
    (Fraction(130, 1), Fraction(150, 1))
    """
    ordered, amounts = zip(*sorted(zip(map(exact, values), map(exact, weights))))
    half, so_far = total(amounts) / 2, list(accumulate(amounts))
    low: Fraction = next(value for value, weight in zip(ordered, so_far) if weight >= half)
    high: Fraction = next(value for value, weight in zip(ordered, so_far) if weight > half)
    return (low + high) / 2


def fill_value(root: Sample, j: int, average: Average) -> Value:
    """What fills attribute j's gaps. A column with no known value stays missing."""
    attribute, known = root.table.attributes[j], root.knowing(j).rows
    if not known:
        return None
    if attribute.continuous:
        return average([exact(row.values[j]) for row in known], [row.weight for row in known])
    ordered = sorted(known, key=lambda row: attribute.values.index(row.values[j]))
    return mode([str(row.values[j]) for row in ordered], [row.weight for row in ordered])


def fill(values: Sequence[T], fills: Row) -> tuple[T | Value, ...]:
    """[M6] Training rows and queries take the same fills, and only in their gaps.

    >>> fill((None, "yellow"), fills=(Fraction(165), "red"))
    (Fraction(165, 1), 'yellow')
    """
    if len(values) != len(fills):
        raise InputError(f"a row has {len(values)} values for {len(fills)} attributes")
    return tuple(filler if is_gap(value) else value for value, filler in zip(values, fills))


def impute(table: Table, average: Average) -> tuple[Table, Row]:
    """Fill the table's gaps, and keep the fills for the queries."""
    root = Sample.of(table)
    fills = tuple(fill_value(root, j, average) for j in range(len(table.attributes)))
    return replace(table, rows=tuple(fill(row, fills) for row in table.rows)), fills
