"""Which text stands for a gap, and in which columns."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Final

from ..errors import InputError
from ..shared.wording import quoted
from .keywords import Spelling, several
from .numerals import is_numeral, meaning
from .sheet import Column, Sheet

GAPS: Final = (
    *("?", ".", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "NULL", "null", "Null", "<NA>", "\\N"),
    *("#N/A", "#NULL!", "#VALUE!", "#DIV/0!", "#REF!", "#NAME?", "#NUM!"),
    *("#NV", "#N/D", "#N/B", "#Н/Д"),  # Excel's #N/A in other languages.
)
"""What tools write for a gap, besides an empty cell. Letter case counts: `Na` is sodium."""


def is_word(cell: str) -> bool:
    """Whether a cell is text that says something: no number, gap marker or mere punctuation."""
    return not is_numeral(cell) and any(map(str.isalnum, cell)) and cell not in GAPS


def _as_in_header(sheet: Sheet, item: str) -> str:
    """`COLUMN=MARKER` with the name in the letter case that the column has."""
    name, equals, marker = item.partition("=")
    found = sheet.matching(name) if equals else []
    return f"{found[0].name}={marker}" if len(found) == 1 else item


def check_markers(sheet: Sheet, gaps: Sequence[str]) -> None:
    """A marker that is meant for a column must name it rightly."""
    starts = tuple(f"{column.name}=" for column in sheet.columns)
    for item in gaps:
        if is_word(name := item.rpartition("=")[0]) and not item.startswith(starts):
            raise InputError(f"no column {quoted(name)} for --gaps")


def markers(
    sheet: Sheet,
    how: Spelling,
    stored: Sequence[str] | None = None,
    usual: Sequence[str] = GAPS,
) -> list[str]:
    """The usual markers and the given ones, of which an empty one clears those before it.

    Python has `None` and NaN, so its text has no usual markers.
    """
    given = several(how.get("gaps"))
    found = list(stored if stored is not None else usual if sheet.encoding else ())
    for written in [] if given is None else given or [""]:
        item = _as_in_header(sheet, written)
        found = [*(other for other in found if other != item), item] if item else []
    return found


@lru_cache
def _numbers_among(markers: frozenset[str]) -> set[Fraction | str]:
    """Remembered, since thousands of columns may share their markers."""
    return {meaning(marker) for marker in markers if is_numeral(marker)}


def blanked(
    column: Column, gaps: Sequence[str], values: Collection[str] = (), any_case: bool = False
) -> Column:
    """A column with its gap markers emptied, but for those that are known to be values.

    `NAME=MARKER` is for the column of that name alone, and `NAME=` clears that column's markers.
    """
    spelling = str.casefold if any_case else str
    words: set[str] = set()
    own = [item[len(column.name) + 1 :] for item in gaps if item.startswith(f"{column.name}=")]
    for marker in [*gaps, *own]:
        words = words | {spelling(marker.strip())} if marker else set()
    numbers = _numbers_among(frozenset(words))

    def kept(cell: str) -> str:
        gap = spelling(cell) in words or (numbers and meaning(cell) in numbers)
        return "" if gap and cell not in values else cell

    return replace(column.rewritten(kept), order=tuple(filter(kept, column.order)))
