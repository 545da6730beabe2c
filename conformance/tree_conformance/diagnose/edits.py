"""Ways to make a table smaller or plainer, the boldest first."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import ceil
from typing import Any, Final

from reference_tree.table import Attribute

from ..generate.variants import renamed
from ..protocol.request import Cell, Request

Edit = Callable[[Request], Request]
Pass = Callable[[Request], Iterator[Edit]]

FEW_ROWS: Final = 12
"""Edits of pairs of rows, or of single cells, are too many to try on a larger table."""
_FEW_QUERIES: Final = 60
"""A small generated table has about so many. More are there to test the batch itself."""


def _without(count: int) -> Iterator[list[int]]:
    """The positions left after dropping a half, then a quarter, and so on down to one."""
    size = count // 2
    while size:
        # Of very many parts only the ends are tried: it is then the count that matters.
        starts = range(0, count, size)
        for start in starts if len(starts) <= 24 else [*starts[:3], *starts[-3:]]:
            yield [i for i in range(count) if not start <= i < start + size]
        size //= 2


def _with_queries(kept: list[int], request: Request) -> Request:
    return replace(
        request, queries=tuple(request.queries[i] for i in kept if i < len(request.queries))
    )


def _queries(request: Request) -> Iterator[Edit]:
    return (partial(_with_queries, kept) for kept in _without(len(request.queries)))


def _long_batch(request: Request) -> Iterator[Edit]:
    """Fewer queries, if there are very many.

    A smaller table may show its fault to any of the rest.
    """
    if len(request.queries) > _FEW_QUERIES:
        yield lambda r: replace(r, queries=tuple(dict.fromkeys(r.queries)))
        yield from _queries(request)


def _columns(request: Request) -> Iterator[Edit]:
    varied = [j for j, column in enumerate(zip(*request.rows)) if len(set(column)) > 1]
    yield partial(Request.with_columns, kept=varied or [0])
    yield from (partial(Request.with_columns, kept=k) for k in _without(len(request.attributes)))


def _rows(request: Request) -> Iterator[Edit]:
    firsts = {entry: i for i, entry in enumerate(zip(request.rows, request.labels))}
    yield partial(Request.with_rows, kept=sorted(firsts.values()))
    yield from (partial(Request.with_rows, kept=kept) for kept in _without(len(request.rows)))


def _row_pairs(request: Request) -> Iterator[Edit]:
    rows = range(len(request.rows) if 2 < len(request.rows) <= FEW_ROWS else 0)
    pairs = ((a, b) for a in rows for b in rows[a + 1 :])
    return (partial(Request.with_rows, kept=sorted({*rows} - {*pair})) for pair in pairs)


def _with_option(name: str, value: Any, request: Request) -> Request:
    return request.with_options(**{name: value})


def _reweighed(change: Callable[[float], float], request: Request) -> Request:
    return replace(request, weights=request.weights and tuple(map(change, request.weights)))


def _options_and_weights(request: Request) -> Iterator[Edit]:
    yield from (partial(_with_option, name, None) for name in request.options)
    if request.regresses:
        yield partial(_with_option, "criterion", "squared_error")
    yield partial(replace, weights=None)
    order = sorted({0, *request.row_weights})
    if order[-1] > len(order) or any(weight % 1 for weight in order):
        yield partial(_reweighed, lambda w: order.index(w) if w in order else 1)
        yield partial(_reweighed, lambda w: min(ceil(w), 9))


def _with_classes(kept: list[int], request: Request) -> Request:
    names = {request.classes[k] for k in kept} | set(request.labels)
    return replace(request, classes=tuple(name for name in request.classes if name in names))


def _with_values(j: int, kept: list[int], request: Request) -> Request:
    old, used = request.attributes[j], {row[j] for row in request.rows + request.queries}
    values = tuple(v for n, v in enumerate(old.values) if v in used or n in kept) or old.values[:1]
    attributes = (
        *request.attributes[:j],
        replace(old, values=values),
        *request.attributes[j + 1 :],
    )
    return replace(request, attributes=attributes)


def _declared(request: Request) -> Iterator[Edit]:
    """Fewer of the classes and the discrete values that nothing uses."""
    yield from (partial(_with_classes, kept) for kept in [[], *_without(len(request.classes))])
    for j, attribute in enumerate(request.attributes):
        if attribute.values:
            yield from (partial(_with_values, j, k) for k in [[], *_without(len(attribute.values))])


def _recoded(request: Request, columns: Sequence[int], code: Callable[[int, Any], Cell]) -> Request:
    return request.with_cells(lambda j, c: code(j, c) if j in columns and c is not None else c)


def numbered(request: Request) -> Request:
    """The table with each column's values 4, 8, 12 and so on, and its queries in like places."""
    columns = [j for j, attribute in enumerate(request.attributes) if attribute.continuous]
    levels: dict[int, list[Any]] = {
        j: sorted({row[j] for row in request.rows} - {None}) for j in columns
    }

    def code(j: int, x: float) -> Cell:
        below = sum(level < x for level in levels[j])
        if x in levels[j] or not 0 < below < len(levels[j]):
            return 4 * below + (4 if x in levels[j] else 2)
        middle = levels[j][below - 1] / 2 + levels[j][below] / 2
        return 4 * below + 2 + int(x > middle) - int(x < middle)

    return _recoded(request, columns, code)


def _numbered_around_zero(request: Request) -> Request:
    """The table in plain numbers, with 0 where it was, for a fault that needs a sign."""
    zero = tuple(0 if attribute.continuous else None for attribute in request.attributes)
    plain = numbered(request.with_queries([*request.queries, zero]))
    shift: Any = plain.queries[-1]
    columns = [j for j, cell in enumerate(zero) if cell is not None]
    return _recoded(plain.with_queries(plain.queries[:-1]), columns, lambda j, x: x - shift[j])


def _as_numbers(j: int, request: Request) -> Request:
    old = request.attributes[j]
    attributes = (*request.attributes[:j], Attribute(old.name), *request.attributes[j + 1 :])
    recoded = _recoded(request, [j], lambda _, value: 4 * old.values.index(value) + 4)
    return replace(recoded, attributes=attributes)


def _plainly_named(part: str, request: Request) -> Request:
    titles = [attribute.name for attribute in request.attributes]

    def names(old: Sequence[str]) -> Sequence[str]:
        kind = "classes" if old is request.classes else "titles" if old == titles else "values"
        letters = {"classes": "abcdefgh", "titles": "xyzuvw", "values": "pqrst"}[kind]
        plain = (
            letters if len(old) <= len(letters) else [f"{letters[0]}{n}" for n in range(len(old))]
        )
        return plain[: len(old)] if part in (kind, "all") else old

    return renamed(request, names)


def _retargeted(change: Callable[[float], float], request: Request) -> Request:
    return request.with_targets(map(change, request.targets)) if request.regresses else request


def _targets(request: Request) -> Iterator[Edit]:
    """Plainer targets. Each edit brings them nearer to 0, 1, 2, so that none undoes another."""
    order = sorted(set(request.targets))
    if not order or order == list(range(len(order))):
        return
    yield partial(_retargeted, lambda t: bisect_left(order, t))
    if order == list(range(1, len(order) + 1)):
        return
    yield partial(_retargeted, lambda t: bisect_left(order, t) + 1)
    if (step := min((b - a for a, b in pairwise(order)), default=1)) != 1:
        yield partial(_retargeted, lambda t: round(t / step))
    elif not 0 <= order[0] <= 1:
        yield partial(_retargeted, lambda t: t - order[0] + 1)


def _plainer(request: Request) -> Iterator[Edit]:
    yield from _targets(request)
    yield from (partial(_plainly_named, part) for part in ("all", "classes", "titles", "values"))
    yield numbered
    numbers = [cell for row in request.rows for cell in row if isinstance(cell, int | float)]
    if any(isinstance(cell, float) or abs(cell) > 99 for cell in numbers) and min(numbers) <= 0:
        yield _numbered_around_zero
    yield from (
        partial(_as_numbers, j) for j, a in enumerate(request.attributes[:FEW_ROWS]) if a.values
    )


def _with_part(request: Request, part: str, content: Any) -> Request:
    return replace(request, **{part: content})


def _with_cell(part: str, i: int, j: int, cell: Cell, request: Request) -> Request:
    rows = list(getattr(request, part))
    if i < len(rows):
        rows[i] = (*rows[i][:j], cell, *rows[i][j + 1 :])
    return _with_part(request, part, tuple(rows))


def _with_entry(part: str, i: int, value: Any, request: Request) -> Request:
    old = getattr(request, part)
    return _with_part(request, part, old and (*old[:i], value, *old[i + 1 :]))


def _cells(request: Request) -> Iterator[Edit]:
    """Fewer gaps, values, classes and weights, which often let another row go."""
    if len(request.rows) > FEW_ROWS or len(request.attributes) > FEW_ROWS:
        return
    for j, column in enumerate(zip(*request.rows)):
        known = sorted({cell for cell in column if cell is not None})
        for i, cell in enumerate(column):
            lower = [other for other in known if cell is None or other < cell]
            if cell is None and not known:
                lower = [next(iter(request.attributes[j].values), 4)]
            yield from (
                partial(_with_cell, "rows", i, j, c) for c in dict.fromkeys(lower[:1] + lower[-1:])
            )
    for i, label in enumerate(request.labels):
        earlier = request.classes[: request.classes.index(label)][:3]
        yield from (partial(_with_entry, "labels", i, name) for name in earlier)
    for i, weight in enumerate(request.weights or ()):
        yield from (partial(_with_entry, "weights", i, w) for w in (1, 2) if weight not in (1, w))


def _query_cells(request: Request) -> Iterator[Edit]:
    """A row's value in place of a query's gap, unseen value or number between the rows'."""
    for q, query in enumerate(request.queries[:4] if len(request.attributes) <= FEW_ROWS else ()):
        for j, column in enumerate(zip(*request.rows)):
            known = list(dict.fromkeys(cell for cell in column if cell is not None))
            if query[j] not in known:
                yield from (partial(_with_cell, "queries", q, j, cell) for cell in known[:4])


def _plain_queries(request: Request) -> Iterator[Edit]:
    """The training rows as the queries, the complete ones if possible, since those are plainest."""
    rows = tuple(dict.fromkeys(request.rows))[:_FEW_QUERIES]
    if not set(request.queries) <= set(rows) or any(None in query for query in request.queries):
        if complete := tuple(row for row in rows if None not in row):
            yield partial(replace, queries=complete)
        yield lambda r: replace(r, queries=tuple(q for q in r.queries if None not in q))


ROUNDS: Final[tuple[tuple[Pass, ...], ...]] = (
    (_long_batch, _columns, _rows, _options_and_weights, _declared, _plainer, _row_pairs, _cells),
    (
        _plain_queries,
        _queries,
        _query_cells,
        _rows,
        _columns,
        _options_and_weights,
        _declared,
        _plainer,
        _cells,
    ),
)
"""The passes of a round are repeated until none of them helps."""
