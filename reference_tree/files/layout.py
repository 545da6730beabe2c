"""From a file to named columns."""

from collections.abc import Collection, Iterator, Sequence
from typing import Final

from ..errors import InputError
from ..wording import plural
from .header import find_header
from .numerals import is_numeral
from .records import Record, opening, split
from .sheet import Column, Sheet, clean, quoted
from .source import Path, decode, read_bytes

_TOTALS: Final = ("total", "totals", "grand total", "sum", "合计", "总计", "合計", "總計")


def _queries(records: Sequence[Record], width: int) -> list[Record]:
    """A row of empty cells is a query, so that answers line up with a spreadsheet's rows."""
    last = max((record.line for record in records if record.cells), default=0)
    if width == 1:
        return [Record(line, cells or [""]) for line, cells in records if line <= last]
    return [record for record in records if len(record.cells) >= width or not record.empty]


def _check_widths(rows: Sequence[Record], header: Record, width: int) -> None:
    for line, cells in rows:
        if len(cells) < width or any(map(clean, cells[width:])):
            found = f"line {line} has {plural(len(cells), 'cell')}"
            raise InputError(f"{found}, but the header (line {header.line}) names {width}")
        if width > 1 and clean(cells[0]) == header.cells[0] and _repeats(cells, header, width):
            raise InputError(f"line {line} repeats the header; remove it")


def _repeats(cells: list[str], header: Record, width: int) -> bool:
    names = header.cells[:width]
    return [*map(clean, cells[:width])] == names and not all(map(is_numeral, names))


def _check_no_totals(sheet: Sheet) -> None:
    first, *others = sheet.columns
    word, rest = first.cells[-1], [column.cells[-1] for column in others]
    alone = word.lower().rstrip(":：") in _TOTALS and first.cells.count(word) == 1
    if alone and rest and all(is_numeral(cell) for cell in rest if cell):
        raise InputError(f"line {sheet.lines[-1]} looks like a row of totals; remove it")


def _columns(header: Record, rows: Sequence[Record], width: int) -> Iterator[Column]:
    for name, cells in zip(header.cells[:width], zip(*(row.cells for row in rows))):
        yield Column(name, cells).rewritten(clean)


def _notes(above: Sequence[Record], header: Record, columns: Sequence[Column]) -> Iterator[str]:
    if titles := [row for row in above if not row.empty]:
        first = next(filter(None, map(clean, titles[0].cells)))
        yield f"skipped {plural(len(titles), 'line')} above the header, from {quoted(first)}"
    for j, column in enumerate(columns):
        if not column.name and any(column.cells):
            if j:
                raise InputError(f"column {j + 1} has no name in the header (line {header.line})")
            yield "left out the first column: it has no name, so it is taken for an index"


def read_sheet(
    path: Path, encoding: str | None, wanted: Collection[str], *, queries: bool = False
) -> Sheet:
    """The named columns of a file, whose header is expected to hold the wanted names."""
    text, encoding = decode(read_bytes(path), encoding)
    wanted = set(map(clean, wanted))
    records, separator = split(text, wanted)
    header = find_header(list(opening(iter(records))), wanted)
    width = max(j for j, name in enumerate(header.cells, start=1) if name)
    below = [record for record in records if record.line > header.line]
    rows = _queries(below, width) if queries else [row for row in below if not row.empty]
    if not rows:
        raise InputError(f"there are no data rows below the header (line {header.line})")
    _check_widths(rows, header, width)
    columns = list(_columns(header, rows, width))
    notes = list(_notes(records[: -len(below) - 1], header, columns))
    named, lines = [c for c in columns if c.name], [row.line for row in rows]
    sheet = Sheet(named, len(rows), lines, encoding, separator, notes)
    _check_no_totals(sheet)
    return sheet
