"""The user's real rows as queries, and queries in the form of those rows."""

import copy
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Final

import numpy as np

from .aliases import Table
from .arrays import BATCH_CELLS, Floats, Ints
from .models import ParsedModel, Unusable

_SAMPLE: Final = 8192
"""The most rows that are sampled: as many as a search makes tries."""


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

    @cached_property
    def sample(self) -> Floats:
        """Some of the rows as queries, in random order. Of a very wide table there are fewer."""
        count = max(64, min(_SAMPLE, 8 * BATCH_CELLS // self.width))
        return self.take(np.random.default_rng(0).permutation(self.count)[:count])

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
