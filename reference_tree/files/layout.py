"""From a file to named columns."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Final

from ..errors import InputError
from ..shared.wording import plural, quoted
from .header import find_header, numbered
from .numerals import is_numeral
from .records import Record, opening, split
from .sheet import Column, Sheet, clean
from .source import Path, decode, read_bytes

_RULE: Final = re.compile(r"(?=.*---)[-+=:| ]+")


def _body(below: list[Record], width: int, queries: bool) -> list[Record]:
    """The rows between a ruled line under the header and the notes under the table."""
    start = int(bool(below and _RULE.fullmatch("".join(below[0].cells))))
    end = len(below)
    while end > start and (not below[end - 1].cells or below[end - 1].is_note(width)):
        end -= 1
    # A row of empty cells is a query, so that answers line up with a spreadsheet's rows.
    rows = [Record(line, cells or [""]) for line, cells in below[start:end]]
    return [row for row in rows if not row.empty or (queries and len(row.cells) >= width)]


def _check_widths(rows: Sequence[Record], header: Record, width: int) -> None:
    names = header.cells[:width]
    for line, cells in rows:
        if len(cells) < width or any(map(clean, cells[width:])):
            source = f"the header (line {header.line}) names" if header.line else "others have"
            cause = "; if the first holds row names, call it 'index' in the header"
            cause *= len(rows) > 1 and all(len(row.cells) == width + 1 for row in rows)
            found = f"line {line} has {plural(len(cells), 'cell')}"
            raise InputError(f"{found}, but {source} {width}{cause}")
        again = width > 1 and clean(cells[0]) == names[0] and [*map(clean, cells[:width])] == names
        if again and not all(map(is_numeral, names)):
            raise InputError(f"line {line} repeats the header; remove it")


def _notes(skipped: Sequence[Record], header: Record, columns: Sequence[Column]) -> Iterator[str]:
    for place, sign in (("above the header", -1), ("below the table", 1)):
        if rows := [row for row in skipped if sign * (row.line - header.line) > 0]:
            first = next(filter(None, map(clean, rows[0].cells)))
            yield f"skipped {plural(len(rows), 'line')} {place}, from {quoted(first)}"
    for j, column in enumerate(columns):
        if not column.name and any(column.cells):
            if j:
                raise InputError(f"column {j + 1} has no name in the header (line {header.line})")
            yield "left out the first column: it has no name, so it is taken for an index"


def read_sheet(
    path: Path, encoding: str | None, wanted: Collection[str], headed: bool, queries: bool = False
) -> Sheet:
    """The named columns of a file, whose header is expected to hold the wanted names."""
    text, encoding = decode(read_bytes(path), encoding)
    wanted = {clean(name) for name in wanted if headed}
    records, separator = split(text, wanted)
    if not (first := list(opening(records))):
        raise InputError("the file is empty")
    header = find_header(first, wanted) if headed else numbered(first)
    width = max(j for j, name in enumerate(header.cells, start=1) if name)
    if not (rows := _body([r for r in records if r.line > header.line], width, queries)):
        raise InputError(f"there are no data rows below the header (line {header.line})")
    _check_widths(rows, header, width)
    cells = zip(*(row.cells for row in rows))
    columns = [Column(*pair).rewritten(clean) for pair in zip(header.cells[:width], cells)]
    while not (headed or queries or any(columns[-1].cells)):
        columns.pop()
    outside = [r for r in records if not header.line <= r.line <= rows[-1].line and not r.empty]
    notes, lines = list(_notes(outside, header, columns)), [row.line for row in rows]
    return Sheet([c for c in columns if c.name], len(rows), lines, encoding, separator, notes)
