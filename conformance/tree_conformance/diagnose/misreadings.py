"""Common ways to misread a request."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Final

from ..generate.tables import SENTINELS
from ..generate.variants import SIZES
from ..protocol.request import Cell, Request


@dataclass(frozen=True)
class Misreading:
    """A learner acts as if it had been sent another request."""

    clause: str
    says: str
    """The words that complete "as if ...". Known-failure lists store them."""
    misread: Callable[[Request], Request]


def _cells(change: Callable[[Any], Cell], kind: Any) -> Callable[[Request], Request]:
    """Changes each cell of one kind, in rows and queries alike."""

    def misread(request: Request) -> Request:
        rows, queries = (
            tuple(tuple(change(c) if isinstance(c, kind) else c for c in row) for row in part)
            for part in (request.rows, request.queries)
        )
        return replace(request, rows=rows, queries=queries)

    return misread


def _numbers(change: Callable[[float], Cell]) -> Callable[[Request], Request]:
    return _cells(change, int | float)


def _taken_for_gap(sentinel: float) -> Callable[[Request], Request]:
    return _numbers(lambda x: None if x == sentinel else x)


def _weights(change: Callable[[float], float]) -> Callable[[Request], Request]:
    return lambda r: replace(r, weights=r.weights and tuple(map(change, r.weights)))


def _option(name: str, change: Callable[[Any], Any]) -> Callable[[Request], Request]:
    return lambda r: r.with_options(**{name: change(r.options[name])}) if name in r.options else r


def _merging(key: Callable[[str], object]) -> Callable[[Request], Request]:
    """Names with one key are all taken for the first of them."""

    def firsts(names: Sequence[str]) -> dict[Any, Any]:
        return {name: next(n for n in names if key(n) == key(name)) for name in names}

    def misread(request: Request) -> Request:
        classes, values = firsts(request.classes), [firsts(a.values) for a in request.attributes]
        rows, queries = (
            tuple(tuple(new.get(c, c) for new, c in zip(values, row)) for row in part)
            for part in (request.rows, request.queries)
        )
        return replace(
            request,
            rows=rows,
            queries=queries,
            labels=tuple(map(classes.__getitem__, request.labels)),
        )

    return misread


def _as_number(name: str) -> object:
    with suppress(ValueError):
        return repr(float(name))
    return name


def _gaps_as_zero(request: Request) -> Request:
    rows, queries = (
        tuple(
            tuple(0 if c is None and a.continuous else c for a, c in zip(request.attributes, row))
            for row in part
        )
        for part in (request.rows, request.queries)
    )
    return replace(request, rows=rows, queries=queries)


def _strict_limit(request: Request) -> Request:
    unit = min(1, sum(request.row_weights) / sum(map(bool, request.row_weights)))
    limit = request.options.get("min_leaf_weight", unit)
    return request.with_options(min_leaf_weight=limit * (1 + 2**-36))


def _distinct_rows(request: Request) -> Request:
    entries = zip(request.rows, request.labels, request.row_weights)
    return request.with_rows(sorted({entry: i for i, entry in enumerate(entries)}.values()))


def _first_rows(count: int) -> Callable[[Request], Request]:
    return lambda request: request.with_rows(range(len(request.rows))[:count])


def _first_columns(count: int) -> Callable[[Request], Request]:
    """The others are constant in training."""

    def misread(request: Request) -> Request:
        kept = len(request.attributes[:count])
        return replace(
            request, rows=tuple((*r[:kept], *request.rows[0][kept:]) for r in request.rows)
        )

    return misread


def _wrapped(bits: int) -> Callable[[float], float]:
    return lambda x: (
        (x + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1) if abs(x) >= 2 ** (bits - 1) else x
    )


_CAPS: Final = (127, 255, 2**15 - 1, 2**16 - 1, 2**31 - 1)
_GAP_WORDS: Final = ("", "na", "nan", "none", "null", "?", "missing")
_ROUND_SIZES: Final = (*(2 ** (size.bit_length() - 1) for size in SIZES), 16, 128, 512, 100, 1000)

MISREADINGS: Final = (
    Misreading("D10", "weights were ignored", lambda r: replace(r, weights=None)),
    Misreading("D10", "every weight above zero were 1", _weights(lambda w: int(w > 0))),
    Misreading("D11", "a weight of zero were 1", _weights(lambda w: w or 1)),
    Misreading("D10", "weights were rounded up", _weights(math.ceil)),
    Misreading("D10", "weights were rounded down", _weights(math.floor)),
    Misreading("D10", "weights were rounded", _weights(round)),
    *(
        Misreading("D10", f"weights were capped at {cap:,}", _weights(partial(min, cap)))
        for cap in _CAPS
    ),
    Misreading("D10", "repeated rows counted once", _distinct_rows),
    Misreading("M1", "a gap were the number 0", _gaps_as_zero),
    *(Misreading("M1", f"the number {s} were a gap", _taken_for_gap(s)) for s in SENTINELS),
    Misreading(
        "M1",
        "a value named like NA were a gap",
        _cells(lambda v: None if v.lower() in _GAP_WORDS else v, str),
    ),
    Misreading("D13", "names that differ only in case were one", _merging(str.casefold)),
    Misreading("D13", "names that differ only in spaces were one", _merging(str.strip)),
    Misreading("D13", "names of the same number were one", _merging(_as_number)),
    Misreading("D13", "names were cut short", _merging(lambda name: name[:256])),
    Misreading(
        "D13", "accents were normalised", _merging(lambda n: unicodedata.normalize("NFC", n))
    ),
    Misreading("D12", "values lost their sign", _numbers(abs)),
    Misreading("D12", "values were cut to whole numbers", _numbers(lambda x: float(math.trunc(x)))),
    *(
        Misreading(
            "D12", f"values were rounded to {n} decimals", _numbers(partial(round, ndigits=n))
        )
        for n in (0, 1, 2, 3, 4, 6, 8)
    ),
    *(Misreading("D12", f"values were held in {n} bits", _numbers(_wrapped(n))) for n in (16, 32)),
    Misreading("C5", "entropy were Gini", _option("criterion", lambda name: "gini")),
    Misreading("C4", "Gini were entropy", _option("criterion", lambda name: "entropy")),
    Misreading("D5", "max_depth were ignored", _option("max_depth", lambda depth: None)),
    Misreading("D5", "max_depth were one more", _option("max_depth", lambda depth: depth + 1)),
    Misreading(
        "D5", "max_depth were one less", _option("max_depth", lambda depth: max(depth - 1, 0))
    ),
    Misreading(
        "D5", "max_depth 0 were no limit", _option("max_depth", lambda depth: depth or None)
    ),
    Misreading("D6", "a branch had to exceed the limit, not just reach it", _strict_limit),
    Misreading(
        "D6",
        "a branch had to exceed a given limit",
        _option("min_leaf_weight", lambda n: n * (1 + 2**-36)),
    ),
    Misreading("D6", "min_leaf_weight were ignored", _option("min_leaf_weight", lambda n: None)),
    Misreading(
        "D6", "min_leaf_weight 0 were the default", _option("min_leaf_weight", lambda n: n or None)
    ),
    Misreading("D6", "min_leaf_weight were rounded up", _option("min_leaf_weight", math.ceil)),
    Misreading("D6", "min_leaf_weight were rounded down", _option("min_leaf_weight", math.floor)),
    Misreading("D13", "the last row were left out", _first_rows(-1)),
    Misreading("C7", "the last column were left out", _first_columns(-1)),
    *(
        Misreading("D13", f"only the first {n:,} rows were read", _first_rows(n))
        for n in _ROUND_SIZES
    ),
    *(
        Misreading("C7", f"only the first {n:,} columns were searched", _first_columns(n))
        for n in _ROUND_SIZES
    ),
)
