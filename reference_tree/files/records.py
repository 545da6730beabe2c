"""From text to rows of cells, finding the separator on the way."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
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


def _records(text: str, separator: str) -> Iterator[Record]:
    # Strict, or a quote left open would swallow the rows after it; but spaces may follow a quote.
    padding = re.compile(f'" +(?={re.escape(separator)}|$)')
    lines = (padding.sub('"', line[0]) for line in _LINE.finditer(text))
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield Record(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {start}: a stray quote, or too long a cell ({error})") from None


def opening(records: Iterator[Record]) -> Iterator[Record]:
    """The first rows that hold anything, cleaned."""
    filled = (Record(r.line, [*map(clean, r.cells)]) for r in records if not r.empty)
    return islice(filled, OPENING_ROWS)


def _fitness(text: str, separator: str, wanted: Collection[str]) -> tuple[int, int, bool]:
    """How many wanted names a separator brings out, and how many rows of one width."""
    rows: list[Record] = []
    with suppress(InputError):
        for row in opening(_records(text, separator)):
            rows.append(row)
    named = max((len(set(row.cells).intersection(wanted)) for row in rows), default=0)
    width, count = (Counter(len(row.cells) for row in rows).most_common(1) or [(0, 0)])[0]
    # Where a comma is followed by a tab, the tab is padding.
    padding = all(row.cells[0].endswith((",", ";")) for row in rows)
    headed = any(len(row.cells) > 1 and not set(row.cells).isdisjoint(wanted) for row in rows)
    return named, count if width > 1 and (headed or not named) else 0, not padding


def _separator(text: str, wanted: Collection[str]) -> str:
    present = [separator for separator in SEPARATORS if separator in text]
    absent = [separator for separator in SEPARATORS if separator not in text]
    fitness = {s: _fitness(text, s, wanted) for s in present + absent[:1]}
    best = max(fitness, key=fitness.__getitem__)
    named, regular, _ = fitness[best]
    if named and not regular and absent and fitness[absent[0]][0] == named:
        return absent[0]  # One column, whose commas are decimal marks.
    return best


def split(text: str, wanted: Collection[str] = ()) -> tuple[list[Record], str]:
    """A file's rows and its separator. Names expected in the header help to find it."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if max(map(text.count, SEPARATORS)) + text.count("\n") > MAX_CELLS:
        raise InputError(f"the table is past the limit of {MAX_CELLS:,} cells")
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    separator = declared[1] if declared else _separator(text, wanted)
    return list(_records(text, separator)), separator
