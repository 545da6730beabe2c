"""Named facts about a request. Reports count them, and known failures narrow by them."""

import math
import re
import sys
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Final

from ..protocol.request import Request

_SPECIAL: Final = ("nan", "null", "missing", "constructor", "class", "label", "true", "false")


def _columns(request: Request) -> Iterator[list[float]]:
    """Each continuous column's known training values, sorted."""
    for column in zip(*request.rows):
        yield sorted(cell for cell in column if isinstance(cell, int | float))


def _any_value(test: Callable[[float], bool]) -> Callable[[Request], bool]:
    return lambda request: any(any(map(test, column)) for column in _columns(request))


def _any_neighbours(test: Callable[[float, float], bool]) -> Callable[[Request], bool]:
    return lambda request: any(test(*pair) for c in _columns(request) for pair in pairwise(c))


def _are_neighbouring_singles(low: float, high: float) -> bool:
    return 0 < high - low <= math.ulp(max(-low, high)) * 2**29


def _class_weights(request: Request) -> list[float]:
    totals = dict.fromkeys(request.classes, 0.0)
    for label, weight in zip(request.labels, request.row_weights):
        totals[label] += weight
    return [total for total in totals.values() if total]


def _target_steps(request: Request) -> list[float]:
    """The differences between neighbouring targets."""
    return [high - low for low, high in pairwise(sorted(set(request.targets)))]


def _has_close_targets(request: Request) -> bool:
    """Whether two are close for the size of the largest, as with an offset or an outlier."""
    size = max(map(abs, request.targets), default=0)
    return any(step <= size / 1000 for step in _target_steps(request))


def _gappy_columns(request: Request) -> int:
    return sum(None in column for column in zip(*request.rows))


def _query_distances(request: Request) -> Iterator[float]:
    """How far queries lie from the midpoints of the root, relative to the gap there."""
    for column, asked in zip(_columns(request), zip(*request.queries[:100])):
        gaps = [(low, high) for low, high in pairwise(column[:40]) if low < high]
        for value in {cell for cell in asked if isinstance(cell, int | float)}:
            yield from (abs((value - a) / (b - a) - 0.5) for a, b in gaps if a < value < b)


def _unseen_value(request: Request) -> bool:
    columns = zip(zip(*request.rows), zip(*request.queries))
    return any(isinstance(v, str) and v not in seen for seen, asked in columns for v in set(asked))


def _unseen_discrete_gap(request: Request) -> bool:
    columns = zip(request.attributes, zip(*request.rows), zip(*request.queries))
    return any(
        not a.continuous and None in asked and None not in seen for a, seen, asked in columns
    )


def has_awkward_names(request: Request) -> bool:
    names = [name for a in request.attributes for name in (a.name, *a.values)]
    names += () if request.regresses else request.classes
    return not all(re.fullmatch("[a-z][a-z0-9]{0,20}", n) and n not in _SPECIAL for n in names)


REQUEST_TRAITS: Final[dict[str, Callable[[Request], bool]]] = {
    "tiny-table": lambda r: len(r.rows) <= 6,
    "dozens-of-rows": lambda r: len(r.rows) >= 24,
    "hundreds-of-rows": lambda r: len(r.rows) >= 200,
    "many-columns": lambda r: len(r.attributes) >= 7,
    "one-class": lambda r: len(_class_weights(r)) == 1,
    "two-classes": lambda r: len(_class_weights(r)) == 2,
    "several-classes": lambda r: len(_class_weights(r)) >= 3,
    "many-classes": lambda r: len(_class_weights(r)) >= 5,
    "absent-class": lambda r: len(_class_weights(r)) < len(r.classes),
    "light-class": lambda r: min(_class_weights(r)) < 1,
    "discrete": lambda r: "discrete" in r.needs(),
    "valueless-attribute": lambda r: any(not (a.continuous or a.values) for a in r.attributes),
    "repeated-values": _any_neighbours(lambda low, high: low == high),
    "negative-values": _any_value(lambda x: x < 0),
    "zero-values": _any_value(lambda x: x == 0),
    "fine-fractions": _any_value(lambda x: x % 0.125 != 0),
    "huge-values": _any_value(lambda x: abs(x) > 8e307),
    "largest-double": _any_value(lambda x: x == sys.float_info.max),
    "huge-for-float32": _any_value(lambda x: 1.7e38 <= abs(x) < 3.5e38),
    "far-from-zero": _any_value(lambda x: abs(x) >= 2**24),
    "tiny-values": _any_value(lambda x: 0 < abs(x) < 1e-6),
    "neighbouring-singles": _any_neighbours(_are_neighbouring_singles),
    "neighbouring-doubles": _any_neighbours(
        lambda low, high: math.nextafter(low, math.inf) == high
    ),
    "gaps": lambda r: _gappy_columns(r) >= 1,
    "gaps-in-several-columns": lambda r: _gappy_columns(r) >= 2,
    "weights": lambda r: len(set(r.row_weights) - {1}) > 0,
    "fractional-weights": lambda r: any(w % 1 for w in r.row_weights),
    "inexact-weights": lambda r: any(w % 2**-30 for w in r.row_weights),
    "tiny-weights": lambda r: any(0 < w < 1e-5 for w in r.row_weights),
    "huge-weights": lambda r: max(r.row_weights) >= 2**24,
    "lopsided-weights": lambda r: max(r.row_weights) > 1e7 * min(filter(None, r.row_weights)),
    "zero-weight": lambda r: 0 in r.row_weights,
    "entropy": lambda r: r.options.get("criterion") == "entropy",
    "targets": lambda r: r.regresses,
    "absolute-error": lambda r: r.options.get("criterion") == "absolute_error",
    "poisson": lambda r: r.options.get("criterion") == "poisson",
    "negative-targets": lambda r: any(t < 0 for t in r.targets),
    "inexact-targets": lambda r: any(math.frexp(t)[0] % 2**-44 for t in r.targets),
    "tiny-targets": lambda r: any(step < 1e-3 for step in _target_steps(r)),
    "huge-targets": lambda r: any(abs(t) >= 2**16 for t in r.targets),
    "close-targets": _has_close_targets,
    "max-depth": lambda r: "max_depth" in r.options,
    "min-leaf-weight": lambda r: "min_leaf_weight" in r.options,
    "awkward-names": has_awkward_names,
    "many-queries": lambda r: len(r.queries) > 100,
    "query-with-gap": lambda r: any(None in query for query in r.queries),
    "query-on-threshold": lambda r: 0 in _query_distances(r),
    "query-beside-threshold": lambda r: any(0 < d < 0.01 for d in _query_distances(r)),
    "query-with-unseen-value": _unseen_value,
    "query-with-unseen-discrete-gap": _unseen_discrete_gap,
}


def request_traits(request: Request) -> frozenset[str]:
    return frozenset(name for name, holds in REQUEST_TRAITS.items() if holds(request))
