"""The rows that reached one node, and sending them on to its children."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from operator import sub
from typing import Final

from .parts import Ratio, in_parts, shares
from .ranks import GAP, RankedTable

Parts = dict[int, int]
"""By row, its weight in parts."""
Order = tuple[list[int], list[int]]
"""The rows that lack an attribute, and those that know it, in order of its value."""

# Dividing long integers is slow, and their top bits are more than a float holds.
_KEPT_BITS: Final = 400
# A lighter row would underflow when squared. Adding this moves no score visibly.
_LIGHTEST: Final = 1e-100


class _Slate:
    """A float for each row of the table, which one node uses at a time: lists beat dicts."""

    def __init__(self, rows: int) -> None:
        self.floats = [0.0] * rows
        self.written: Parts = {}


class NodeRows:
    """Row `i` of the table weighs `parts[i] / denominator` here.

    A leaf needs its class totals alone, so the rows are listed only when someone asks for them.
    """

    def __init__(
        self,
        table: RankedTable,
        class_parts: list[int],
        denominator: int,
        parts: Parts | Callable[[], Parts],
        parent: "NodeRows | None" = None,
    ) -> None:
        self.table, self.class_parts, self.denominator = table, class_parts, denominator
        self.size, self._parts = sum(class_parts), parts
        self._slate: _Slate = parent._slate if parent else _Slate(len(table.rows))
        self._above: list[Order] = parent.orders if parent else []
        self._orders: list[Order] | None = None

    @classmethod
    def root(cls, table: RankedTable) -> "NodeRows":
        amounts, denominator = in_parts(table.weights)
        parts = dict(enumerate(amounts))
        return cls(table, _tally(table, parts, parts), denominator, parts)

    @property
    def parts(self) -> Parts:
        if not isinstance(self._parts, dict):
            self._parts = self._parts()
        return self._parts

    @property
    def pure(self) -> bool:
        return self.size in self.class_parts

    def floats(self) -> list[float]:
        """By row, its share of the node's weight, or 0. Good until another node's are asked for."""
        slate, floats, parts = self._slate, self._slate.floats, self.parts
        if slate.written is not parts:
            for i in slate.written:
                floats[i] = 0.0
            shift = max(self.size.bit_length() - _KEPT_BITS, 0)
            scale, slate.written = 1 / (self.size >> shift or 1), parts
            # Rows of equal weight share one float, which then stays in the processor's cache.
            last, share = -1, 0.0
            for i, part in parts.items():
                if part != last:
                    last, share = part, (part >> shift) * scale + _LIGHTEST
                floats[i] = share
        return floats

    @property
    def orders(self) -> list[Order]:
        """For each attribute. Filtering the parent's beats sorting, unless few rows came here."""
        if self._orders is None:
            if self._above and sum(map(len, self._above[0])) <= 6 * len(self.parts):
                here = self.floats()
                self._orders = [
                    (gaps and [i for i in gaps if here[i]], [i for i in known if here[i]])
                    for gaps, known in self._above
                ]
            else:
                self._orders = [_sorted(self.parts, rank) for rank in self.table.ranks]
            self._above = []
        return self._orders

    def gaps(self, attribute: int) -> list[int]:
        return self.orders[attribute][0]

    def known(self, attribute: int) -> list[int]:
        return self.orders[attribute][1]

    def grouped(self, attribute: int, rows: Iterable[int]) -> list[list[int]]:
        """Sorted rows, gathered by value."""
        return [list(same) for _, same in groupby(rows, self.table.ranks[attribute].__getitem__)]

    def size_of(self, rows: Iterable[int]) -> int:
        """The weight of some of the rows, in parts."""
        return sum(map(self.parts.__getitem__, rows))

    def weight(self, rows: Iterable[int] | None = None) -> Fraction:
        """The weight of some of the rows, or of all."""
        return Fraction(self.size if rows is None else self.size_of(rows), self.denominator)

    def weights(self, parts: Iterable[int]) -> tuple[Fraction, ...]:
        return tuple([Fraction(part, self.denominator) for part in parts])

    def tally(self, rows: Iterable[int]) -> list[int]:
        """The parts of each class among some of the rows."""
        return _tally(self.table, self.parts, rows)

    def parts_for(self, weight: Ratio) -> int:
        """The fewest parts that weigh so much."""
        return -(-weight[0] * self.denominator // weight[1])

    def children(
        self, branches: Sequence[list[int]], gaps: list[int], ratios: list[Ratio] | None = None
    ) -> list["NodeRows"]:
        """[F3] Each child has its branch's rows whole, and its share, or ratio, of all the rest."""
        lengths, shared = list(map(len, branches)), self.tally(gaps)
        longest = lengths.index(max(lengths))
        tallies = [[] if b == longest else self.tally(rows) for b, rows in enumerate(branches)]
        others = map(sum, zip(shared, *filter(None, tallies)))
        tallies[longest] = list(map(sub, self.class_parts, others))
        ratios = (ratios or shares(list(map(sum, tallies)))) if gaps else [(0, 1)] * len(branches)
        return [
            NodeRows(
                self.table,
                [n * bottom + m * top for n, m in zip(tally, shared)],
                self.denominator * bottom,
                partial(_scaled, self.parts, own, bottom, gaps if top else [], top),
                self,
            )
            for own, tally, (top, bottom) in zip(branches, tallies, ratios)
        ]


def _sorted(rows: Iterable[int], rank: list[int]) -> Order:
    ordered = sorted(rows, key=rank.__getitem__)
    count = bisect_right(ordered, GAP, key=rank.__getitem__)
    return ordered[:count], ordered[count:]


def _tally(table: RankedTable, parts: Parts, rows: Iterable[int]) -> list[int]:
    totals, labels = [0] * len(table.classes), table.labels
    for i in rows:
        totals[labels[i]] += parts[i]
    return totals


def _scaled(parts: Parts, own: list[int], bottom: int, shared: list[int], top: int) -> Parts:
    if bottom.bit_count() == 1:
        shift = bottom.bit_length() - 1
        scaled = {i: parts[i] << shift for i in own}
    else:
        scaled = {i: parts[i] * bottom for i in own}
    for i in shared:
        scaled[i] = parts[i] * top
    return scaled
