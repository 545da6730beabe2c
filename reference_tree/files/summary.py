"""What was understood of a table, as data and as text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from ..table import Table
from ..wording import plural
from .kinds import lookalikes
from .sheet import listed, quoted

_SEPARATORS: Final = {",": "commas", ";": "semicolons", "\t": "tabs"}


@dataclass(frozen=True)
class Summary:
    """A table with the decisions that were taken in reading it. `str` gives them as text."""

    table: Table
    encoding: str | None
    separator: str | None
    weight: str | None
    ignored: tuple[str, ...]
    identifiers: tuple[str, ...]
    """Text columns that were left out because all their values differ."""
    label_gaps: tuple[str, ...]
    """The gap markers met in the label's column."""
    notes: tuple[str, ...]

    @property
    def gaps(self) -> dict[str, int]:
        """For each attribute, how many of the rows in use lack it."""
        columns = zip(self.table.attributes, zip(*self.table.rows))
        return {a.name: sum(value is None for value in column) for a, column in columns}

    def __str__(self) -> str:
        return "\n".join([*self._read(), *self._left_out(), *self._doubts(), *self.notes])

    def _read(self) -> Iterator[str]:
        table, separator = self.table, self.separator or ""
        between = _SEPARATORS.get(separator, repr(separator))
        written = f" ({self.encoding}, separated by {between})" if self.encoding else ""
        yield plural(len(table.rows), "row") + written
        classes = plural(len(table.classes), "class", "classes")
        yield f"label {quoted(table.label)}: {classes} ({listed(table.classes)})"
        if self.weight is not None:
            yield f"weight {quoted(self.weight)}"
        for a, gaps in zip(table.attributes, self.gaps.values()):
            values = "" if a.continuous else f", {plural(len(a.values), 'value')}"
            yield f"  {quoted(a.name)}: {a.kind}{values}, {plural(gaps, 'gap')}"

    def _left_out(self) -> Iterator[str]:
        if count := self.table.left_out.unlabelled:
            hint = f" (if {listed(self.label_gaps)} is a class, set --gaps)"
            yield f"left out {plural(count, 'row')} without a label{hint * bool(self.label_gaps)}"
        if count := self.table.left_out.weightless:
            yield f"left out {plural(count, 'row')} of weight 0"
        for name in self.ignored:
            yield f"left out column {quoted(name)}, as asked"
        for name in self.identifiers:
            yield f"left out column {quoted(name)}: all its values differ (--discrete keeps it)"

    def _doubts(self) -> Iterator[str]:
        named = [(a.name, a.values) for a in self.table.attributes]
        for name, values in [(self.table.label, self.table.classes), *named]:
            if pair := lookalikes(values):
                yield f"in column {quoted(name)}, {listed(pair)} count as different values"
