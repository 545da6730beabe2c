"""Rows that are not all numbers, such as a frame. Only this module needs pandas."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas

from .arrays import Floats, Ints
from .models import ParsedModel, Unusable
from .rows import Rows


class FrameRows(Rows):
    """A column that holds no numbers is queried by codes. A code past the last is an unseen one."""

    is_frame = True

    def __init__(self, given: object) -> None:
        frame, self._as_given = _as_frame(given)
        super().__init__(frame)
        self.names = [str(name) for name in self._table.columns]
        self._columns = [self._table.iloc[:, j] for j in range(self.width)]
        self.categories = {
            j: _categories(column)
            for j, column in enumerate(self._columns)
            if not pandas.api.types.is_numeric_dtype(column)
        }
        self.kinds = list(map(_kind, self._columns))

    def suited(self, parsed: ParsedModel) -> Rows:
        suited = super().suited(parsed)
        if parsed.names is not None:
            _require_order(self.names or (), parsed.names)
        known = parsed.categories.items()
        suited.categories = {
            **self.categories,
            **{j: _joined(own, _categories(self._columns[j])) for j, own in known},
        }
        return suited

    def take(self, positions: Ints) -> Floats:
        queries = np.empty((len(positions), self.width))
        for j, column in enumerate(self._columns):
            cells = column.iloc[positions]
            if j in self.categories:
                known = pandas.Index(self.categories[j], dtype=object)
                codes = known.get_indexer(cells.astype(object))
                queries[:, j] = np.where(codes < 0, np.nan, codes)
            else:
                queries[:, j] = cells.to_numpy(dtype=float, na_value=np.nan)
        return queries

    def _column(self, j: int, cells: Floats) -> object:
        dtype = self._columns[j].dtype
        if j in self.categories:
            return _decoded(cells, self.categories[j], dtype)
        # A column of integers that has to hold a gap or a fraction comes as floats.
        fits = dtype.kind == "f" or (cells.astype(self.kinds[j]) == cells).all()
        return pandas.Series(cells).astype(dtype) if fits else cells

    def for_model(self, queries: Floats) -> object:
        frame = pandas.DataFrame({j: self._column(j, cells) for j, cells in enumerate(queries.T)})
        frame.columns = self._table.columns
        return self._as_given(frame)

    def for_copy(self, queries: Floats) -> object:
        return self.for_model(queries)


def _as_frame(given: Any) -> tuple[pandas.DataFrame, Callable[[pandas.DataFrame], object]]:
    """The rows as a frame of pandas, and the way back from one to their own form."""
    if isinstance(given, pandas.DataFrame):
        return given, lambda frame: frame
    if type(given).__module__.startswith("polars") and hasattr(given, "columns"):
        return _from_polars(given), partial(_to_polars, given.schema)
    cells = np.asarray(given, dtype=object)
    if cells.ndim == 1 and all(isinstance(cell, str) for cell in cells):  # Texts.
        return pandas.DataFrame(cells), lambda frame: frame[0]
    if cells.ndim != 2:
        raise Unusable("rows must be a matrix, a sparse matrix, a frame or a list of texts")
    return pandas.DataFrame(cells).infer_objects(), lambda frame: frame.to_numpy(dtype=object)


def _from_polars(given: Any) -> pandas.DataFrame:
    """Left to itself, Polars turns integers and truth values with a gap into other types."""
    kinds = {name: str(kind) for name, kind in given.schema.items() if kind.is_integer()}
    kinds |= {name: "boolean" for name, kind in given.schema.items() if str(kind) == "Boolean"}
    return given.to_pandas().astype(kinds)


def _to_polars(schema: Any, frame: pandas.DataFrame) -> object:
    """An `Enum` stays one, with its order, since XGBoost goes by that."""
    import polars

    enums = (name for name, kind in schema.items() if kind == polars.Enum)
    kinds = {name: polars.Enum(list(frame[name].cat.categories)) for name in enums}
    return polars.from_pandas(frame).cast(kinds)


def _kind(column: pandas.Series) -> np.dtype[Any]:
    """A column's type in numpy, also if it is one of pandas' own that can hold a gap."""
    kind = getattr(column.dtype, "numpy_dtype", column.dtype)
    return kind if isinstance(kind, np.dtype) else np.dtype(object)


def _categories(column: pandas.Series) -> list[object]:
    return list(column.cat.categories if column.dtype == "category" else column.dropna().unique())


def _joined(first: Sequence[object], second: Sequence[object]) -> list[object]:
    return list(dict.fromkeys([*first, *second]))


def _unseen(categories: Sequence[Any]) -> object:
    """A new category of the same type. Where none can be made, a gap."""
    if all(isinstance(one, str) for one in categories):
        return max(["unseen", *(f"{one}?" for one in categories if one.startswith("unseen"))])
    if np.array(categories).dtype.kind in "iuf":
        return max(categories) + 1
    return None


def _decoded(codes: Floats, categories: Sequence[object], dtype: Any) -> object:
    places = np.where(np.isnan(codes), -1, np.minimum(codes, len(categories))).astype(int)
    unseen = _unseen(categories) if (places == len(categories)).any() else None
    cells = np.array([*categories, np.nan if unseen is None else unseen, np.nan], dtype=object)
    if dtype == "category":
        # The frame's own order comes first, so that a copy which trusts its codes is found out.
        order = _joined(dtype.categories, [*categories, *([] if unseen is None else [unseen])])
        return pandas.Categorical(cells[places], order, ordered=dtype.ordered)
    return pandas.Series(cells[places], dtype=float if dtype.kind in "iub" else dtype)


def _require_order(given: Sequence[str], own: Sequence[str]) -> None:
    """LightGBM writes a space in a name as an underscore."""
    ours, theirs = ([name.replace(" ", "_") for name in names] for names in (given, own))
    if ours != theirs and sorted(ours) == sorted(theirs):
        raise Unusable(f"rows must have its columns in the model's order: {', '.join(own):.200}")
