"""Which text stands for a gap, and in which columns."""

import shlex
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Final

from ..wording import inert
from .numerals import is_numeral, meaning
from .sheet import Column, Sheet

GAPS: Final = ("?", "NA", "N/A", "#N/A", "NaN", "null", "<NA>", "\\N")
"""What a file writes for a gap, in any letter case, besides an empty cell."""

_USUAL: Final = frozenset(map(str.casefold, GAPS))


def is_word(cell: str) -> bool:
    """Whether a cell is text that says something: no number, gap marker or mere punctuation."""
    return not is_numeral(cell) and any(map(str.isalnum, cell)) and cell.casefold() not in _USUAL


def markers(
    sheet: Sheet, given: Sequence[str] | None, stored: Sequence[str] | None = None
) -> dict[str, list[str]]:
    """Each column's markers: the usual ones and the given ones, of which an empty one clears.

    `NAME=MARKER` is for one column. Python has `None` and NaN, so its text has no usual markers.
    """
    usual = stored if stored is not None else GAPS if sheet.encoding else ()
    found = {column.name: list(usual) for column in sheet.columns}
    for item in [] if given is None else given or [""]:
        name, marker = item.rsplit("=", 1) if "=" in item[1:] else ("", item)
        for key in [sheet.find(name, "for --gaps").name] if name else found:
            found[key] = [*found[key], marker] if marker else []
    return found


def flag(name: str, *items: str) -> str:
    """A flag as it is typed in a shell, for a message."""
    return (
        f"--{name}{'=' if items[0].startswith('-') else ' '}{inert(shlex.quote(','.join(items)))}"
    )


def blanked(column: Column, gaps: Iterable[str], values: Collection[str] = ()) -> Column:
    """A column with its gap markers emptied, but for those that are known to be values."""
    words = {marker.strip().casefold() for marker in gaps}
    numbers = {meaning(word) for word in words if is_numeral(word)}

    def kept(cell: str) -> str:
        gap = cell.casefold() in words or (numbers and meaning(cell) in numbers)
        return "" if gap and cell not in values else cell

    return replace(column.rewritten(kept), order=tuple(filter(kept, column.order)))
