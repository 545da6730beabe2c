"""Variants of a small table, with what tidy tables never have: size, scale and awkward names.

The judge works out the right answers afresh. Shrinking makes the table plain again, and what will
not shrink away is what triggers the fault.
"""

import math
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Final, TypeVar

from reference_tree.table import Attribute

from ..protocol.request import Cell, Cells, Request, plain
from .queries import with_queries
from .scope import Scope

Variant = Callable[[Random, Request, Scope, int], Request]
"""The last argument counts the tables drawn, so that each size or kind gets its turn."""

SIZES: Final = (10, 34, 67, 260, 1030)
"""Just past 8, 32, 64, 256 and 1,024, where code changes path or a counter overflows."""
AWKWARD_NAMES: Final = (
    ("", " ", "a", "a "),
    ("1", "1.0", "01", "1e0", "+1"),
    ("NA", "nan", "None", "null", "?", "missing"),
    tuple("n" * 300 + end for end in "abcd"),
    ("\u00e9", "e\u0301", "\u00c9", "e", "\U0001f333", "\U0001f332"),
    ("a,b", "a", "b", 'a"b', "a\nb", "a\\b", "a|b"),
    ("__proto__", "constructor", "class", "label", "weight", "y"),
    ("true", "True", "0", "false", "-1", "2", "10"),
)


T = TypeVar("T")


def in_turn(choices: Sequence[T], turn: int) -> T:
    return choices[turn % len(choices)]


def more_rows(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Uneven numbers of copies. Unless they are shuffled, some rows are only met late."""
    kinds = range(len(request.rows))
    copies = rng.choices(kinds, [rng.random() ** 2 for _ in kinds], k=in_turn(SIZES[1:], turn))
    kept = [*copies, *kinds]
    return request.with_rows(rng.choice([kept, sorted(kept)]))


def more_columns(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Constant columns, with the table's own among the last."""
    count, only_names = in_turn(SIZES, turn), "discrete-only" in scope.supports
    idle = [
        Attribute(f"idle{j}", "discrete", ("p",)) if only_names else Attribute(f"idle{j}")
        for j in range(count)
    ]
    cells, own = ("p" if only_names else 7,) * count, range(len(request.attributes))
    wide = replace(
        request,
        attributes=(*request.attributes, *idle),
        rows=tuple((*row, *cells) for row in request.rows),
        queries=tuple((*query, *cells) for query in request.queries[-12:]),
    )
    order = list(range(len(own), len(wide.attributes)))
    for j in own:
        order.insert(rng.choice([0, len(order), len(order), len(order) - 1]), j)
    return wide.with_columns(order)


def _with_more(request: Request, rows: list[Cells], labels: list[str]) -> Request:
    weights = request.weights and (*request.weights, *[max(request.weights)] * len(rows))
    return replace(
        request, rows=(*request.rows, *rows), labels=(*request.labels, *labels), weights=weights
    )


def more_classes(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Declared before the table's own. In every other table each has a row, as a target must."""
    count = in_turn(SIZES[:4], turn // 2)
    extra = [str(k + 1) if request.regresses else f"extra{k}" for k in range(count)]
    request = replace(request, classes=(*extra, *request.classes), queries=request.queries[-16:])
    if turn % 2 or request.regresses:
        return _with_more(request, rng.choices(request.rows, k=len(extra)), extra)
    return request


def more_values(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Declared before a discrete column's own. In every other table each has a row."""
    discrete = [j for j, attribute in enumerate(request.attributes) if not attribute.continuous]
    if not discrete:
        return request
    j, attributes = rng.choice(discrete), list(request.attributes)
    extra = [f"extra{n}" for n in range(in_turn(SIZES[:4], turn // 2))]
    attributes[j] = replace(attributes[j], values=(*extra, *attributes[j].values))
    if turn % 2 and not scope.may_group:
        rows = [
            (*row[:j], v, *row[j + 1 :])
            for v, row in zip(extra, rng.choices(request.rows, k=len(extra)))
        ]
        request = _with_more(request, rows, rng.choices(request.classes, k=len(extra)))
    return with_queries(rng, replace(request, attributes=tuple(attributes)), scope)


def more_queries(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    count = in_turn((*SIZES[2:], 4100), turn)
    return replace(request, queries=tuple(rng.choices(request.queries, k=count)))


def _revalued(
    rng: Random, request: Request, scope: Scope, new: Callable[[], Iterator[float]]
) -> Request:
    """Each column's numbers, from the lowest up, replaced by those of a fresh `new`."""
    maps: list[dict[Cell, Cell]] = []
    for attribute, column in zip(request.attributes, zip(*request.rows)):
        old = sorted({cell for cell in column if cell is not None and attribute.continuous})
        maps.append(dict(zip(old, sorted(plain(float(x)) for x in islice(new(), len(old))))))
    return with_queries(rng, request.with_cells(lambda j, cell: maps[j].get(cell, cell)), scope)


def _stepping(rng: Random, start: float, step: float) -> Iterator[float]:
    while True:
        yield start
        start += step * rng.randint(1, 3)


def offset(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Close values far from zero, as ids and timestamps are."""
    start = in_turn(
        (2**31 - 4, 1_700_000_000_000, 2**25, -(2**31) - 8, 2**32 - 4, 10**14, 2**16 - 4), turn
    )
    step = max(1, math.ulp(start) * 2 ** (55 - scope.profile.precision.bits))
    return _revalued(rng, request, scope, lambda: _stepping(rng, start // step * step, step))


def scale(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Values that are all tiny, or all huge."""
    powers = [60, 100, -24, -40, -100]
    if scope.profile.precision.bits > 24:
        powers += [400, -400]
    blunt = scope.profile.epsilon.name or scope.profile.least_gap.number
    step = 2.0 ** in_turn([power for power in powers if power > 0 or not blunt], turn)
    return _revalued(rng, request, scope, lambda: _stepping(rng, -rng.randint(0, 6) * step, step))


def extremes(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Values so large that a sum of two, or their difference, overflows."""
    top = 2.0 ** (in_turn((1023, 1023, 127), turn) if scope.profile.precision.bits > 24 else 127)
    signs = in_turn(([1], [1, -1], [-1], [1]), turn)
    values = [sign * top * (1 + n / 64) for sign in signs for n in range(64)]
    return _revalued(rng, request, scope, lambda: iter(rng.sample(values, len(values))))


def _singles(start: float) -> Iterator[float]:
    bits = struct.unpack("I", struct.pack("f", start))[0]
    return (struct.unpack("f", struct.pack("I", bits + n))[0] for n in range(1000))


def _doubles(start: float) -> Iterator[float]:
    while True:
        yield start
        start = math.nextafter(start, math.inf)


def neighbours(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Floats with no other float between them, so that a midpoint has to round."""
    kind = _doubles if turn % 2 and scope.profile.precision.bits > 24 else _singles
    varied = _revalued(rng, request, scope, lambda: kind(rng.choice((1, 0.3, 2**23, -100.25, 1e9))))
    return replace(varied, queries=tuple(q for q in varied.queries if q in varied.rows))


def renamed(request: Request, names: Callable[[Sequence[str]], Sequence[str]]) -> Request:
    """The same table, with other names for its classes, its attributes and their values."""
    old = request.classes
    classes = dict(zip(old, old if request.regresses else names(old)))
    values: list[dict[Cell, str]] = [
        dict(zip(a.values, names(a.values))) for a in request.attributes
    ]
    titles = names([attribute.name for attribute in request.attributes])
    attributes = (
        Attribute(title, a.kind, tuple(new.values()))
        for title, a, new in zip(titles, request.attributes, values)
    )
    return replace(
        request.with_cells(lambda j, cell: values[j].get(cell, cell)),
        attributes=tuple(attributes),
        classes=tuple(classes.values()),
        labels=tuple(map(classes.__getitem__, request.labels)),
    )


def awkward_names(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Empty, long or number-like names, and names that a program may take for one another."""
    pool = in_turn(AWKWARD_NAMES, turn)

    def names(old: Sequence[str]) -> list[str]:
        chosen = [*pool, *(f"name{n}" for n in range(len(old)))][: len(old)]
        return rng.sample(chosen if rng.random() < 0.6 or len(old) > len(pool) else pool, len(old))

    return renamed(request, names)


def weight_scale(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Weights that are all heavy, or all light."""
    factors = [1e12, 2**24, 2**40]
    if not scope.profile.epsilon.name:
        factors.append(2**-30)
    weights = tuple(plain(float(w * in_turn(factors, turn))) for w in request.row_weights)
    return replace(request, weights=weights).with_options(min_leaf_weight=None)


def skewed_weights(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Inexact weights, a few of them far heavier than the rest."""
    spread = in_turn((1, 2.5), turn)
    return replace(request, weights=tuple(rng.lognormvariate(0, spread) for _ in request.rows))


def far_apart_weights(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """The rows of one value weigh so much that a sum with them loses the others' digits."""
    heavy, j = in_turn((1e12, 1e9, 1e15, 1e12, 1e18), turn), rng.randrange(len(request.attributes))
    value = rng.choice(request.rows)[j]
    weights = (rng.uniform(1, 4) * (heavy if row[j] == value else 1) for row in request.rows)
    return replace(request, weights=tuple(weights))


VARIANTS: Final[dict[Variant, str | None]] = {
    weight_scale: "weights",
    skewed_weights: "weights",
    offset: None,
    scale: None,
    extremes: None,
    neighbours: None,
    more_values: "discrete",
    more_classes: None,
    awkward_names: None,
    more_rows: None,
    more_columns: None,
    more_queries: None,
}
"""Each with the feature that it needs, in the order in which several are applied."""
