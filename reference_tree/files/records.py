"""From text to rows of cells, finding the separator on the way."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Final, NamedTuple

from ..errors import InputError
from .sheet import clean

MAX_CELLS: Final = 20_000_000
SEPARATORS: Final = "\t;,| "
"""In order of preference: a comma within a cell is common, a tab or a semicolon is not."""
OPENING_ROWS: Final = 200
"""How many rows are looked at to find the separator and the header."""

_LINE: Final = re.compile(r"[^\n]*\n|[^\n]+")
_DECLARED: Final = re.compile(r'"?sep=([^\w\n"])"?[\t;,]*(?=\n)', re.IGNORECASE)
_ARFF: Final = re.compile(r"(\s*%.*\n)*\s*@relation\s", re.IGNORECASE)
_OPENING_CHARACTERS: Final = 2**22


class Record(NamedTuple):
    """One row of a file, which a quoted cell may spread over several lines."""

    line: int
    cells: list[str]

    @property
    def empty(self) -> bool:
        return not any(map(clean, self.cells))

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    def is_note(self, width: int) -> bool:
        """Whether this is too short for a row, and is a comment, a ruled line or one phrase."""
        phrase = (" " if len(self.cells) == 1 else ": ") in self.cells[0].strip()
        marked = self.cells[0].lstrip().startswith(("#", "+-", "--", "=="))
        return len(self.cells) < width and (phrase or marked or self.empty)


def _lines(text: str, separator: str) -> Iterator[str]:
    """The lines, without spaces after a closing quote, which a strict reader would refuse."""
    between = re.escape(separator)
    padded = re.compile(f'((?<!")(?:"")*"|(?:^|{between}) *"") +(?={between}|$)')
    for match in _LINE.finditer(text):
        # Where spaces separate, those that pad a line must not stand in for a missing cell.
        line = match[0].rstrip(" \n") + "\n" if separator == " " else match[0]
        yield padded.sub(r"\1", line) if '" ' in line else line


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


def opening(records: Iterable[Record]) -> Iterator[Record]:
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


def named(cells: Collection[str], wanted: Collection[str]) -> float:
    """How many of the wanted names a row holds. In another letter case they count for less."""
    folded = {*map(str.casefold, cells)} & {*map(str.casefold, wanted)}
    return (3 * len(folded) + len({*cells} & {*wanted})) / 4


def _fitness(text: str, separator: str, wanted: Collection[str]) -> tuple[float, float, bool]:
    """How many wanted names a separator brings out, and what share of rows have one width."""
    rows = _trial(text[:_OPENING_CHARACTERS], separator)
    header = max(rows, key=lambda row: (named(row, wanted), len(row)))
    width, count = Counter(map(len, rows)).most_common(1)[0]
    # Where a comma is followed by a tab, the tab is padding.
    padding = all(row[0].endswith((",", ";")) for row in rows if row)
    # Under a header of one name, commas are decimal marks: no share may favour them.
    share = count / len(rows) if width > 1 and len(header) > 1 else 0
    # Any table may hold spaces, so they count for less.
    share /= 3 if separator == " " else 1
    return named(header, wanted), share, not padding and len(header) > 1


def _name_the_rows(records: list[Record], text: str) -> None:
    """R starts each row with its quoted name, and leaves that column out of the header."""
    rows = [record.cells for record in records if record.cells]
    longer = all(len(row) == len(rows[0]) + 1 for row in rows[1:])
    if longer and any(row[-1] for row in rows[1:]) and text.count('\n"') == len(rows) - 1:
        rows[0].insert(0, "")


def split(text: str, wanted: Collection[str] = ()) -> tuple[list[Record], str]:
    """A file's rows and its separator. Names expected in the header help to find it."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if _ARFF.match(text):
        raise InputError("the file is in Weka's ARFF format; have Weka save it as CSV")
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    separator = (
        declared[1] if declared else max(SEPARATORS, key=lambda s: _fitness(text, s, wanted))
    )
    if text.count(separator) + text.count("\n") > MAX_CELLS:
        raise InputError(f"the table is past the limit of {MAX_CELLS:,} cells")
    records = list(_records(text, separator))
    if text.startswith('"'):
        _name_the_rows(records, text)
    return records, separator
