"""Fitting and predicting from Python."""

import os
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from . import prediction
from .arithmetic import Number
from .errors import InputError
from .fast import grow as fast_grow
from .fast.prediction import bulk
from .files.keywords import Reading, Spelling, check_keywords, several, warn
from .files.objects import sheet_of
from .files.queries import read_queries
from .files.sheet import folded
from .files.tables import read_table, understand
from .grow import grow
from .shared.options import check_choice, checked_options
from .shared.wording import plural
from .table import Row, Table
from .tree import Options, Tree

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Prediction(NamedTuple):
    """The likeliest class, and each class's probability in class order."""

    label: str
    probabilities: list[float]


def _literal_answers(tree: Tree, queries: Sequence[Row]) -> list[tuple[str, list[float]]]:
    answers = (prediction.probabilities(tree, query) for query in queries)
    return [(tree.classes[prediction.likeliest(ps)], list(map(float, ps))) for ps in answers]


class Engine(NamedTuple):
    """Both give the same trees and answers."""

    grow: Callable[[Table, Options], Tree]
    answer: Callable[[Tree, Sequence[Row]], list[tuple[str, list[float]]]]


ENGINES: Final = {"fast": Engine(fast_grow.grow, bulk), "literal": Engine(grow, _literal_answers)}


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
    check_keywords(how, Reading)
    if not isinstance(data, Table | str | os.PathLike):
        return _from_objects(data, labels, weights, columns, how)
    beside = {"labels": labels, "weights": weights, "columns": columns}
    given = [key for key, value in beside.items() if value is not None]
    if isinstance(data, Table) and (given or how):
        raise InputError(f"a Table is already read, so it takes no {[*given, *how][0]}=")
    if given:
        raise InputError(f"a file holds its own labels, weights and columns, so omit {given[0]}=")
    return data if isinstance(data, Table) else read_table(data, **how)


def _from_objects(
    data: Any, labels: Any, weights: Any, columns: Sequence[str] | None, how: Reading
) -> Table:
    extra: list[tuple[str, Any]] = []
    if labels is not None:
        how["label"] = str(how.get("label") or getattr(labels, "name", None) or "label")
        extra.append((str(how["label"]), labels))
    if weights is not None:
        how["weight"] = how.get("weight") or "row weights"
        extra.append((str(how["weight"]), weights))
    how["ignore"] = several(how.get("ignore")) or []
    ignored = set(map(folded, how["ignore"]))
    sheet = sheet_of(data, columns, extra, unused=lambda name: folded(name) in ignored)
    if not sheet.size:
        raise InputError("there are no data rows")
    summary = understand(sheet, how)
    warn(summary.notes)
    return summary.table


def fit(
    data: Any,
    labels: Any = None,
    weights: Any = None,
    *,
    criterion: str = "gini",
    missing: str = "fractional",
    max_depth: int | None = None,
    min_leaf_weight: Number | None = None,
    engine: str = "fast",
    columns: Sequence[str] | None = None,
    **how: "Unpack[Reading]",
) -> Tree:
    """Grow the tree of a `Table`, or of anything that `to_table` takes.

    >>> len(fit({"weight": [120, 130, 190], "fruit": ["pear", "pear", "apple"]}).nodes)
    3
    """
    check_choice("engine", engine, ENGINES)
    options = checked_options(criterion, missing, max_depth, min_leaf_weight)
    tree = ENGINES[engine].grow(to_table(data, labels, weights, columns=columns, **how), options)
    # Whoever passes a Table has read it already, and has `tree.left_out`.
    if (count := tree.left_out.incomplete) and not isinstance(data, Table):
        warn([f"left out {plural(count, 'row')} with a gap"])
    return tree


def predict(
    tree: Tree, data: Any, *, engine: str = "fast", **how: "Unpack[Spelling]"
) -> list[Prediction]:
    """An answer in floats for each row of a file, a `Table` or Python data.

    >>> from reference_tree.article import FRUITS
    >>> predict(fit(FRUITS), [{"weight": None}])
    [Prediction(label='apple', probabilities=[0.6, 0.4])]
    """
    check_choice("engine", engine, ENGINES)
    check_keywords(how, Spelling)
    if isinstance(data, Table):
        if data.attributes == tree.attributes:
            return [Prediction(*answer) for answer in ENGINES[engine].answer(tree, data.rows)]
        data = {a.name: column for a, column in zip(data.attributes, zip(*data.rows))} or data.rows
    queries = read_queries(tree, data, **how)
    warn(queries.notes)
    return [Prediction(*answer) for answer in ENGINES[engine].answer(tree, queries.rows)]


def probabilities(tree: Tree, query: Any) -> list[Fraction]:
    """The exact probability of each class for one query: a dict, or values in attribute order.

    >>> from reference_tree.article import STUDENTS
    >>> probabilities(fit(STUDENTS), {"year": None})
    [Fraction(11, 15), Fraction(4, 15)]
    """
    queries = read_queries(tree, [query])
    warn(queries.notes)
    return prediction.probabilities(tree, queries.rows[0])
