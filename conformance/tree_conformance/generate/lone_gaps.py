"""Drawing tables with gaps in one column alone, which a learner may take for complete."""

from dataclasses import replace
from random import Random
from typing import Final

from ..protocol.request import Request
from .queries import with_queries
from .scope import Scope
from .tables import Shape, table, using
from .variants import in_turn

PLACES: Final = (
    *((width, j) for width in (2, 3, 4, 5) for j in range(width)),
    *((width, j) for width in (6, 7, 8, 9, 17) for j in (0, width - 1)),
)
"""How many columns there are, and which has the gaps."""


def lone_gaps_table(rng: Random, scope: Scope, turn: int) -> Request:
    """The other columns are shuffled, so that the tree has to split on the one with the gaps.

    The gaps are in several rows on the first pass through `PLACES`, and on the next in the first
    row or the last alone.
    """
    width, gappy = in_turn(PLACES, turn)
    never = using("missing", "min_leaf_weight", "max_depth")
    request = table(rng, scope, Shape((8, 12), (width, width), (2, 3), noise=(0,), never=never))
    count = len(request.rows)
    blanked = (
        [rng.choice((0, count - 1))] if turn // len(PLACES) % 2 else rng.sample(range(count), 3)
    )
    columns = [rng.sample(column, count) for column in zip(*request.rows)]
    columns[gappy] = [None if i in blanked else row[gappy] for i, row in enumerate(request.rows)]
    return with_queries(rng, replace(request, rows=tuple(zip(*columns))), scope)
