"""A quick look through a long file, so that one past a limit is refused without being read."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress, cycle, islice
from typing import Final, NamedTuple

from ..arithmetic import MAX_EXPONENT, exact
from ..errors import InputError, PastLimit
from .numerals import is_numeral, plain
from .records import MAX_EMPTY_ROWS, Record, too_many_empty, unreadable
from .sheet import Column, Sheet, clean
from .source import Text

_BATCH_CELLS: Final = 20_000
_MOST_MARKERS: Final = 5
_NEIGHBOURS: Final = 3
_LARGE_EXPONENT: Final = re.compile(r"[eE]\D?[0０]*([3-9３-９]\d\d|[1-9１-９]\d{3})")
"""300 or more."""
_LONG: Final = MAX_EXPONENT - 300
"""With a smaller exponent, a numeral needs more characters than this to pass a limit."""
_SHAPE: Final = bytes(ord({"e": "e", "E": "e", "\n": " "}.get(chr(n), "0")) for n in range(256))


class Batch(NamedTuple):
    """Successive rows, parsed without the tidying that takes most of the time."""

    line: int
    """Where the first row starts."""
    quoted: bool
    """Whether the file's rows start with a quote, as R's names for them do."""
    rows: list[list[str]]
    usual: list[list[str]]
    """The rows of the usual width."""

    def record(self, row: list[str]) -> Record:
        at = self.rows.index(row)
        ends_within_cells = "".join(map("".join, self.rows[:at])).count("\n")
        return Record(self.line + at + ends_within_cells, row, self.quoted)


def skim(text: Text, separator: str, after: Record) -> Iterator[Batch]:
    """The rows below one row, whose width is taken for the usual one."""
    above = after.line - 1
    lines = islice(text.lines(), above, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        untidy, width = next(reader), len(after.cells)
        if untidy[:width] == after.cells:  # Spaces that pad each line may add a cell.
            width = len(untidy)
        while True:
            line = above + reader.line_num + 1
            if not (rows := list(islice(reader, 1 + _BATCH_CELLS // width))):
                return
            yield Batch(line, after.quoted, rows, [row for row in rows if len(row) == width])
    except csv.Error:
        raise unreadable(above + reader.line_num) from None


def with_short_empty_runs(batches: Iterable[Batch], one_column: bool) -> Iterator[Batch]:
    """Refuse too many empty queries in succession. A blank line is one only in a single column."""
    run = 0
    for batch in batches:
        filled = bytes(map(any, batch.rows if one_column else filter(None, batch.rows)))
        if (run := run + len(filled) - len(filled.lstrip(b"\0"))) > MAX_EMPTY_ROWS:
            raise InputError(f"the file is {too_many_empty()}")
        if any(filled):
            run = len(filled) - len(filled.rstrip(b"\0"))
        yield batch


def _is_past_limit(cell: str) -> bool:
    try:
        exact(plain(clean(cell)) or plain(clean(cell), ",") or 0)
    except PastLimit:
        return True
    return False


def may_be_past_limit(cells: Iterable[str]) -> bool:
    """Nearly all cells are cleared by their shape, which takes no step in Python for each."""
    text = "\n".join(cells).replace("ｅ", "e").replace("Ｅ", "e")
    shape = text.encode("ascii", "replace").translate(_SHAPE, b"+-")
    has_exponent = b"e" in shape and b"e000" in shape
    return b"0" * _LONG in shape or bool(has_exponent and _LARGE_EXPONENT.search(text))


class Suspects:
    """Rows that hold a number past a limit. Whether that counts depends on the column's use."""

    def __init__(self, start: Sheet) -> None:
        self._watched = {c.position for c in start.columns if _has_few_words(c)}
        self._blank = {c.position for c in start.columns if not c.known}
        self._found: list[Record] = []
        self._sample: list[Record] = []

    def noted(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """The same batches, each once it has been looked through."""
        mask: list[bool] = []
        for number, batch in enumerate(batches, start=1):
            for row in batch.usual[:1]:
                mask = mask or [j in self._watched for j in range(len(row))]
                if number.bit_count() == 1:  # Ever fewer, so that a wide file's are few too.
                    self._sample.append(batch.record(row))
            if may_be_past_limit(compress(chain.from_iterable(batch.usual), cycle(mask))):
                self._look_through(batch)
            yield batch

    def _look_through(self, batch: Batch) -> None:
        for j in self._watched:
            if not may_be_past_limit(row[j] for row in batch.usual):
                continue
            doubted = (row for row in batch.usual if may_be_past_limit([row[j]]))
            found = next((row for row in doubted if _is_past_limit(row[j])), None)
            others = [row for row in batch.usual if row[j] and row is not found][:_NEIGHBOURS]
            # Alone in its column, `12e456` may be a code.
            if found and (others or j not in self._blank):
                self._found += map(batch.record, [found, *others])

    def rows(self) -> list[Record]:
        """With rows from all over the file, in case a column of numbers turns into names."""
        return sorted(self._sample + self._found) if self._found else []


def _has_few_words(column: Column) -> bool:
    """Those may be gap markers."""
    return sum(not is_numeral(cell) for cell in column.known) <= _MOST_MARKERS
