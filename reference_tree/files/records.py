"""From lines of text to rows of cells."""

import csv
import re
import string
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Final, NamedTuple

from ..errors import InputError
from .sheet import clean
from .source import Text

MAX_CELLS: Final = 20_000_000
MAX_EMPTY_ROWS: Final = 1_048_576
"""How many empty queries may follow each other: as many as a spreadsheet has rows."""
OPENING_ROWS: Final = 200
"""How many rows are looked at to find the separator and the header."""

_BACKSLASHES: Final = 'a quote in a cell is escaped with a backslash; replace each \\" with ""'
_NOTE_MARKS: Final = ("#", "+-", "--", "==", "```")


class Record(NamedTuple):
    """One row of a file, which a quoted cell may spread over several lines."""

    line: int
    cells: list[str]
    quoted: bool = False
    """Whether it starts with a double quote."""

    @property
    def empty(self) -> bool:
        return not any(map(clean, filter(None, self.cells)))

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    def is_note(self, width: int) -> bool:
        """Whether this is a comment of another width than a row's, or a short line of prose."""
        first = self.cells[0].strip()
        if len(self.cells) > width:
            return first == "#" or first.startswith("# ")
        phrase = (" " if len(self.cells) == 1 else ": ") in first
        return len(self.cells) < width and (phrase or first.startswith(_NOTE_MARKS))


def _tidier(separator: str) -> Callable[[str, bool], str]:
    """What a line needs before a strict reader sees it, given whether single quotes count in it."""
    between, spaces = re.escape(separator), "" if separator == " " else " *"
    padded = re.compile(f'((?<!")(?:"")*"|(?:^|{between}) *"") +(?={between}|$)')
    in_double, in_single = r'"[^"]*(?:""[^"]*)*"?', r"'[^'\\]*(?:\\.[^'\\]*)*'"
    cell = re.compile(
        f"((?:^|{between}){spaces})(?:{in_double}|({in_single})(?={spaces}(?:{between}|$)))"
    )

    def protected(match: re.Match[str]) -> str:
        """A cell in Weka's single quotes gets double ones around them, to hold it together."""
        return match[1] + '"' + match[2].replace('"', '""') + '"' if match[2] else match[0]

    def tidy(line: str, single_quotes: bool) -> str:
        line = line.removesuffix("\x1a")  # DOS ends a file so.
        if separator == " ":  # Spaces that pad a line must not stand in for a missing cell.
            line = line.rstrip(" \n") + "\n"
        if single_quotes:
            line = cell.sub(protected, line)
        return padded.sub(r"\1", line) if '" ' in line else line

    return tidy


def records(lines: Iterable[str], separator: str, skipped: str | None = None) -> Iterator[Record]:
    """The rows, without lines that hold `skipped` characters alone: by default, all empty ones."""
    skipped = string.whitespace + separator if skipped is None else skipped
    tidy = _tidier(separator)
    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    start, quoted, width, line = 0, False, 0, ""

    def tidied() -> Iterator[str]:
        nonlocal start, quoted, line
        for number, line in enumerate(lines, start=1):
            if start:  # Within a quoted cell every line counts.
                yield tidy(line, False)
            elif line.strip(skipped):
                start, quoted = number, line.startswith('"')
                # Single quotes are mere apostrophes in a row that is as wide as the one above.
                yield tidy(line, "'" in line and len(next(reader([tidy(line, False)]))) != width)

    try:
        # Strict, or a quote left open would swallow the rows after it.
        for cells in reader(tidied(), strict=True):
            yield Record(start, cells or [""], quoted)
            start, width = 0, len(cells)
    except csv.Error:
        if '\\"' in line:
            raise InputError(f"line {start}: {_BACKSLASHES}") from None
        raise unreadable(start) from None


def unreadable(line: int) -> InputError:
    return InputError(f"line {line}: a stray quote, or {_long_cell()}")


def _long_cell() -> str:
    return f"a cell past the limit of {csv.field_size_limit():,} characters"


def opening(rows: Iterable[Record]) -> Iterator[Record]:
    """The first rows that hold anything, cleaned."""
    filled = (
        row._replace(cells=[c and clean(c) for c in row.cells]) for row in rows if not row.empty
    )
    return islice(filled, OPENING_ROWS)


def check_size(text: Text, separator: str) -> None:
    """Refuse too large a table by counting, before any row is made."""
    count = 0
    for piece in text.pieces():
        ends = piece.count(separator) + piece.count("\n")
        if not ends and len(piece) > csv.field_size_limit():
            raise InputError(f"the file has {_long_cell()}")
        # Spaces that line up the columns part no more cells than one space would.
        count += len(piece.split()) if separator == " " else ends
        if count > MAX_CELLS:
            raise InputError(f"the table is past the limit of {MAX_CELLS:,} cells")


def too_many_empty() -> str:
    return f"past the limit of {MAX_EMPTY_ROWS:,} empty rows in succession"


def with_few_empty(rows: Iterable[Record], keep: bool) -> Iterator[Record]:
    """The rows, with the empty ones if they are to be kept. Too long a run of them is refused."""
    run = 0
    for row in rows:
        run = run + 1 if row.empty else 0
        if run > MAX_EMPTY_ROWS:
            raise InputError(f"line {row.line} is {too_many_empty()}")
        if keep or not run:
            yield row
