"""From text to rows of cells, finding the separator on the way."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Final, NamedTuple

from ..errors import InputError
from .sheet import clean

MAX_CELLS: Final = 20_000_000
SEPARATORS: Final = "\t;,|"
"""In order of preference: a comma within a cell is common, a tab or a semicolon is not."""
OPENING_ROWS: Final = 200
"""How many rows are looked at to find the separator and the header."""

_LINE: Final = re.compile(r"[^\n]*\n|[^\n]+")
_DECLARED: Final = re.compile(r'"?sep=([^\w\n"])"?[\t;,]*(?=\n)', re.IGNORECASE)


class Record(NamedTuple):
    """One row of a file, which a quoted cell may spread over several lines."""

    line: int
    cells: list[str]

    @property
    def empty(self) -> bool:
        return not any(map(clean, self.cells))


def _lines(text: str, separator: str) -> Iterator[str]:
    """The lines, without spaces after a closing quote, which a strict reader would refuse."""
    between = re.escape(separator)
    padded = re.compile(f'((?<!")(?:"")*"|(?:^|{between}) *"") +(?={between}|$)')
    for match in _LINE.finditer(text):
        yield padded.sub(r"\1", match[0]) if '" ' in match[0] else match[0]


def _records(text: str, separator: str) -> Iterator[Record]:
    # Strict, or a quote left open would swallow the rows after it.
    lines, start = _lines(text, separator), 1
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield Record(start, cells)
            start = reader.line_num + 1
    except csv.Error:
        long = f"a cell past the limit of {csv.field_size_limit():,} characters"
        raise InputError(f"line {start}: a stray quote, or {long}") from None


def opening(records: Iterator[Record]) -> Iterator[Record]:
    """The first rows that hold anything, cleaned."""
    filled = (Record(r.line, [*map(clean, r.cells)]) for r in records if not r.empty)
    return islice(filled, OPENING_ROWS)


def _trial(text: str, separator: str) -> list[list[str]]:
    """The opening rows under one separator. Where it fails to parse, a row of no cells."""
    rows = []
    try:
        for row in opening(_records(text, separator)):
            rows.append(row.cells)
    except InputError:
        rows.append([])
    return rows or [[]]


def _fitness(rows: list[list[str]], wanted: Collection[str]) -> tuple[int, float, bool]:
    """How many wanted names a separator brings out, and what share of rows have one width."""
    header = max(rows, key=lambda row: (len(set(row).intersection(wanted)), len(row)))
    named = len(set(header).intersection(wanted))
    width, count = Counter(map(len, rows)).most_common(1)[0]
    # Where a comma is followed by a tab, the tab is padding.
    padding = all(row[0].endswith((",", ";")) for row in rows if row)
    # Under a header of one name, commas are decimal marks: no share may favour them.
    regular = width > 1 and len(header) > 1
    return named, count / len(rows) if regular else 0, not padding and len(header) > 1


def _separator(text: str, wanted: Collection[str]) -> str:
    return max(SEPARATORS, key=lambda separator: _fitness(_trial(text, separator), wanted))


def split(text: str, wanted: Collection[str] = ()) -> tuple[list[Record], str]:
    """A file's rows and its separator. Names expected in the header help to find it."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if max(map(text.count, SEPARATORS)) + text.count("\n") > MAX_CELLS:
        raise InputError(f"the table is past the limit of {MAX_CELLS:,} cells")
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    separator = declared[1] if declared else _separator(text, wanted)
    return list(_records(text, separator)), separator
