"""Ways to misread a request. Each is a common convention or slip, such as -1 for a gap.

They only put a name to a failure. One that is not here is still caught, shrunk and shown.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Final

from ..clauses import Clause
from ..protocol.request import Cell, Request

Misread = Callable[[Request], Request]


@dataclass(frozen=True)
class Misreading:
    """A learner acts as if it had been sent another request."""

    key: str
    """Known-failure lists store it."""
    clause: Clause
    says: str
    """The words that complete "as if ..."."""
    misread: Misread


def _numbers(change: Callable[[float], Cell]) -> Misread:
    return lambda r: r.with_cells(lambda j, c: change(c) if isinstance(c, int | float) else c)


def _taken_for_gap(sentinel: float) -> Misread:
    return _numbers(lambda x: None if x == sentinel else x)


def gaps_as_zero(request: Request) -> Request:
    return request.with_cells(
        lambda j, c: 0 if c is None and request.attributes[j].continuous else c
    )


def _words_as_gaps(request: Request) -> Request:
    words = ("", "na", "nan", "none", "null", "?", "missing")
    return request.with_cells(lambda j, c: None if str(c).lower() in words else c)


def _weights(change: Callable[[float], float]) -> Misread:
    return lambda r: replace(r, weights=r.weights and tuple(map(change, r.weights)))


def _option(name: str, change: Callable[[float], float | None]) -> Misread:
    return lambda r: r.with_options(**{name: change(r.options[name])}) if name in r.options else r


def _just_above(limit: float) -> float:
    """A limit raised by more than rounding, and by less than any step between generated weights."""
    return limit * (1 + 2**-36)


def _strict_limit(request: Request) -> Request:
    unit = min(1, sum(request.row_weights) / sum(map(bool, request.row_weights)))
    return request.with_options(
        min_leaf_weight=_just_above(request.options.get("min_leaf_weight", unit))
    )


MISREADINGS: Final = (
    Misreading(
        "ignores-weights", "D10", "weights were ignored", lambda r: replace(r, weights=None)
    ),
    Misreading(
        "weights-as-flags", "D10", "every weight above zero were 1", _weights(lambda w: int(w > 0))
    ),
    Misreading("whole-weights", "D10", "weights were rounded down", _weights(math.floor)),
    Misreading("gap-as-zero", "M1", "a gap were the number 0", gaps_as_zero),
    Misreading("zero-as-gap", "M1", "the number 0 were a gap", _taken_for_gap(0)),
    Misreading("minus-one-as-gap", "M1", "the number -1 were a gap", _taken_for_gap(-1)),
    Misreading("minus-999-as-gap", "M1", "the number -999 were a gap", _taken_for_gap(-999)),
    Misreading("na-as-gap", "M1", "a value named like NA were a gap", _words_as_gaps),
    Misreading(
        "whole-values",
        "D12",
        "values were cut to whole numbers",
        _numbers(lambda x: float(math.trunc(x))),
    ),
    Misreading(
        "one-level-more", "D5", "max_depth were one more", _option("max_depth", lambda n: n + 1)
    ),
    Misreading(
        "one-level-less",
        "D5",
        "max_depth were one less",
        _option("max_depth", lambda n: max(n - 1, 0)),
    ),
    Misreading(
        "depth-0-as-no-limit",
        "D5",
        "max_depth 0 were no limit",
        _option("max_depth", lambda n: n or None),
    ),
    Misreading(
        "exceeds-limit", "D6", "a branch had to exceed the limit, not just reach it", _strict_limit
    ),
    Misreading(
        "exceeds-given-limit",
        "D6",
        "a branch had to exceed a given limit",
        _option("min_leaf_weight", _just_above),
    ),
)
