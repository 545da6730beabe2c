"""Trimming a failing table after Hypothesis has shrunk it, or when it came from a fixed case.

Hypothesis shrinks the bytes that a table is drawn from. This works on the table itself, so it can
also drop one query, one column or one option. Every attempt goes through the adapter.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Final

from reference_tree.table import Attribute

from .request import Cells, Request
from .session import Session, Trial

Edit = Callable[[Request], Request]

_FEW_ROWS: Final = 12
# An attempt on a large table counts as several.
_ATTEMPTS: Final = 1500
_ATTEMPTS_WITH_RESTARTS: Final = 60


def _without(count: int) -> Iterator[list[int]]:
    """The positions left after dropping a half, then a quarter, and so on down to one."""
    size = max(count // 2, 1)
    while size and count > 1:
        for start in range(0, count, size):
            yield [i for i in range(count) if not start <= i < start + size]
        size //= 2


def _with_queries(kept: list[int], request: Request) -> Request:
    return replace(request, queries=tuple(q for i, q in enumerate(request.queries) if i in kept))


def _without_option(option: str, request: Request) -> Request:
    return request.with_options(**{option: None})


def _tidied(request: Request) -> Request:
    """Without the classes and the discrete values that nothing uses."""
    attributes = (
        Attribute(a.name, a.kind, tuple(v for v in a.values if v in column) or a.values[:1])
        for a, column in zip(request.attributes, zip(*request.rows, *request.queries))
    )
    classes = tuple(name for name in request.classes if name in request.labels)
    return replace(request, attributes=tuple(attributes), classes=classes)


def _renumbered(request: Request) -> Request:
    """With each column's numbers replaced by 1, 2, 3 and so on, in the same order."""
    columns = zip(*request.rows, *request.queries)
    orders = [sorted({v for v in column if isinstance(v, int | float)}) for column in columns]

    def renumber(row: Cells) -> Cells:
        return tuple(
            o.index(v) + 1 if isinstance(v, int | float) else v for v, o in zip(row, orders)
        )

    rows, queries = tuple(map(renumber, request.rows)), tuple(map(renumber, request.queries))
    return replace(request, rows=rows, queries=queries)


def _with_cell(i: int, j: int, source: int, request: Request) -> Request:
    """With one cell copied from another row."""
    row = (*request.rows[i][:j], request.rows[source][j], *request.rows[i][j + 1 :])
    return replace(request, rows=(*request.rows[:i], row, *request.rows[i + 1 :]))


def _with_label(i: int, k: int, request: Request) -> Request:
    labels = (*request.labels[:i], request.classes[k], *request.labels[i + 1 :])
    return replace(request, labels=labels)


def _edits(request: Request) -> Iterator[Edit]:
    rows = range(len(request.rows))
    yield from (partial(Request.with_rows, kept=kept) for kept in _without(len(rows)))
    yield from (partial(Request.with_columns, kept=k) for k in _without(len(request.attributes)))
    yield from (partial(_without_option, option) for option in request.options)
    yield partial(replace, weights=None)
    if len(rows) <= _FEW_ROWS:
        pairs = ((a, b) for a in rows for b in rows[a + 1 :] if len(rows) > 2)
        yield from (partial(Request.with_rows, kept=sorted({*rows} - {*pair})) for pair in pairs)
    yield from (partial(_with_queries, kept) for kept in _without(len(request.queries)))
    yield from (_tidied, _renumbered)
    if len(rows) <= _FEW_ROWS:
        yield from _simplifications(request)


def _simplifications(request: Request) -> Iterator[Edit]:
    """Fewer gaps, values and classes, which often let another row go."""
    rows = range(len(request.rows))
    for j, column in enumerate(zip(*request.rows)):
        known = sorted((i for i in rows if column[i] is not None), key=column.__getitem__)
        for i in rows if known else ():
            lower = [k for k in known if column[i] is None or column[k] < column[i]]
            yield from (partial(_with_cell, i, j, k) for k in {*lower[:1], *lower[-1:]})
    for i, label in enumerate(request.labels):
        yield from (partial(_with_label, i, k) for k in range(request.classes.index(label)))


def _same_shape(a: Request, b: Request) -> bool:
    return (len(a.rows), a.attributes, a.classes) == (len(b.rows), b.attributes, b.classes)


class _Shrinker:
    """`sequence` is one request, or two if the learner fails only after an earlier one."""

    def __init__(self, session: Session, trial: Trial) -> None:
        self.session, self.best, self.sequence = session, trial, [trial.request]
        self.attempts = _ATTEMPTS if trial.reply else _ATTEMPTS_WITH_RESTARTS

    def fails(self, sequence: list[Request], fresh: bool) -> bool:
        if any(map(self.session.cannot_send, sequence)):
            return False
        if fresh:
            self.session.restart()
        self.attempts -= 1 + len(sequence[-1].rows) // 10
        trial = [self.session.trial(request) for request in sequence][-1]
        if trial.family != self.best.family:
            return False
        self.best = replace(trial, earlier=sequence[0] if len(sequence) > 1 else None)
        self.sequence = sequence
        return True

    def _improve(self, fresh: bool) -> bool:
        for edit in _edits(self.sequence[-1]):
            edited = [edit(r) if _same_shape(r, self.sequence[-1]) else r for r in self.sequence]
            if self.attempts > 0 and edited != self.sequence and self.fails(edited, fresh):
                return True
        return False

    def run(self, fresh: bool) -> None:
        self.attempts = min(self.attempts, _ATTEMPTS_WITH_RESTARTS) if fresh else self.attempts
        while self._improve(fresh):
            pass


def shrink(session: Session, trial: Trial) -> Trial:
    """The smallest table found that fails alike when sent to a freshly started adapter."""
    shrinker = _Shrinker(session, trial)
    if shrinker.fails([trial.request], fresh=True):
        whole = shrinker.best
        shrinker.run(fresh=False)
        return shrinker.best if shrinker.fails(shrinker.sequence, fresh=True) else whole
    if trial.earlier and shrinker.fails([trial.earlier, trial.request], fresh=True):
        shrinker.run(fresh=True)
    return shrinker.best
