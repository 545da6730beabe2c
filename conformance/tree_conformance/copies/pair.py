"""A model and its copy, asked the same queries."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from .forest import Array
from .models import Original, Predict, as_rows

TOLERANCE: Final = 1e-5
"""Copies add probabilities in float32."""


class Misshapen(AssertionError):
    """The copy did not give a row of probabilities for each query."""


@dataclass(frozen=True)
class ModelAndCopy:
    original: Original
    copy: Predict
    tolerance: float = TOLERANCE

    def answers(self, queries: Array) -> tuple[Array, Array]:
        """The model's, then the copy's."""
        expected, given = self.original.answers(queries), self.copy(queries.copy())
        try:
            got = as_rows(np.asarray(given, dtype=float))
        except (TypeError, ValueError):
            raise Misshapen(f"the copy gave {given!r:.60}, not rows of numbers") from None
        if got.shape != expected.shape:
            due = f"{expected.shape} is due: a row of probabilities for each query"
            raise Misshapen(f"the copy gave answers of shape {np.shape(given)}, where {due}")
        return expected, got

    def alike(self, expected: Array, got: Array) -> Array:
        """NaN is like nothing."""
        return (abs(expected - got) <= self.tolerance).all(axis=-1)

    def differing(self, queries: Array) -> tuple[Array, Array, Array]:
        """The positions of the queries that differ, with the model's and the copy's answers."""
        if not len(queries):
            return np.arange(0), queries, queries
        expected, got = self.answers(queries)
        rows = np.flatnonzero(~self.alike(expected, got))
        return rows, expected[rows], got[rows]
