"""A model and its copy, compared in the way that the model allows.

A pass has to mean that the copy was checked. So a model counts as read only while its trees, as
read, give its own answers, and half of their nodes can be checked. Whenever that fails, be it
before the first query or after the last, the work is thrown away: the model is searched if there
are real rows, and refused if not.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from .aliases import Model, Predict
from .answers import Unanswered
from .arrays import Floats, batches
from .column_types import ColumnTypes
from .comparing import Comparer
from .differences import CopyComparison
from .methods import asked_by, default_method
from .models import ModelFailed, Original, Unreadable, Unusable, said
from .onnx_copy import OnnxCopy
from .pair import ModelAndCopy
from .reading import read_model, unwrapped
from .rows import Rows
from .searching import Searcher
from .tally import Options


def _types(predict: Predict, rows: Rows | None, width: int) -> ColumnTypes:
    """A graph's input types win over the rows'. A function can be handed a gap in any column."""
    kinds: list[np.dtype[Any]] = list(rows.kinds) if rows else [np.dtype(float)] * width
    gaps = np.ones(width, dtype=bool)
    if isinstance(predict, OnnxCopy):
        for j, kind in predict.kinds(rows.names if rows else None, width).items():
            gaps[j] = kind.kind == "f"
            if not (gaps[j] and kinds[j] == np.float32):  # The model is asked in float32 anyway.
                kinds[j] = kind
    for j in rows.categories if rows else ():
        kinds[j] = np.dtype(np.uint32)  # Its cells are codes.
    return ColumnTypes(kinds, gaps)


def _paired(original: Original, predict: Predict, rows: Rows | None, width: int) -> ModelAndCopy:
    as_matrix = getattr(predict, "takes_matrix", False)

    def copy(queries: Floats) -> object:
        table = queries if rows is None or as_matrix else rows.for_copy(queries)
        try:
            return predict(table)
        except Unusable:
            raise
        except Exception as error:
            raise Unanswered(f"the copy raised {said(error)}") from error

    types = _types(predict, rows, width)
    for part in map(rows.take, batches(rows.count, width)) if rows and types.whole.any() else ():
        if (lost := types.whole & (abs(types.held(np.arange(width), part) - part) > 0)).any():
            raise Unusable(
                f"rows holds {part[lost][0]}, which the copy's type of integer cannot hold"
            )
    return ModelAndCopy(original, copy, rows, types)


def _read_and_compared(
    model: Model, method: str, predict: Predict, rows: Rows | None, options: Options
) -> CopyComparison:
    parsed = read_model(model, rows)
    if method != default_method(model):  # The proof will tell if it gives the trees' plain sums.
        parsed = parsed.without_link()
    rows = rows.suited(parsed) if rows else None
    pair = _paired(asked_by(model, method, parsed), predict, rows, parsed.forest.width)
    try:
        return Comparer(pair, parsed, options).comparison()
    except ModelFailed as error:
        raise Unreadable(f"it fails on queries that were built from its trees: {error}") from None


def judged(model: Model, predict: Predict, rows: Rows | None, options: Options) -> CopyComparison:
    """What differs between a model and its copy. It raises `Unusable` if too little is checked."""
    model = unwrapped(model)
    method = options.method or default_method(model)
    original = asked_by(model, method)
    # The neighbours of huge thresholds overflow, and wrong theories divide by zero.
    with np.errstate(all="ignore"):
        try:
            return _read_and_compared(model, method, predict, rows, options)
        except Unreadable as reason:
            why = f"cannot read this {type(model).__name__}: {reason}"
        if not options.search:
            raise Unusable(why)
        if rows is None:
            raise Unusable(f"{why}; give some real rows as rows=, and it will be searched instead")
        found = Searcher(_paired(original, predict, rows, rows.width), rows, options).comparison()
        return replace(found, notes=[why, *found.notes])
