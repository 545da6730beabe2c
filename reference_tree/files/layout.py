"""From a file to named columns."""

import re
import string
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import Final

from ..errors import InputError, PastLimit
from ..fast.collector import collector_paused
from ..shared.wording import plural, quoted
from .header import find_header, numbered
from .numerals import is_numeral
from .records import Record, check_size, opening, records, with_few_empty
from .separator import Separation, find_separator
from .sheet import Column, Sheet, clean
from .skimming import Batch, Suspects, skim, with_short_empty_runs
from .source import Path, Text, read_text

_START_ROWS: Final = 5
_START_CELLS: Final = 30_000
_RULE: Final = re.compile(r"(?=.*---)[-+=:| ]+")

CheckAhead = Callable[[Sheet, Iterator[Batch]], None]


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
            if any(cell.endswith("\\") for cell in cells):
                problem += "; if a backslash escapes a separator, put the cell in quotes instead"
            elif len(rows) > 1 and all(len(row.cells) == width + 1 for row in rows):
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
    """The levels of an index come first and have no names. Flags know them as pandas does."""
    for j, column in enumerate(columns):
        if column.name:
            yield column
        elif any(column.cells) and not any(header.cells[:j]):
            names = (f"Unnamed: {j}.{n}".removesuffix(".0") for n in count())
            yield replace(column, name=next(name for name in names if name not in header.cells))
        elif any(column.cells) and not queries:
            raise InputError(
                f"column {j + 1} has no name in the header (line {header.line}); give it one"
            )


def _sheet(
    found: list[Record], wanted: Collection[str], headed: bool, queries: bool, excerpt: bool
) -> Sheet:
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
    while not (headed or queries or excerpt or any(columns[-1].cells)):
        columns.pop()
    outside = [r for r in found if not header.line <= r.line <= rows[-1].line and not r.empty]
    notes, lines = list(_skipped(outside, header)), [row.line for row in rows]
    return Sheet(
        list(_named(columns, header, queries)), len(rows), lines, notes=notes, excerpt=excerpt
    )


def _start(found: Iterator[Record]) -> list[Record]:
    """Enough rows to find the header in, and to tell what each column holds."""
    rows, filled, cells = [], 0, 0
    for row in found:
        rows.append(row)
        if not row.empty:
            filled, cells = filled + 1, cells + len(row.cells)
        if filled >= _START_ROWS and cells >= _START_CELLS:
            break
    return rows


def _look_ahead(start: Sheet, later: Iterator[Batch], check: CheckAhead | None) -> list[Record]:
    """The later rows that an excerpt needs, if a number in one is past a limit."""
    suspects = Suspects(start)
    later = suspects.noted(later)
    if check:
        check(start, later)
    deque(later, maxlen=0)
    return suspects.rows()


@collector_paused()
def read_sheet(
    path: Path,
    encoding: str | None,
    wanted: Collection[str],
    headed: bool,
    rehearse: Callable[[Sheet], object],
    queries: bool = False,
    check_ahead: CheckAhead | None = None,
    code_page: str | None = None,
) -> Sheet:
    """The named columns of a file, whose header is expected to hold the wanted names.

    Reading a long file takes much time and memory, so it is first skimmed for what is past a limit.
    `check_ahead` sees its start and the skimmed rows after that, and may refuse it. If a number is
    past a limit, `rehearse` is given an excerpt that holds it, to use as it would the whole.
    `code_page` is the one that a model remembers.
    """
    text = read_text(path, encoding, code_page)
    wanted = {clean(name) for name in wanted if headed}
    separation = find_separator(text, wanted)
    check_size(text, separation.separator)

    def sheet(rows: list[Record], excerpt: bool = True) -> Sheet:
        made = _sheet(rows, wanted, headed, queries, excerpt)
        return replace(made, encoding=text.encoding, separator=separation.separator)

    found = _records(text, separation, queries)
    start = _start(found)
    if following := list(islice(found, 1)):
        first = sheet(start)
        last_row = next(row for row in reversed(start) if row.line == first.lines[-1])
        later = skim(text, separation.separator, last_row)
        if queries:
            later = with_short_empty_runs(later, separation.one_column)
        if suspects := _look_ahead(first, later, check_ahead):
            try:
                rehearse(sheet([*start, *suspects]))
            except InputError as error:
                if isinstance(error, PastLimit):  # The rest of the file may mend any other.
                    raise
    return sheet([*start, *following, *found], excerpt=False)
