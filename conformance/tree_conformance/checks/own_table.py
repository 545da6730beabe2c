"""Judging the tree that a target grows on a user's own table."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Final

from reference_tree.errors import InputError
from reference_tree.table import Table

from ..engine import RankedTable
from ..judge.audit import Watcher
from ..protocol.request import REGRESSION, Cell, Cells, Request, plain
from .check import Check, Sampling
from .session import Session
from .trial import Trial

_BLANKED_QUERIES: Final = 200
"""Enough to meet a gap at most nodes near the root. Each may follow every path of a large tree."""


def _column(table: RankedTable, j: int) -> list[Cell]:
    attribute, levels = table.attributes[j], table.levels[j]
    sent: list[Cell] = list(map(plain, levels) if attribute.continuous else levels)
    if len(set(sent)) < len(sent):
        raise InputError(f"{attribute.name!r} has values that float64 cannot tell apart")
    return list(map([*sent, None].__getitem__, table.ranks[j]))


def _as_targets(classes: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return tuple(repr(plain(name)) for name in classes)
    except InputError as error:
        raise InputError(f"for regression the label has to hold numbers: {error}") from None


def request_for(table: Table, options: Mapping[str, Any], gaps: bool) -> Request:
    """A user's table as a request.

    It asks about its rows and, with `gaps`, some with a cell blank.
    """
    if not table.attributes:
        raise InputError("the table has no attribute to split on")
    ranked, width = RankedTable.of(table), len(table.attributes)
    rows: tuple[Cells, ...] = tuple(zip(*(_column(ranked, j) for j in range(width))))
    some = rows[:: 1 + len(rows) // _BLANKED_QUERIES] if gaps else ()
    blanked = [(*row[: n % width], None, *row[n % width + 1 :]) for n, row in enumerate(some)]
    names = _as_targets(table.classes) if options.get("criterion") in REGRESSION else table.classes
    return Request(
        table.attributes,
        names,
        rows,
        tuple(names[k] for k in table.labels),
        tuple(map(plain, table.weights)) if set(table.weights) != {1} else None,
        options,
        tuple(dict.fromkeys([*rows, *blanked])),
    )


class OwnTable(Check):
    """The one check of `tree-conformance audit`."""

    def __init__(self, table: Table, options: Mapping[str, Any], watcher: Watcher) -> None:
        self.id, self.clauses, self.about = "audit/table", (), "The tree grown on the given table."
        self.table, self.options, self.watcher = table, options, watcher

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        usual = {"criterion": session.scope.losses[0]} if session.scope.regresses else {}
        options = {**usual, **self.options}
        request = request_for(self.table, options, "missing" in session.hello.supports)
        if reason := session.scope.obstacle(request):
            names = ", ".join(a.name for a in request.attributes if not a.continuous)
            hint = f" (--ignore drops a column: {names:.200})" if "discrete" in reason else ""
            raise InputError(f"{session.hello.name} cannot take this table: {reason}{hint}")
        yield replace(session.judged(session.ask(request), self.watcher), earlier=None)
