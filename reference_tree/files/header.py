"""Telling the header from a title above it and from the data below it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice, pairwise, starmap, takewhile, zip_longest
from typing import Final

from ..errors import InputError
from .gaps import GAPS, is_word
from .numerals import holds_numbers, is_numeral, rough
from .records import Record
from .separator import named

NO_HEADER: Final = "--no-header (header=False in Python)"

_FRACTION: Final = re.compile(r"-?\d+[.,]\d+")
_YEARS: Final = re.compile(r"((19|20)\d\d )+")


def _width(rows: Sequence[Record]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _are_names(numerals: Sequence[str], beside_names: bool) -> bool:
    """Whether numbers name columns: years, a count from 0, or beside other names, a scale."""
    long = len(numerals) > (1 if all(map(str.isdigit, numerals)) else 2)
    scale = beside_names and long and all(a < b for a, b in pairwise(map(rough, numerals)))
    counted = numerals == [str(j) for j in range(len(numerals))] and (long or beside_names)
    return scale or counted or bool(_YEARS.fullmatch(" ".join([*numerals, ""])))


def _is_gap(cell: str, below: Collection[str]) -> bool:
    """An empty cell may also stand above an index, but that holds no fractions."""
    return cell in GAPS or (not cell and any(map(_FRACTION.fullmatch, below)))


def _is_data(first: Record, rest: Sequence[Record]) -> bool:
    """A word above numbers is a name. Failing one, a number or a gap shows that the row is data.

    In a row of words alone, the cells vote: is each like those below?
    """
    under = islice(zip_longest(*(row.cells for row in rest)), len(first.cells))
    pairs = [(cell, Counter(filter(None, cells))) for cell, cells in zip(first.cells, under)]
    words = [(cell, below) for cell, below in pairs if is_word(cell)]
    if any(holds_numbers(below) for _, below in words):
        return False
    new = [below for cell, below in words if cell not in below]
    # A new word among ids says nothing. The last column is the label, whose values should repeat.
    names = sum(len(below) < below.total() or below is pairs[-1][1] for below in new)
    numerals = list(filter(is_numeral, first.cells))
    if numerals and not _are_names(numerals, names > 0):
        return True
    return any(starmap(_is_gap, pairs)) or len(words) - len(new) > names


def _titles(rows: Sequence[Record]) -> int:
    """How many rows stand above the header: titles, comments, and pairs like `Date,2024-05-01`."""
    width = _width(rows)
    used = sum(map(any, zip(*(row.cells for row in rows if len(row.cells) == width))))
    for count, row in enumerate(rows):
        pair = used > 2 and not any(row.cells[2:])
        comment = row.cells[0].startswith("#") and row.filled != used
        if not (row.filled == 1 or pair or comment):
            # What was skipped may itself be a header, too short for its rows.
            short = any(t.filled > 1 for t in rows[:count]) and any(map(is_numeral, row.cells))
            return 0 if short or (count and _is_data(row, rows[count + 1 :])) else count
    return 0


def _uncommented(rows: Sequence[Record]) -> Sequence[Record]:
    """Where only comments stand above the data, the last may be the header, as NumPy writes it."""
    comments = list(takewhile(lambda row: row.cells[0].partition(" ")[0] == "#", rows))
    below = rows[len(comments) :]
    if not (comments and below):
        return rows
    last = comments[-1]
    if not _is_data(below[0], below[1:]):
        headed = all(map(is_word, below[0].cells)) and any(map(is_numeral, below[-1].cells))
        return below if headed else rows
    # NumPy writes the header as it was typed, which is often with commas whatever the separator.
    names = " ".join(last.cells[1:]).split(",")
    for cells in (list(map(str.strip, names)), last.cells[1:]):
        if last.cells[0] == "#" and len(cells) == _width(below):
            return [last._replace(cells=cells), *below]
    return [last, *below] if len(last.cells) == _width(below) else below


def find_header(rows: Sequence[Record], wanted: Collection[str]) -> Record:
    """The header among a file's opening rows: the one with the wanted names, if any has them."""
    rows = _uncommented(rows)
    titles, counts = _titles(rows), [named(row.cells, wanted) for row in rows]
    best = max([titles, *range(len(rows))], key=counts.__getitem__)
    # One name alone may be a class that was given for the label's column.
    if counts[best] > 1 or (best != titles and not _is_data(rows[best], rows[best + 1 :])):
        return rows[best]
    if counts[titles] or not _is_data(rows[titles], rows[titles + 1 :]):
        return rows[titles]
    other = "" if wanted else ", or if it is the header, name the label with --label"
    raise InputError(f"line {rows[titles].line} looks like data: give {NO_HEADER}{other}")


def numbered(rows: Sequence[Record]) -> Record:
    """A header for a file that has none: `x0`, `x1`, ..., standing where its titles end."""
    width = _width(rows)
    line = max((row.line for row in takewhile(lambda row: row.is_note(width), rows)), default=0)
    return Record(line, [f"x{j}" for j in range(width)])
