"""Telling the header from a title above it and from the data below it."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import Final

from ..errors import InputError
from .numerals import is_numeral
from .records import Record

_ENOUGH_TO_COMPARE: Final = 6


def _filled(row: Record) -> int:
    return sum(map(bool, row.cells))


def _likeness(rows: Sequence[Record]) -> list[list[bool]]:
    """For each filled cell of each row, whether it is like data: a number, or seen twice."""
    counts = [Counter(column) for column in zip_longest(*(row.cells for row in rows))]
    return [
        [seen[cell] > 1 or is_numeral(cell) for cell, seen in zip(row.cells, counts) if cell]
        for row in rows
    ]


def _titles(rows: Sequence[Record]) -> int:
    """How many rows stand above the header: titles, comments, and pairs like `Date,2024-05-01`."""
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    used = sum(map(any, zip(*(row.cells for row in rows if len(row.cells) == width))))
    for count, row in enumerate(rows):
        pair = used > 2 and not any(row.cells[2:])
        comment = row.cells[0].startswith("#") and _filled(row) != used
        if not (_filled(row) == 1 or pair or comment):
            # What was skipped may itself be a header, too short for its rows.
            doubt = any if any(_filled(title) > 1 for title in rows[:count]) else all
            return 0 if count and doubt(_likeness(rows[count:])[0]) else count
    return 0


def _check_alone(rows: Sequence[Record]) -> None:
    """The header must be unlike the data, and the only row that is."""
    header, *data = _likeness(rows)
    numbered = rows[0].cells == [str(j) for j in range(len(header))]
    if data and all(header) and not numbered:
        raise InputError(
            f"line {rows[0].line} looks like data: add a header above it, "
            "or if it is the header, name the label with --label"
        )
    if len(data) >= _ENOUGH_TO_COMPARE and not any(data[0]) and all(map(any, data[1:])):
        raise InputError(
            f"lines {rows[0].line} and {rows[1].line} both look like a header: remove one, "
            "or name the label with --label"
        )


def find_header(rows: Sequence[Record], wanted: Collection[str]) -> Record:
    """The header among a file's opening rows: the one with the wanted names, if any has them."""
    if not rows:
        raise InputError("the file is empty")
    titles = _titles(rows)
    if not wanted and _filled(rows[titles]) > 1:
        _check_alone(rows[titles:])
    named = [len(set(row.cells).intersection(wanted)) for row in rows]
    # One name alone may be a class that was given for the label's column.
    others = [i for i, like in enumerate(_likeness(rows)) if named[i] > 1 or not any(like)]
    return rows[max([titles, *others], key=named.__getitem__)]
