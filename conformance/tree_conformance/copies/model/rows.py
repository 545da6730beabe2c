"""The user's real rows as queries, and queries in the form of those rows."""

from collections.abc import Mapping, Sequence

import numpy as np

from .aliases import Table
from .arrays import Bools, Floats, Ints
from .models import Original, Unusable


class Rows:
    """A matrix. A model that is read is asked in float64, and any other in the rows' own type."""

    is_frame = False
    is_sparse = False
    names: Sequence[str] | None = None

    def __init__(self, table: Table) -> None:
        self._table = table
        self.categories: Mapping[int, Sequence[object]] = {}
        """By column that holds no numbers, what each code stands for."""
        if len(table.shape) != 2 or 0 in table.shape:
            raise Unusable(f"rows must have rows and columns, but its shape is {table.shape}")
        self.count: int = table.shape[0]
        self.width: int = table.shape[1]
        self.whole: Bools = np.zeros(self.width, dtype=bool)
        """The columns whose type holds no fractions and no gaps."""
        self.single: Bools = np.full(self.width, getattr(table, "dtype", None) == np.float32)
        self._keeps_types = True

    def suit(self, original: Original) -> None:
        """Take on the codes of a model that is read, once the columns are known to be its own."""
        if original.inside is None:
            return
        self._keeps_types = False
        if self.width != (width := original.inside.forest.width):
            raise Unusable(f"rows has {self.width} columns, and the model takes {width}")

    def take(self, positions: Ints) -> Floats:
        return np.asarray(self._table[positions], dtype=float)

    def held(self, columns: Ints, values: Floats) -> Floats:
        """The values as their columns' types hold them."""
        values = np.where(self.single[columns], values.astype(np.float32), values)
        return np.where(self.whole[columns], np.floor(values), values)

    def step(self, columns: Ints, values: Floats) -> Floats:
        """A change so small that only a test for equality notices."""
        return np.where(self.single[columns], 2.0**-23, 2.0**-45) * np.maximum(abs(values), 1e-30)

    def for_model(self, queries: Floats) -> object:
        return queries.astype(np.float32 if self._keeps_types and self.single[0] else float)

    def for_copy(self, queries: Floats) -> object:
        return queries


class SparseRows(Rows):
    is_sparse = True

    def take(self, positions: Ints) -> Floats:
        return np.asarray(self._table[positions].toarray(), dtype=float)

    def for_model(self, queries: Floats) -> object:
        dense = super().for_model(queries)
        return type(self._table)(dense) if self._keeps_types else dense


def as_matrix(given: object) -> Rows | None:
    """None unless it holds numbers alone."""
    try:
        table = np.asarray(given)
        if table.dtype.kind in "OUS" and any(isinstance(cell, str) for cell in table.flat):
            return None
        return Rows(table if table.dtype.kind == "f" else table.astype(float))
    except (TypeError, ValueError):
        return None
