"""Each value's place in its column's order. Small integers sort and compare quickly."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Final

from ..table import Attribute, Table

GAP: Final = -1


class RankedTable(Table):
    """A table that ranks its values when first asked."""

    @classmethod
    def of(cls, table: Table) -> "RankedTable":
        return table if isinstance(table, cls) else cls(**vars(table))

    @cached_property
    def _ranked(self) -> list[tuple[list[int], Sequence[Any]]]:
        return list(map(_rank, self.attributes, zip(*self.rows)))

    @cached_property
    def ranks(self) -> list[list[int]]:
        """Per attribute, each row's position among the `levels`, or GAP."""
        return [ranks for ranks, _ in self._ranked]

    @cached_property
    def levels(self) -> list[Sequence[Any]]:
        """Per attribute, its distinct numbers or its declared values, in order."""
        return [levels for _, levels in self._ranked]


def _rank(attribute: Attribute, column: Sequence[Any]) -> tuple[list[int], Sequence[Any]]:
    if not attribute.continuous:
        place = {value: rank for rank, value in enumerate(attribute.values)}
        return [place.get(value, GAP) for value in column], attribute.values
    # Fractions are slow to hash and compare, and equal cells are mostly one object.
    identities = list(map(id, column))
    numbers = dict(zip(identities, column))
    numbers.pop(id(None), None)
    keys = _sort_keys(list(numbers.values()))
    by_key = dict(zip(keys, numbers.values()))
    ordered = sorted(by_key)
    ranks = dict(zip(numbers, map(dict(zip(ordered, range(len(keys)))).__getitem__, keys)))
    ranks[id(None)] = GAP
    return list(map(ranks.__getitem__, identities)), list(map(by_key.__getitem__, ordered))


def _sort_keys(numbers: list[Fraction]) -> list[int]:
    """Integers in the same order: two fractions differ by one over both denominators, or more."""
    ratios = list(map(Fraction.as_integer_ratio, numbers))
    shift = 2 * max([bottom for _, bottom in ratios], default=1).bit_length()
    return [(top << shift) // bottom for top, bottom in ratios]
