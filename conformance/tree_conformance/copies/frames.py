"""Rows given as a frame of pandas or Polars. Only this module needs pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .models import Original, Unusable
from .rows import Rows


class FrameRows(Rows):
    """A column that holds no numbers is queried by codes. A code past the last is an unseen one."""

    is_frame = True

    def __init__(self, frame: Any) -> None:
        from pandas.api import types

        self._is_polars = type(frame).__module__.startswith("polars")
        super().__init__(frame.to_pandas() if hasattr(frame, "to_pandas") else frame)
        self.names = [str(name) for name in self._table.columns]
        self._columns = [self._table.iloc[:, j] for j in range(self.width)]
        self.categories = {
            j: _categories(column)
            for j, column in enumerate(self._columns)
            if not types.is_numeric_dtype(column)
        }
        self.whole = np.array([column.dtype.kind in "iub" for column in self._columns])
        self.single = np.array([column.dtype == np.float32 for column in self._columns])

    def suit(self, original: Original) -> None:
        super().suit(original)
        if original.inside is None:
            return
        if original.names is not None:
            _require_order(self.names or (), original.names)
        known = original.inside.categories
        self.categories = {
            **self.categories,
            **{j: _joined(own, _categories(self._columns[j])) for j, own in known.items()},
        }

    def take(self, positions: Ints) -> Floats:
        import pandas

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
        import pandas

        dtype = self._columns[j].dtype
        if j in self.categories:
            return _decoded(cells, self.categories[j], dtype)
        fits = not self.whole[j] or (cells == np.floor(cells)).all()
        return pandas.Series(cells).astype(dtype) if self._keeps_types and fits else cells

    def for_model(self, queries: Floats) -> object:
        import pandas

        frame = pandas.DataFrame({j: self._column(j, cells) for j, cells in enumerate(queries.T)})
        frame.columns = self._table.columns
        if not self._is_polars:
            return frame
        import polars

        return polars.from_pandas(frame)

    def for_copy(self, queries: Floats) -> object:
        return self.for_model(queries)


def _categories(column: Any) -> list[object]:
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
    import pandas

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
