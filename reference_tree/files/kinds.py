"""What a column holds: gaps, numbers, names, or nothing to learn from."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Final

from .numerals import is_numeral, meaning
from .sheet import Column, Sheet, quoted

GAPS: Final = ("?", "NA", "N/A", "#N/A", "NaN", "null")
"""What a file writes for a gap, in any letter case, besides an empty cell."""
IDENTIFIER_ROWS: Final = 20

_MANY_AMOUNTS: Final = 6
_AMOUNT: Final = re.compile(r"[-+(]?([$€£¥￥]?) ?-?\d[\d.,]*[-)]? ?([^\d\s.,)-]{0,8})")


def blanked(column: Column, gaps: Iterable[str], values: Collection[str] = ()) -> Column:
    """A column with its gap markers emptied, but for those that are known to be values."""
    words = {marker.strip().casefold() for marker in gaps}
    numbers = {meaning(word) for word in words if is_numeral(word)}

    def kept(cell: str) -> str:
        gap = cell.casefold() in words or (numbers and meaning(cell) in numbers)
        return "" if gap and cell not in values else cell

    return replace(column.rewritten(kept), order=tuple(filter(kept, column.order)))


def is_continuous(sheet: Sheet, column: Column) -> bool:
    """A column of numbers is continuous. One that only nearly is, is an error."""
    if column.typed or column.order:
        return not column.order
    known = column.known()
    strays = [cell for cell in known if not is_numeral(cell)]
    if strays and (_mostly_numbers(known, strays) or _amounts(known)):
        problem = f"{quoted(strays[0])} is not a number, though the column looks like numbers"
        advice = "correct it, list it in --gaps, or read the column as names with --discrete"
        raise sheet.error(column, strays[0], f"{problem}; {advice}")
    return not strays


def _mostly_numbers(known: Counter[str], strays: list[str]) -> bool:
    """By cells or by distinct values, since one unlisted gap marker may fill most cells."""
    return 2 * sum(known[cell] for cell in strays) <= known.total() or 2 * len(strays) < len(known)


def _amounts(known: Counter[str]) -> bool:
    """Whether these are many numbers with one unit, like `12 kg`, `$5` or `7%`."""
    matches = [_AMOUNT.fullmatch(cell) for cell in known]
    units = Counter(match.groups() for match in matches if match)
    commonest = max(units.values(), default=0)
    return commonest >= _MANY_AMOUNTS and 2 * commonest > len(known)


def is_identifier(column: Column) -> bool:
    """Text that differs in every row would win the root and teach nothing."""
    known = column.known()
    return len(known) == known.total() >= IDENTIFIER_ROWS


def lookalikes(values: Iterable[str]) -> tuple[str, str] | None:
    """Two values that differ only in letter case or width, a full stop, or a number's spelling."""
    seen: dict[object, str] = {}
    for value in values:
        folded = unicodedata.normalize("NFKC", value).casefold().rstrip(".。")
        if (first := seen.setdefault(meaning(folded), value)) != value:
            return first, value
    return None
