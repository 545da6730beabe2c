"""From a file to named columns."""

import re
import string
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import Final

from ..errors import InputError
from ..fast.collector import collector_paused
from ..shared.wording import plural, quoted
from .header import find_header, numbered
from .numerals import is_numeral
from .records import Record, check_size, opening, records, skim, with_few_empty
from .separator import Separation, find_separator
from .sheet import Column, Sheet, clean
from .source import Path, Text, read_text

_START_ROWS: Final = 20_000
_RULE: Final = re.compile(r"(?=.*---)[-+=:| ]+")


def _records(text: Text, separation: Separation, queries: bool) -> Iterator[Record]:
    """Training drops empty rows. As queries they stay, so that answers line up with the rows."""
    separator, skipped = separation.separator, None
    if queries:  # In a file of one column, a blank line is how a gap is written.
        skipped = "" if separation.one_column else string.whitespace.replace(separator, "")
    found = records(text.lines(), separator, skipped)
    return with_few_empty(islice(found, int(separation.declared), None), keep=queries)


def _with_row_names(rows: list[Record]) -> list[Record]:
    """R starts each row with its quoted name, and leaves that column out of the header."""
    longer = all(row.quoted and len(row.cells) == len(rows[0].cells) + 1 for row in rows[1:])
    if longer and any(row.cells[-1] for row in rows[1:]) and rows[0].quoted:
        return [rows[0]._replace(cells=["", *rows[0].cells]), *rows[1:]]
    return rows


def _body(below: list[Record], width: int) -> list[Record]:
    """The rows between a ruled line under the header and the notes under the table."""
    rows = [row for row in below if len(row.cells) >= width or not row.empty]
    if rows and _RULE.fullmatch("".join(rows[0].cells)):
        del rows[0]
    while rows and rows[-1].is_note(width):
        rows.pop()
    return rows


def _check_widths(rows: Sequence[Record], header: Record, width: int) -> None:
    names = header.cells[:width]
    for line, cells, _ in rows:
        if len(cells) < width or any(map(clean, filter(None, cells[width:]))):
            source = f"the header (line {header.line}) names" if header.line else "others have"
            problem = f"line {line} has {plural(len(cells), 'cell')}, but {source} {width}"
            if len(rows) > 1 and all(len(row.cells) == width + 1 for row in rows):
                problem += "; if the first holds row names, call it 'index' in the header"
            elif cells[0].startswith("#"):
                problem += "; if it is a comment, remove it"
            raise InputError(problem)
        again = width > 1 and clean(cells[0]) == names[0] and [*map(clean, cells[:width])] == names
        if again and not all(map(is_numeral, names)):
            raise InputError(f"line {line} repeats the header; remove it")


def _skipped(outside: Sequence[Record], header: Record) -> Iterator[str]:
    for place, sign in (("above the header", -1), ("below the table", 1)):
        if rows := [row for row in outside if sign * (row.line - header.line) > 0]:
            first = " ".join(filter(None, map(clean, rows[0].cells)))
            yield f"skipped {plural(len(rows), 'line')} {place}, from {quoted(first)}"


def _named(columns: Sequence[Column], header: Record, queries: bool) -> Iterator[Column]:
    """A first column without a name is called as pandas calls it, so that flags can name it."""
    for j, column in enumerate(columns):
        if column.name:
            yield column
        elif j == 0 and any(column.cells):
            names = (f"Unnamed: 0.{n}" if n else "Unnamed: 0" for n in count())
            yield replace(column, name=next(name for name in names if name not in header.cells))
        elif any(column.cells) and not queries:
            raise InputError(f"column {j + 1} has no name in the header (line {header.line})")


def _sheet(found: list[Record], wanted: Collection[str], headed: bool, queries: bool) -> Sheet:
    found = _with_row_names(found)
    if not (first := list(opening(found))):
        raise InputError("the file is empty")
    header = find_header(first, wanted) if headed else numbered(first)
    width = max(j for j, name in enumerate(header.cells, start=1) if name)
    if not (rows := _body([row for row in found if row.line > header.line], width)):
        raise InputError(f"there are no data rows below the header (line {header.line})")
    _check_widths(rows, header, width)
    cells = zip(*(row.cells for row in rows))
    pairs = enumerate(zip(header.cells[:width], cells))
    columns = [Column(*pair, position=j).rewritten(clean) for j, pair in pairs]
    while not (headed or queries or any(columns[-1].cells)):
        columns.pop()
    outside = [r for r in found if not header.line <= r.line <= rows[-1].line and not r.empty]
    notes, lines = list(_skipped(outside, header)), [row.line for row in rows]
    return Sheet(list(_named(columns, header, queries)), len(rows), lines, notes=notes)


@collector_paused()
def read_sheet(
    path: Path,
    encoding: str | None,
    wanted: Collection[str],
    headed: bool,
    queries: bool = False,
    check_ahead: Callable[[Sheet, Iterator[list[str]]], None] | None = None,
) -> Sheet:
    """The named columns of a file, whose header is expected to hold the wanted names.

    Reading a long file takes much time and memory, so it is first skimmed for too long a cell.
    `check_ahead` sees its start and the skimmed rows after that, and may refuse it too.
    """
    text = read_text(path, encoding)
    wanted = {clean(name) for name in wanted if headed}
    separation = find_separator(text, wanted)
    check_size(text, separation.separator)

    def sheet(rows: list[Record]) -> Sheet:
        made = _sheet(rows, wanted, headed, queries)
        return replace(made, encoding=text.encoding, separator=separation.separator)

    found = _records(text, separation, queries)
    start = list(islice(found, _START_ROWS))
    if len(start) == _START_ROWS:
        later = skim(text, separation.separator, start[-1])
        if check_ahead:
            check_ahead(sheet(start), later)
        deque(later, maxlen=0)
    return sheet([*start, *found])
