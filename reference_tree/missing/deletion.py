"""Leaving incomplete rows out (article 2.3, first method)."""

from dataclasses import replace

from ..errors import InputError
from ..table import Table
from .method import Prepared, as_given


def delete(table: Table) -> Prepared:
    """[M2] Train on the complete rows alone. A query with a gap still takes every branch.

    >>> from reference_tree.article import ALLOCATION
    >>> complete, _ = delete(ALLOCATION)
    >>> len(complete.rows), complete.left_out.incomplete
    (10, 1)
    """
    complete = [i for i, row in enumerate(table.rows) if all(v is not None for v in row)]
    if not complete:
        raise InputError("no usable row: every row has a gap, and `delete` leaves those out")
    left_out = replace(table.left_out, incomplete=len(table.rows) - len(complete))
    return as_given(replace(table.only(complete), left_out=left_out))
