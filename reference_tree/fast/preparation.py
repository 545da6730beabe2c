"""Deleting and filling, by ranks and parts."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, compress
from operator import mul

from ..errors import InputError
from ..missing.deletion import NO_COMPLETE_ROW
from ..table import Row, Table, Value
from .parts import in_parts
from .ranks import GAP, RankedTable
from .rows import NodeRows


def _complete(table: RankedTable) -> RankedTable:
    kept = [GAP not in ranks for ranks in zip(*table.ranks)] or [True] * len(table.rows)
    if not any(kept):
        raise InputError(NO_COMPLETE_ROW)
    return replace(
        table,
        rows=tuple(compress(table.rows, kept)),
        labels=tuple(compress(table.labels, kept)),
        weights=tuple(compress(table.weights, kept)),
        numbers=tuple(compress(table.numbers, kept)),
        left_out=replace(table.left_out, incomplete=kept.count(False)),
    )


def level_sizes(root: NodeRows, attribute: int) -> list[int]:
    """The parts that each of an attribute's levels holds."""
    sizes = [0] * (len(root.table.levels[attribute]) + 1)
    for rank, part in zip(root.table.ranks[attribute], root.parts.values()):
        sizes[rank] += part
    return sizes[:GAP]


def _fill(root: NodeRows, attribute: int, missing: str) -> Value:
    sizes, levels = level_sizes(root, attribute), root.table.levels[attribute]
    if not (whole := sum(sizes)):
        return None
    if not root.table.attributes[attribute].continuous:
        return str(levels[sizes.index(max(sizes))])
    if missing == "mean":
        values, denominator = in_parts(levels)
        return Fraction(sum(map(mul, values, sizes)), denominator * whole)
    doubled = [2 * so_far for so_far in accumulate(sizes)]
    return Fraction(levels[bisect_left(doubled, whole)] + levels[bisect_right(doubled, whole)], 2)


def filled(row: Row, fills: Row) -> Row:
    """[M6]"""
    return tuple([filler if value is None else value for value, filler in zip(row, fills)])


def prepared(given: Table, missing: str) -> tuple[RankedTable, Row]:
    """[M2] to [M6] The table to grow on, and the fills for its queries."""
    table = RankedTable.of(given)
    if missing not in ("mean", "median"):
        return _complete(table) if missing == "delete" else table, (None,) * len(table.attributes)
    root = NodeRows.root(table)
    fills = tuple(_fill(root, j, missing) for j in range(len(table.attributes)))
    return replace(table, rows=tuple([filled(row, fills) for row in table.rows])), fills


def unit(root: NodeRows) -> Fraction:
    """[D7]"""
    return min(Fraction(1), root.weight() / len(root.table.rows))
