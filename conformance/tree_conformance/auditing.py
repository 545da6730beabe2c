"""Judging the tree that a target grows on a user's own table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Final

from reference_tree.errors import InputError
from reference_tree.fast.ranks import RankedTable
from reference_tree.table import Table

from .checks.check import Check, Result, Search
from .judge.audit import Progress
from .request import Request, plain, plain_rows
from .session import Session

_BLANKED_QUERIES: Final = 200


def request_for(table: Table, options: Mapping[str, Any], gaps: bool) -> Request:
    """The queries are the training rows and, with `gaps`, some that have a cell blanked."""
    if not table.attributes:
        raise InputError("the table has no attribute to split on")
    rows, width = plain_rows(table.attributes, table.rows), len(table.attributes)
    for attribute, ranks, sent in zip(table.attributes, RankedTable.of(table).ranks, zip(*rows)):
        if len(set(sent)) < len(set(ranks)):
            raise InputError(f"{attribute.name!r} has values that float64 cannot tell apart")
    some = rows[:: 1 + len(rows) // _BLANKED_QUERIES] if gaps else ()
    blanked = [(*row[: n % width], None, *row[n % width + 1 :]) for n, row in enumerate(some)]
    return Request(
        table.attributes,
        table.classes,
        rows,
        tuple(table.classes[k] for k in table.labels),
        tuple(map(plain, table.weights)) if set(table.weights) != {1} else None,
        options,
        tuple(dict.fromkeys([*rows, *blanked])),
    )


class OwnTable(Check):
    """The one check of `tree-conformance audit`."""

    def __init__(self, table: Table, options: Mapping[str, Any], progress: Progress) -> None:
        self.id, self.clauses, self.about = "audit/table", (), "The tree grown on the given table."
        self.table, self.options, self.progress = table, options, progress

    def run(self, session: Session, search: Search) -> Result:
        request = request_for(self.table, self.options, "missing" in session.hello.supports)
        if reason := session.cannot_send(request):
            names = ", ".join(a.name for a in request.attributes if not a.continuous)
            hint = f" (--ignore drops a column: {names:.200})" if "discrete" in reason else ""
            raise InputError(f"{session.hello.name} cannot take this table: {reason}{hint}")
        result = Result(self)
        result.add(replace(session.trial(request, self.progress), earlier=None))
        return result
