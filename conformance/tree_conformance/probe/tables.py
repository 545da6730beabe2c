"""The tables that `probe` sends."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Final

from reference_tree.table import Attribute

from .checks.cases import case_checks
from .dialects.profile import PROFILES
from .exploring import examples
from .request import Request
from .strategies import Shape, requests
from .traits import request_traits

_TABLES_PER_SHAPE: Final = 40
# Cases of these kinds find bugs, and say little of a dialect.
_EDGES: Final = {"huge-values", "neighbouring-doubles", "inexact-weights", "tiny-weights"}

_SHAPES: Final = (
    Shape((4, 14), never=frozenset({"missing", "discrete", "weights", "entropy", "gini"})),
    Shape((4, 14), always=frozenset({"weights"}), never=frozenset({"missing", "discrete"})),
    Shape((4, 14), (1, 3), always=frozenset({"discrete"}), never=frozenset({"missing"})),
    Shape((5, 14), (2, 3), always=frozenset({"missing"}), never=frozenset({"discrete"})),
)


def _one_column(values: list[float], labels: str, weights: Any = None) -> Request:
    rows = tuple((value,) for value in values)
    queries = (*dict.fromkeys(rows), (values[0] + 2**-24,))
    return Request((Attribute("x"),), ("a", "b"), rows, tuple(labels), weights, queries=queries)


def _witnesses() -> Iterator[Request]:
    """Tables for the axes that generated tables stay clear of."""
    for low, gap in ((0, 2**-25), (0, 2**-20), (0, 1), (2**24, 1)):
        yield _one_column([low, low, low + gap, low + gap], "aabb")
    yield _one_column([0, 0, 1, 1], "abab", (2, 2, 2 + 2**-9, 2))
    yield _one_column([n // 2 for n in range(140)], "aabb" * 35)
    yield _one_column([0, 0, *range(1, 20), 20, 20], "a" * 21 + "bb", (1, 1, *[0] * 19, 1, 1))
    colour, rows = Attribute("x", "discrete", tuple("pqr")), tuple((value,) for value in "pqqqr")
    yield Request((colour,), ("a", "b"), rows, tuple("aabbb"), None, {"min_leaf_weight": 2}, rows)


def probe_tables(supports: frozenset[str], seed: int) -> list[Request]:
    fixed = [case.request for case in case_checks() if len(case.request.rows) <= 20]
    tables = [*_witnesses(), *(r for r in fixed if not request_traits(r) & _EDGES)]
    for number, shape in enumerate(_SHAPES):
        if shape.always <= supports:
            drawn = requests(supports, PROFILES["article-delete"], replace(shape, classes=(2, 3)))
            tables += examples(drawn, f"{seed} {number}", _TABLES_PER_SHAPE)
    return [table for table in tables if table.needs() <= supports]
