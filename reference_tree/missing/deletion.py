"""Leaving incomplete rows out (article 2.3, first method)."""

from dataclasses import replace
from typing import Final

from ..errors import InputError
from ..table import Table

NO_COMPLETE_ROW: Final = "no usable row: every row has a gap, and `delete` leaves those out"


def delete(table: Table) -> Table:
    """[M2] Train on the complete rows alone. A query with a gap still takes every branch.

    >>> from reference_tree.article import ALLOCATION
    >>> len(delete(ALLOCATION).rows), delete(ALLOCATION).left_out.incomplete
    (10, 1)
    """
    entries = zip(table.rows, table.labels, table.weights, table.numbers)
    complete = [entry for entry in entries if None not in entry[0]]
    if not complete:
        raise InputError(NO_COMPLETE_ROW)
    rows, labels, weights, numbers = zip(*complete)
    count = replace(table.left_out, incomplete=len(table.rows) - len(rows))
    return replace(
        table, rows=rows, labels=labels, weights=weights, numbers=numbers, left_out=count
    )
