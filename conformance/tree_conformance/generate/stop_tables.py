"""Drawing tables of the size at which a profile's stop rules and pruning decide."""

from random import Random
from typing import Final

from ..protocol.request import Request
from .scope import Scope
from .tables import Shape, table, using
from .variants import in_turn

_FEWEST: Final = 12
"""With fewer rows pruning leaves just the root."""
_MOST: Final = 300
"""It keeps 80 such tables to a second or two."""
_MOST_FOR_A_LIMIT: Final = 3000
"""A limit on rows or leaves shows only past it, so such tables may be longer."""


def _sizes(scope: Scope) -> list[tuple[float, float]]:
    """For each rule, the fewest and the most rows at which it often decides."""
    profile, sizes = scope.profile, []
    if least := profile.min_split_weight.number:
        sizes.append((least - 1, min(5 * least, max(least + 1, _MOST))))
    if leaves := profile.max_leaves.number:
        sizes.append((3 * leaves, min(10 * leaves, max(4 * leaves, _MOST))))
    # A split that sets one row of n apart is worth about 1 / n.
    for price in filter(None, (profile.min_gain.number, profile.leaf_cost.name)):
        sizes.append((min(0.5 / price, _MOST / 2), min(4 / price, _MOST)))
    if profile.pruning.prunes:
        sizes.append((_FEWEST, 90))
    return sizes


def stop_table(rng: Random, scope: Scope, turn: int) -> Request:
    """Labels that partly follow the columns, so that some splits pay well and others barely."""
    low, high = (min(int(size), _MOST_FOR_A_LIMIT) for size in in_turn(_sizes(scope), turn))
    shape = Shape(
        (max(low, 2), max(high, _FEWEST)),
        (1, 3),
        (2, 3),
        levels=(8, 16, 64, 4),
        noise=(0.25, 0.5, 0.75),
        never=using("max_depth") if turn % 4 else using(),
    )
    return table(rng, scope, shape)
