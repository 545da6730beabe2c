"""Drawing tables on which no split gains anything, though rounding may say otherwise.

Each of two columns has two values, and each value has the classes in the same shares, such as 2 to
3. Floats do not hold those shares, so a computed gain is often a little above zero. The two columns
together do tell the class, so a learner that makes such a split goes on, and its answers show it.
"""

from itertools import product
from random import Random
from typing import Final

from reference_tree.table import Attribute

from ..protocol.request import Request
from .scope import Scope
from .variants import in_turn

_SHARES: Final = ((1, 2), (2, 3), (1, 4), (1, 5), (3, 4), (2, 5))
"""The two classes' parts in a table. No pair adds up to a power of two."""
_SIZES: Final = ((1, 2), (2, 1), (1, 3), (3, 2), (1, 1))
"""The sizes of a column's two sides. Sides of one size would round alike."""


def no_gain_table(rng: Random, scope: Scope, turn: int) -> Request:
    """Under each criterion in turn."""
    shares, across, down = rng.choice(_SHARES), rng.choice(_SIZES[:-1]), rng.choice(_SIZES[::4])
    is_discrete = "discrete-only" in scope.supports
    values: tuple[str | int, ...] = ("p", "q") if is_discrete else (4, 8)
    entries = []
    for x, y, k in product(range(2), repeat=3):
        # One row more or less, like the squares of a chessboard, leaves every sum as it was.
        count = across[x] * down[y] * shares[k] + (-1) ** (x + y + k)
        entries += [((values[x], values[y]), "ab"[k])] * count
    rows, labels = zip(*rng.sample(entries, len(entries)))
    columns = (Attribute(n, "discrete", ("p", "q")) if is_discrete else Attribute(n) for n in "xy")
    request = Request(
        tuple(columns), ("a", "b"), rows, labels, queries=tuple(product(values, values))
    )
    if scope.regresses:
        low, high = rng.sample((0.1, 0.7, 1, 2.3, 19.99), 2)
        targets = (low if label == "a" else high for label in labels)
        return request.with_targets(targets, in_turn(scope.losses, turn))
    criteria = [name for name in ("gini", "entropy") if name in scope.supports]
    return request.with_options(criterion=in_turn(criteria, turn) if criteria else None)
