"""Fitting and predicting from Python."""

import os
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from . import prediction
from .arithmetic import Number
from .errors import InputError
from .fast.grow import grow
from .fast.prediction import bulk
from .files.objects import column_of, sheet_of
from .files.options import checked_options
from .files.queries import read_queries
from .files.tables import Names, Reading, read_table, understand
from .table import Table
from .tree import Tree

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Prediction(NamedTuple):
    """The likeliest class, and each class's probability in class order."""

    label: str
    probabilities: list[float]


def to_table(
    data: Any,
    labels: Any = None,
    weights: Any = None,
    *,
    columns: Sequence[str] | None = None,
    **how: "Unpack[Reading]",
) -> Table:
    """A table from a file's path, rows, dicts, a dict of columns, an array or a data frame.

    The labels and the weights are columns of the data (`label=`, `weight=`) or lists beside it.
    `columns` names the values of plain rows, which are otherwise `x0`, `x1`, ...

    >>> to_table([[120], [None]], ["pear", "apple"], columns=["weight"]).classes
    ('apple', 'pear')
    """
    if isinstance(data, Table | str | os.PathLike):
        beside = any(given is not None for given in (labels, weights, columns))
        if beside or (how and isinstance(data, Table)):
            raise InputError("a file holds its own labels and weights, and a Table is already read")
        return data if isinstance(data, Table) else read_table(data, **how)
    extra = []
    if labels is not None:
        how["label"] = str(how.get("label") or getattr(labels, "name", None) or "label")
        extra.append(column_of(how["label"], labels))
    if weights is not None:
        how["weight"] = how.get("weight") or "row weights"
        extra.append(column_of(how["weight"], weights))
    if not (sheet := sheet_of(data, columns, extra)).size:
        raise InputError("there are no data rows")
    return understand(sheet, how).table


def fit(
    data: Any,
    labels: Any = None,
    weights: Any = None,
    *,
    criterion: str = "gini",
    missing: str = "fractional",
    max_depth: int | None = None,
    min_leaf_weight: Number | None = None,
    columns: Sequence[str] | None = None,
    **how: "Unpack[Reading]",
) -> Tree:
    """Grow the tree of a `Table`, or of anything that `to_table` takes.

    >>> len(fit({"weight": [120, 130, 190], "fruit": ["pear", "pear", "apple"]}).nodes)
    3
    """
    options = checked_options(criterion, missing, max_depth, min_leaf_weight)
    return grow(to_table(data, labels, weights, columns=columns, **how), options)


def predict(
    tree: Tree,
    data: Any,
    *,
    gaps: Names | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> list[Prediction]:
    """An answer in floats for each row of a file, a `Table` or Python data.

    >>> from reference_tree.article import FRUITS
    >>> predict(fit(FRUITS), [{"weight": None}])
    [Prediction(label='apple', probabilities=[0.6, 0.4])]
    """
    if isinstance(data, Table):
        if data.attributes == tree.attributes:
            return [Prediction(*answer) for answer in bulk(tree, data.rows)]
        data = {a.name: column for a, column in zip(data.attributes, zip(*data.rows))} or data.rows
    queries = read_queries(tree, data, gaps=gaps, decimal=decimal, encoding=encoding)
    return [Prediction(*answer) for answer in bulk(tree, queries.rows)]


def probabilities(tree: Tree, query: Any) -> list[Fraction]:
    """The exact probability of each class for one query: a dict, or values in attribute order.

    >>> from reference_tree.article import STUDENTS
    >>> probabilities(fit(STUDENTS), {"year": None})
    [Fraction(11, 15), Fraction(4, 15)]
    """
    return prediction.probabilities(tree, read_queries(tree, [query]).rows[0])
