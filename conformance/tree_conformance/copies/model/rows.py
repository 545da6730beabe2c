"""The user's real rows as queries, and queries in the form of those rows."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .aliases import Table
from .arrays import Floats, Ints, batches
from .models import ParsedModel, Unusable


class Rows:
    """A matrix. The model is asked in float32 if the rows are, and the copy always in float64."""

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
        self.kinds: Sequence[np.dtype[Any]] = [
            getattr(table, "dtype", np.dtype(float))
        ] * self.width
        """Each column's type."""

    @property
    def ends(self) -> tuple[Floats, Floats]:
        """Each column's least value and its largest, or NaN if it holds only gaps."""
        least = most = np.full(self.width, np.nan)
        for part in map(self.take, batches(self.count, self.width)):
            least, most = np.fmin(least, np.fmin.reduce(part)), np.fmax(most, np.fmax.reduce(part))
        return least, most

    def suited(self, parsed: ParsedModel) -> "Rows":
        """These rows, with the codes that a model which was read has for its categories."""
        if self.width != (width := parsed.forest.width):
            raise Unusable(f"rows has {self.width} columns, and the model takes {width}")
        return copy.copy(self)

    def take(self, positions: Ints) -> Floats:
        return np.asarray(self._table[positions], dtype=float)

    def for_model(self, queries: Floats) -> object:
        return queries.astype(np.float32 if self.kinds[0] == np.float32 else float)

    def for_copy(self, queries: Floats) -> object:
        return queries


class SparseRows(Rows):
    is_sparse = True

    def take(self, positions: Ints) -> Floats:
        return np.asarray(self._table[positions].toarray(), dtype=float)

    def for_model(self, queries: Floats) -> object:
        return type(self._table)(super().for_model(queries))


def as_matrix(given: object) -> Rows | None:
    """The rows as a matrix, or None unless they hold numbers alone."""
    try:
        table = np.asarray(given)
        if table.dtype.kind in "OUS" and any(isinstance(cell, str) for cell in table.flat):
            return None
        return Rows(table if table.dtype.kind in "fiub" else table.astype(float))
    except (TypeError, ValueError):
        return None
