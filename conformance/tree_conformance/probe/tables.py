"""The tables that `probe` sends."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from random import Random
from typing import Any, Final

from reference_tree.table import Attribute

from ..checks.cases import case_checks
from ..checks.generated import Generated
from ..generate.scope import Scope
from ..generate.tables import Shape, table, using
from ..protocol.request import Request

_TABLES_PER_SHAPE: Final = 30
_PLAIN: Final = using("missing", "discrete", "weights", "entropy", "gini", "min_leaf_weight")
_SHAPES: Final = (
    Shape((2, 4), (1, 1), (2, 2), never=_PLAIN),
    Shape((4, 9), (1, 2), (2, 3), never=_PLAIN),
    Shape((8, 16), (2, 3), (2, 3), never=_PLAIN),
    Shape((4, 12), (1, 3), (2, 3), always=using("weights"), never=using("missing", "discrete")),
    Shape((4, 12), (1, 2), (2, 3), always=using("discrete"), never=using("missing")),
    Shape((3, 6), (1, 2), (2, 2), always=using("missing"), never=using("discrete", "weights")),
    Shape((5, 12), (2, 3), (2, 3), always=using("missing")),
)
_TO_GROUP: Final = Shape(
    (16, 24),
    (1, 1),
    (6, 8),
    noise=(1,),
    values=(9,),
    always=using("discrete"),
    never=_PLAIN - using("discrete"),
)
MANY_GROUPS: Final = Generated(
    "generated/many-groups",
    ("D8",),
    "Many values and classes, where a search for two groups takes shortcuts.",
    30,
    lambda rng, scope, turn: table(rng, scope, _TO_GROUP),
    using("discrete"),
    using("two-classes-only"),
)


def _one_column(values: list[float], labels: str, weights: Any = None) -> Request:
    rows = tuple((value,) for value in values)
    queries = (*dict.fromkeys(rows), (values[0] + 2**-24,))
    return Request((Attribute("x"),), ("a", "b"), rows, tuple(labels), weights, queries=queries)


def _witnesses() -> Iterator[Request]:
    """Tables for the axes that small generated tables stay clear of."""
    for low, gap in ((0, 2**-25), (0, 2**-20), (0, 1), (2**24, 1)):
        yield _one_column([low, low, low + gap, low + gap], "aabb")
    for size in (4, 8, 12):
        yield _one_column([n // 2 for n in range(size)], "a" * size)
    yield _one_column([0, 0, 1, 1], "abab", (2, 2, 2 + 2**-9, 2))
    yield _one_column([n // 2 for n in range(140)], "aabb" * 35)
    yield _one_column([0, 0, *range(1, 20), 20, 20], "a" * 21 + "bb", (1, 1, *[0] * 19, 1, 1))
    colour, rows = Attribute("x", "discrete", tuple("pqr")), tuple((value,) for value in "pqqqr")
    yield Request((colour,), ("a", "b"), rows, tuple("aabbb"), None, {"min_leaf_weight": 2}, rows)


def without_gain(scope: Scope) -> list[list[Request]]:
    """Kinds of table, in several sizes, whose two columns tell the class only together."""
    numbers = tuple(map(Attribute, "xy"))
    names = tuple(Attribute(name, "discrete", ("p", "q")) for name in "xy")
    kinds = []
    for attributes, (p, q) in ((numbers, (1, 2)), (names, ("p", "q"))):
        rows: Any = ((p, p), (p, q), (q, p), (q, q))
        one = Request(attributes, ("a", "b"), rows, tuple("abba"), queries=rows)
        # Some learners try a cut only where the class changes, so the order of the rows counts.
        for order in ([0, 1, 2, 3], [0, 1, 3, 2]):
            kinds.append([one.with_rows(order * copies) for copies in (3, 4, 5, 6, 7, 9, 11)])
    return [kind for kind in kinds if not scope.obstacle(kind[0])]


def of_neighbours(scope: Scope) -> list[Request]:
    """Two values with no float between them. Every other midpoint is rounded up."""
    step = 2.0 ** (1 - scope.profile.precision.bits)
    lows = (1 + n * step for n in range(8))
    pairs = (_one_column([low] * 8 + [low + step] * 8, "a" * 8 + "b" * 8) for low in lows)
    return [r.with_queries(r.queries[:2]) for r in pairs if not scope.obstacle(r)]


def first_tables(scope: Scope, seed: int) -> list[Request]:
    """Small tables, on which each decision can be told from the others."""
    rng, tables = Random(f"probe {seed}"), [*_witnesses(), *chain(*without_gain(scope))]
    tables += [case.request for case in case_checks() if len(case.request.rows) <= 20]
    for shape in (shape for shape in _SHAPES if shape.always <= {*scope.supports}):
        for _ in range(_TABLES_PER_SHAPE):
            request = table(rng, scope, shape)
            gaps = "missing" in scope.supports and "missing" in shape.never
            tables += [_with_gap_queries(request) if gaps else request]
    return [request for request in tables if not scope.obstacle(request)]


def _with_gap_queries(request: Request) -> Request:
    """Gaps that training never saw show the rule for queries alone."""
    blanked = ((*row[:j], None, *row[j + 1 :]) for row in request.rows[:3] for j in range(len(row)))
    return replace(request, queries=tuple(dict.fromkeys([*request.queries, *blanked])))
