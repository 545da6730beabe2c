"""Fitting and predicting from Python."""

from .arithmetic import Number, exact
from .grow import grow
from .table import Table
from .tree import Options, Tree


def fit(
    table: Table,
    *,
    criterion: str = "gini",
    missing: str = "fractional",
    max_depth: int | None = None,
    min_leaf_weight: Number | None = None,
) -> Tree:
    """Grow a table's tree."""
    limit = None if min_leaf_weight is None else exact(min_leaf_weight)
    return grow(table, Options(criterion, missing, max_depth, limit))
