"""Drawing small tables.

Every value, weight and query is a small multiple of a power of two. Floats hold such numbers, their
sums and their midpoints exactly, so a right learner is never accused over rounding.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Final, TypeVar

from reference_tree.table import Attribute

from ..protocol.request import INPUTS, Cell, Request, plain
from .queries import with_queries
from .scope import Scope
from .targets import some_loss, with_targets

T = TypeVar("T")

# Declared out of sorted order, and alike but for case, as users' names are.
_CLASSES: Final = (
    [*"abcdefghijkl"],
    ["yes", "no", "Yes", "10", "9", "maybe", "b", "B", "a b", "1.0", "1", "é"],
)
_VALUES: Final = ([*"pqrstuvwx"], ["red", "green", "Red", "10", "9", "0", "blue", "a b", "青绿"])
_STARTS_AND_STEPS: Final = ((0, 1), (-3, 1), (-0.5, 0.125), (-1, 0.25), (1, 2**-9), (-2048, 1024))
"""Whole, negative, fractional, close and wide values, all exact in float32."""
_BEYOND_FLOAT32: Final = (2**24, 1)
"""From here on float32 cannot hold every whole number."""
SENTINELS: Final = (-99999, -9999, -999, -99, -1, 0, 99, 255, 999, 9999, 65535, 99999)
"""Numbers that some programs write for a gap."""
_WEIGHTS: Final = (
    (1, 2, 3, 1),
    (1, 0.5, 2, 0.25, 1.5, 3),
    (0.5, 0.25, 0.125, 1),
    (1, 0, 2, 1, 0.5),
    (1, 2, 5, 300, 1000),
    (2**-10, 2**-11, 2**-9, 3 * 2**-11),
)
"""The sets that a table draws its weights from. Floats add all of these exactly."""
_LIMITS: Final = (1, 2, 3, 2, 4, 0.5, 1.5, 0, 5, 1, 3)
"""Mostly small whole limits, which tables meet exactly. Repeats are drawn more often."""
_GAP_RATES: Final = (0.2, 0, 0.3, 0.1, 0.5, 0.2, 0.8)
"""A column's chance of a gap. Some columns stay complete, and some are nearly empty."""
_CHANCES: Final = {"missing": 0.6, "weights": 0.4, "discrete": 0.4, "gini": 0.5}
"""How often a table uses a feature that it may use. Any other is used three times in ten."""
_SPLITS_ANYWAY: Final = 4
"""A limit of so few rows leaves most small tables room to split."""
_TINY: Final = 6
"""Tables of so few rows are meant to be tiny, whatever the limits."""
_MOST_ADDED: Final = 100
"""A higher limit is left to `stop_tables`, or every table would be slow."""


@dataclass(frozen=True)
class Shape:
    """Which tables to draw. A pair gives the least and the most; a longer tuple, the choices."""

    rows: tuple[int, int] = (2, 12)
    columns: tuple[int, int] = (1, 4)
    classes: tuple[int, int] = (2, 4)
    levels: tuple[int, ...] = (4, 8, 3, 2, 16, 64)
    """How many distinct values a continuous column may choose among."""
    noise: tuple[float, ...] = (1, 1, 0.375, 0.125)
    """The chance that a cell or a label ignores the trend that the columns share."""
    always: frozenset[str] = frozenset()
    """Features that every table uses, such as "missing". Others are used now and then."""
    never: frozenset[str] = frozenset()
    values: tuple[int, ...] = (2, 3, 3, 4, 6)
    """How many values a discrete column may choose among."""
    weights: tuple[tuple[float, ...], ...] = _WEIGHTS
    """The sets that a table's weights may come from."""
    depths: tuple[int, ...] = (1, 2, 3, 1, 2, 4, 0, 5)
    stripes: bool = False
    """Let the class change at every step of the trend, which makes the tree a long chain."""


def using(*features: str) -> frozenset[str]:
    return frozenset(features)


def allowed_features(scope: Scope, shape: Shape) -> list[str]:
    return [f for f in INPUTS if f in scope.supports and f not in shape.never]


def spacings(scope: Scope) -> list[tuple[float, float]]:
    """Where a column's values may start, and how far apart they then lie."""
    wide = [_BEYOND_FLOAT32] if scope.profile.precision.bits > 24 else []
    return [*_STARTS_AND_STEPS, *wide]


def some_classes(rng: Random, scope: Scope, shape: Shape) -> list[str]:
    count = 2 if "two-classes-only" in scope.supports else rng.randint(*shape.classes)
    return [*rng.choice(_CLASSES), *(f"k{n}" for n in range(count))][:count]


def _features(rng: Random, scope: Scope, shape: Shape) -> set[str]:
    allowed = allowed_features(scope, shape)
    return {f for f in allowed if f in shape.always or rng.random() < _CHANCES.get(f, 0.3)}


def discrete_column(rng: Random, name: str, count: int) -> tuple[Attribute, Sequence[Cell]]:
    """One more value is declared than the rows use, for queries."""
    names = [*rng.choice(_VALUES), *(f"v{n}" for n in range(count))][: count + 1]
    return Attribute(name, "discrete", tuple(names)), names[1:]


def _numbers(rng: Random, scope: Scope, shape: Shape) -> Sequence[Cell]:
    if max(shape.levels) <= 256 and rng.random() < 1 / 16:
        return SENTINELS
    start, step = rng.choice(spacings(scope))
    return [plain(float(start + step * n)) for n in range(rng.choice(shape.levels))]


def _following(rng: Random, trends: list[float], values: Sequence[T], noise: float) -> list[T]:
    """For each row, the value at its place in the trend, or by chance any value."""
    return [
        rng.choice(values) if rng.random() < noise else values[int(trend * len(values))]
        for trend in trends
    ]


def _column(
    rng: Random, name: str, trends: list[float], scope: Scope, shape: Shape, uses: set[str]
) -> tuple[Attribute, list[Cell]]:
    if "discrete-only" in scope.supports or ("discrete" in uses and rng.random() < 0.5):
        attribute, values = discrete_column(
            rng, name, scope.most_values(rng.choice(shape.values), shape.classes[1])
        )
    else:
        attribute, values = Attribute(name), _numbers(rng, scope, shape)
    cells = _following(rng, trends, rng.choice([values, values[::-1]]), rng.choice(shape.noise))
    rate = rng.choice(_GAP_RATES) if "missing" in uses else 0
    # The first row is complete where incomplete rows may be deleted.
    spared = int(not scope.profile.prepare.usable([None]))
    return attribute, cells[:spared] + [None if rng.random() < rate else c for c in cells[spared:]]


def _labels(rng: Random, trends: list[float], classes: list[str], shape: Shape) -> list[str]:
    if shape.stripes:
        return [classes[sorted(trends).index(trend) % len(classes)] for trend in trends]
    labels = _following(rng, trends, classes, rng.choice(shape.noise))
    if len(set(labels)) == 1 < len(labels):  # One class tests little; the fixed cases hold it.
        labels[-1] = classes[classes.index(labels[0]) - 1]
    return labels


def _weights(rng: Random, count: int, scope: Scope, shape: Shape) -> tuple[float, ...]:
    choices = [w for w in rng.choice(shape.weights) if w or scope.profile.zero_weight.sent]
    first, *rest = (rng.choice(choices) for _ in range(count))
    return (first or 1, *rest)


def some_options(rng: Random, scope: Scope, shape: Shape, uses: set[str]) -> dict[str, str | float]:
    options: dict[str, str | float] = {}
    if criteria := [name for name in ("entropy", "gini") if name in uses]:
        options["criterion"] = criteria[0]
    for name, choices in (("max_depth", shape.depths), ("min_leaf_weight", _LIMITS)):
        if name in uses:
            options[name] = rng.choice(scope.options(name, choices) or [1])
    return options


def loss_for(rng: Random, scope: Scope, shape: Shape) -> str:
    wanted = (name for name in scope.losses if name in shape.always)
    return next(wanted, None) or some_loss(rng, scope.without(shape.never))


def _row_count(rng: Random, scope: Scope, shape: Shape) -> int:
    """More than the shape asks for, where the profile's limits would leave its tables one leaf."""
    count, least = rng.randint(*shape.rows), min(scope.rows_to_split, _MOST_ADDED)
    if least <= _SPLITS_ANYWAY or shape.rows[1] <= _TINY or count >= 3 * least:
        return count
    return count + rng.randint(least // 2, 2 * least)


def table(rng: Random, scope: Scope, shape: Shape) -> Request:
    """A request that is valid under the scope's profile and needs nothing that it lacks."""
    uses = _features(rng, scope, shape)
    trends = [rng.randrange(2**16) / 2**16 for _ in range(_row_count(rng, scope, shape))]
    names = [f"x{j}" for j in range(rng.randint(*shape.columns))][:: rng.choice((1, 1, 1, -1))]
    attributes, columns = zip(*(_column(rng, name, trends, scope, shape, uses) for name in names))
    classes = some_classes(rng, scope, shape)
    request = Request(
        attributes,
        tuple(classes),
        tuple(zip(*columns)),
        tuple(_labels(rng, trends, classes, shape)),
        _weights(rng, len(trends), scope, shape) if "weights" in uses else None,
        some_options(rng, scope, shape, uses),
    )
    if scope.regresses:
        request = with_targets(rng, request, loss_for(rng, scope, shape))
    order = list(range(len(trends)))
    order.insert(rng.randrange(len(order)), order.pop(0))
    return with_queries(rng, request.with_rows(order), scope.without(shape.never))
