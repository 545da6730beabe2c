"""An example from the article, with each printed figure beside the exact one."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Literal

from ..arithmetic import Measure, exact
from ..table import Table
from .figures import figure
from .phrases import cell
from .text import Printable, columns


@dataclass(frozen=True)
class Comparison:
    """A figure as the article prints it, beside the one that the definitions give."""

    what: str
    printed: str
    exact: Measure

    @property
    def verdict(self) -> Literal["equal", "rounded", "erratum"]:
        error = abs(exact(self.printed) - Fraction(self.exact))
        if not error:
            return "equal"
        places = len(self.printed.partition(".")[2])
        return "rounded" if places and error <= Fraction(1, 2 * 10**places) else "erratum"


def _table_lines(table: Table) -> list[str]:
    """Every row with its class. A run of equal rows takes one line."""
    lines = [["rows", "count", *(attribute.name for attribute in table.attributes), table.label]]
    for (row, label), run in groupby(enumerate(zip(table.rows, table.labels), 1), lambda r: r[1]):
        first, *others = (number for number, _ in run)
        span = f"{first}-{others[-1]}" if others else str(first)
        lines.append([span, str(1 + len(others)), *map(cell, row), table.classes[label]])
    return columns(lines)


@dataclass(frozen=True, repr=False)
class Replay(Printable):
    """One of the article's examples."""

    section: str
    term: str
    """The article's own name for what the example shows."""
    title: str
    note: str
    table: Table
    comparisons: tuple[Comparison, ...]
    workings: tuple[Printable, ...]

    def lines(self) -> Iterator[str]:
        rows = [[c.what, c.printed, figure(c.exact), c.verdict] for c in self.comparisons]
        yield f"== Section {self.section}, {self.term}: {self.title} =="
        yield from self.note.splitlines()
        yield ""
        yield from _table_lines(self.table)
        if rows:
            yield ""
            yield from columns([["", "printed", "exact"], *rows])
        for working in self.workings:
            yield ""
            yield from working.lines()
