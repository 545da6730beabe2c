"""Drawing tables with a discrete column of very many values, as postcodes and product ids are."""

from random import Random
from typing import Final

from reference_tree.table import Attribute

from ..protocol.request import Request
from .queries import with_queries
from .scope import Scope
from .targets import some_loss, with_targets
from .variants import in_turn

_COUNTS: Final = (20, 300, 70, 250, 14, 40)
"""Past the twelve that can be grouped in every way, past 32 and 64, and on both sides of 255."""


def many_values_table(rng: Random, scope: Scope, turn: int) -> Request:
    """Two classes, so that the values can be sorted.

    One of the last is worth splitting off alone.
    """
    values = [f"v{n}" for n in range(scope.most_values(in_turn(_COUNTS, turn), classes=2))]
    cells = [*values, *rng.choices(values, k=len(values) // 2)]
    chance = rng.choice((0.1, 0.5))
    entries = [(cell, "ab"[rng.random() < chance]) for cell in cells]
    entries += [(rng.choice(values[-3:]), "b")] * 6
    column, labels = zip(*rng.sample(entries, len(entries)))
    attribute = Attribute("x", "discrete", (*values, "unseen"))
    request = Request((attribute,), ("a", "b"), tuple(zip(column)), labels)
    if scope.regresses:
        request = with_targets(rng, request, some_loss(rng, scope))
    # Splitting off one value at a time would make a chain of hundreds of levels.
    depth = 1 + turn % 2 if "max_depth" in scope.supports else None
    return with_queries(rng, request.with_options(max_depth=depth), scope)
