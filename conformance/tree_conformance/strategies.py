"""Hypothesis strategies for fit requests.

Every value, weight and query is a small multiple of a power of two. Floats hold such numbers, their
sums and their midpoints exactly, so a right learner is never accused over rounding.
Each row is drawn as one short string of bytes, which is quick, and shrinks row by row.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Final

from hypothesis import strategies as st

from reference_tree.table import Attribute

from .dialects.profile import PROFILES, Profile
from .request import INPUTS, Cell, Cells, Request, plain

# Declared out of sorted order, and alike but for case, as users' names are.
_CLASSES: Final = (
    [*"abcdefghijkl"],
    ["yes", "no", "Yes", "10", "9", "maybe", "b", "B", "a b", "1.0", "1", "é"],
)
_VALUES: Final = ([*"pqrstuvwx"], ["red", "green", "Red", "10", "9", "0", "blue", "a b", "青绿"])
_SCALES: Final = ((0, 1), (-3, 1), (-0.5, 0.125), (-1, 0.25), (1, 2**-9), (-2048, 1024))
_BEYOND_FLOAT32: Final = (2**24, 1)
# Numbers that some programs write for a gap.
_SENTINELS: Final = (-99999, -9999, -999, -99, -1, 0, 99, 255, 999, 9999, 65535, 99999)
_WEIGHTS: Final = (
    (1, 2, 3, 1),
    (1, 0.5, 2, 0.25, 1.5, 3),
    (0.5, 0.25, 0.125, 1),
    (1, 0, 2, 1, 0.5),
    (1, 2, 5, 300, 1000),
    (2**-10, 2**-11, 2**-9, 3 * 2**-11),
)
_LIMITS: Final = (1, 2, 3, 2, 4, 0.5, 1.5, 0, 5, 1, 3)


@dataclass(frozen=True)
class Shape:
    """Which tables to draw. A pair gives the least and the most."""

    rows: tuple[int, int] = (2, 12)
    columns: tuple[int, int] = (1, 4)
    classes: tuple[int, int] = (2, 4)
    levels: tuple[int, ...] = (4, 8, 3, 2, 16, 64)
    """How many distinct values a continuous column may choose among."""
    noise: tuple[int, ...] = (256, 256, 96, 32)
    """The chance in 256 that a cell or a label ignores the trend that the columns share."""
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


@dataclass(frozen=True)
class _Column:
    attribute: Attribute
    values: Sequence[Cell]
    noise: int
    gaps: int
    falling: bool

    def cell(self, trend: float, own: int, luck: int) -> Cell:
        if luck >= 256 - self.gaps:
            return None
        position = 1 - trend if self.falling else trend
        if luck * 37 % 256 < self.noise:
            position = (own + luck * 101 % 256 / 256) / 256
        return self.values[min(int(position * len(self.values)), len(self.values) - 1)]


def _pick(choices: Sequence[Any], byte: int) -> Any:
    return choices[byte % len(choices)]


def _column(name: str, genes: bytes, shape: Shape, uses: Collection[str], wide: bool) -> _Column:
    kind, size, scale, noise, gaps, falling = genes
    values: Sequence[Cell]
    if "discrete" in uses and (kind % 2 == 0):
        # One more value is declared than the rows use, for queries.
        count = _pick(shape.values, size) + 1
        names = [*_pick(_VALUES, scale), *(f"v{n}" for n in range(count))][:count]
        attribute, values = Attribute(name, "discrete", tuple(names)), names[1:]
    elif kind % 16 == 15 and max(shape.levels) <= 256:
        attribute, values = Attribute(name), _SENTINELS
    else:
        start, step = _pick((*_SCALES, _BEYOND_FLOAT32) if wide else _SCALES, scale)
        count = _pick(shape.levels, size)
        attribute, values = Attribute(name), [plain(float(start + step * n)) for n in range(count)]
    rate = _pick((48, 0, 80, 24, 128, 48, 200), gaps) * ("missing" in uses)
    return _Column(attribute, values, _pick(shape.noise, noise), rate, falling % 2 == 1)


def _options(
    genes: bytes, shape: Shape, uses: Collection[str], supports: Collection[str]
) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if "entropy" in uses:
        options["criterion"] = "entropy"
    elif "gini" in supports and genes[0] % 2:
        options["criterion"] = "gini"
    if "max_depth" in uses:
        options["max_depth"] = _pick(shape.depths, genes[1])
    if "min_leaf_weight" in uses:
        options["min_leaf_weight"] = _pick(_LIMITS, genes[2])
    return options


def _probe(rng: Random, attribute: Attribute, cell: Cell, seen: list[Any], step: float) -> Cell:
    """A value where mistakes show: on or beside a threshold, out of range, or never seen."""
    if not attribute.continuous:
        return rng.choice(attribute.values)
    if not seen:
        return 0
    low = rng.choice(seen) if cell is None else cell
    following = seen[min(seen.index(low) + rng.choice((1, 1, 1, 2, 3)), len(seen) - 1)]
    middle = (low + rng.choice((following, following, rng.choice(seen)))) / 2
    near = max(step, math.ulp(middle) * 2**8)
    choices = (middle, middle, middle + near, middle - near, (low + middle) / 2, 0, seen[-1] + 1)
    return plain(float(rng.choice(choices)))


def queries_for(request: Request, rng: Random, gaps: bool, step: float = 2**-24) -> Request:
    """The request with queries: training rows, and rows altered in a cell or two."""
    seen = [sorted({c for c in column if c is not None}) for column in zip(*request.rows)]
    width, queries = len(seen), rng.sample(request.rows, min(len(request.rows), 60))
    for _ in range(min(2 * len(request.rows) + 4, 40)):
        query = list(rng.choice(request.rows))
        for j in rng.sample(range(width), min(width, rng.choice((1, 1, 2, width)))):
            blank = gaps and rng.random() < 0.35
            query[j] = (
                None if blank else _probe(rng, request.attributes[j], query[j], seen[j], step)
            )
        queries.append(tuple(query))
    return replace(request, queries=tuple(dict.fromkeys(queries)))


def _usable(request: Request, columns: Sequence[_Column], profile: Profile) -> Request:
    """The first row is made one that the profile can use, if no other is."""
    complete = profile.prepare == "delete"
    pairs = zip(request.rows, request.row_weights)
    if any(weight and not (complete and None in row) for row, weight in pairs):
        return request
    first = tuple(c.values[0] if v is None else v for c, v in zip(columns, request.rows[0]))
    weights = request.weights and (request.weights[0] or 1, *request.weights[1:])
    return replace(request, rows=(first, *request.rows[1:]), weights=weights)


def _row(genes: bytes, columns: Sequence[_Column]) -> Cells:
    trend = (genes[0] + genes[1] / 256) / 256
    return tuple(c.cell(trend, genes[4 + 2 * j], genes[5 + 2 * j]) for j, c in enumerate(columns))


def _labels(rows: list[bytes], classes: Sequence[str], noise: int, stripes: bool) -> list[str]:
    if stripes:
        order = sorted({row[:2] for row in rows})
        return [_pick(classes, order.index(row[:2])) for row in rows]
    labels = [
        _pick(classes, row[2])
        if row[2] * 37 % 256 < noise
        else classes[row[0] * len(classes) // 256]
        for row in rows
    ]
    # A table of one class tests little; the fixed cases hold one.
    return (
        labels
        if len(set(labels)) > 1
        else [*labels[:-1], _pick(classes, classes.index(labels[0]) + 1)]
    )


@st.composite
def requests(
    draw: st.DrawFn,
    supports: Collection[str] = INPUTS,
    profile: Profile = PROFILES["article"],
    shape: Shape = Shape(),
) -> Request:
    """Requests that are valid under a profile and need nothing beyond `supports`."""
    allowed = [feature for feature in INPUTS if feature in supports and feature not in shape.never]
    if profile.discrete != "multiway":  # The ways to group values double with each one.
        shape = replace(shape, values=tuple(min(count, 9) for count in shape.values))
    genes = draw(st.binary(min_size=16, max_size=16))
    chance = {"missing": 96, "weights": 160, "discrete": 150}
    uses = {f for f, g in zip(allowed, genes[8:]) if f in shape.always or g >= chance.get(f, 180)}
    width = draw(st.sampled_from(range(shape.columns[0], shape.columns[1] + 1)))
    names = [f"x{j}" for j in range(width)][:: -1 if genes[3] % 4 == 3 else 1]
    column, wide = st.binary(min_size=6, max_size=6), profile.precision == "float64"
    columns = [_column(name, draw(column), shape, uses, wide) for name in names]
    least = draw(st.sampled_from(range(shape.rows[0], shape.rows[1] + 1)))
    row = st.binary(min_size=4 + 2 * width, max_size=4 + 2 * width)
    rows = draw(st.lists(row, min_size=least, max_size=min(least + 3, shape.rows[1])))
    count = _pick(range(shape.classes[0], shape.classes[1] + 1), genes[4])
    classes = _pick(_CLASSES, genes[5] // 128)[:count]
    weights = [w for w in _pick(shape.weights, genes[6]) if w or profile.zero_weight == "absent"]
    request = Request(
        tuple(column.attribute for column in columns),
        tuple(classes),
        tuple(_row(row, columns) for row in rows),
        tuple(_labels(rows, classes, _pick(shape.noise, genes[7]), shape.stripes)),
        tuple(_pick(weights, row[3]) for row in rows) if "weights" in uses else None,
        _options(genes, shape, uses, allowed),
    )
    step = 2**-14 if profile.epsilon else 2**-24
    return queries_for(
        _usable(request, columns, profile), Random(genes), "missing" in allowed, step
    )
