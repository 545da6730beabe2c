"""Drawing the queries at which a table's mistakes show."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from random import Random
from typing import Final

from reference_tree.table import Attribute

from ..protocol.request import Cell, Request, plain
from .scope import Scope

Seen = Sequence[float | str]
"""A column's known values, in order."""

_MOST_ROWS: Final = 60
"""Training rows to ask about: all of a small table's, and a sample of a large one's."""
_MOST_ALTERED: Final = 40
"""Enough to meet most thresholds of a small tree. More would cost every table time."""


def _number(rng: Random, cell: Cell, seen: list[float], scope: Scope) -> float:
    """On a threshold, just beside one, between two values, at zero or out of range."""
    low = cell if isinstance(cell, int | float) and cell in seen else rng.choice(seen)
    following = seen[min(seen.index(low) + rng.choice((1, 1, 1, 2, 3)), len(seen) - 1)]
    middle = low / 2 + rng.choice((following, following, rng.choice(seen))) / 2
    # Far enough from the threshold that no rounding which the profile allows can cross it.
    step = max(2**-14 if scope.profile.epsilon.name else 2**-24, math.ulp(middle) * 2**8)
    choices = (middle, middle, middle + step, middle - step, low / 2 + middle / 2, 0, seen[-1] + 1)
    chosen = float(rng.choice(choices))
    return plain(chosen) if abs(chosen) <= scope.profile.precision.largest else low


def _altered(rng: Random, attribute: Attribute, cell: Cell, seen: Seen, scope: Scope) -> Cell:
    if "missing" in scope.supports and rng.random() < 0.35:
        return None
    if attribute.continuous:
        numbers = [value for value in seen if not isinstance(value, str)]
        return _number(rng, cell, numbers, scope) if numbers else 0
    choices = seen if "seen-values-only" in scope.supports else attribute.values
    return rng.choice(choices) if choices else cell


def with_queries(rng: Random, request: Request, scope: Scope) -> Request:
    """The request with new queries: training rows, and rows altered in a cell or two."""
    used = list(compress(request.rows, request.row_weights))
    rows = used if "seen-values-only" in scope.supports else list(request.rows)
    seen: list[Seen] = [sorted({c for c in column if c is not None}) for column in zip(*rows)]
    width, queries = len(seen), rng.sample(rows, min(len(rows), _MOST_ROWS))
    for _ in range(min(2 * len(rows) + 4, _MOST_ALTERED)):
        query = list(rng.choice(rows))
        for j in rng.sample(range(width), min(width, rng.choice((1, 1, 2, width)))):
            query[j] = _altered(rng, request.attributes[j], query[j], seen[j], scope)
        queries.append(tuple(query))
    return replace(request, queries=tuple(dict.fromkeys(queries)))
