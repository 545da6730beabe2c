"""Rows that are shaped like data but are not: a second header, a note, a row of totals.

Each could be a rare row instead, so it is refused and never dropped.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from math import isclose
from typing import Final

from ..errors import InputError
from ..shared.wording import quoted
from .gaps import is_word
from .numerals import holds_numbers, is_numeral, rough
from .sheet import Column, Sheet

_ENOUGH_TO_COMPARE: Final = 6
_TOTAL: Final = re.compile(
    r"(\b(grand |sub-?)?(totals?|sum|summe|gesamt|average|avg|mean|mittelwert|moyenne|median|min"
    r"|max|std|count|rows|records)\b|[合总總小][计計]|汇总|平均[值数]?)[:：]?",
    re.IGNORECASE,
)
_PROSE: Final = re.compile(r"[:：]|^[#*(]| .* ")


def _odd(column: Column, open_ended: bool) -> list[str]:
    """The words that occur once where that is unusual. Among queries, a mere new value is not."""
    lone = [cell for cell, count in column.known.items() if count == 1 and is_word(cell)]
    unusual = column.known.total() >= max(_ENOUGH_TO_COMPARE, 3 * len(lone))
    lone = [word for word in lone if unusual or ": " in word]
    return [word for word in lone if not open_ended or _PROSE.search(word) or _TOTAL.search(word)]


def _sums_up(sheet: Sheet, row: int) -> bool:
    """Whether each number of a row is the sum of those above it, or each of several is the mean."""
    numeric = (c.cells[: row + 1] for c in sheet.columns if is_numeral(c.cells[row]))
    columns = [[rough(cell) for cell in cells if is_numeral(cell)] for cells in numeric]
    sums = all(isclose(sum(c[:-1]), c[-1]) and len(c) - c.count(0) > 2 for c in columns)
    varied = len(columns) > 1 and any(len({*c}) > _ENOUGH_TO_COMPARE for c in columns)
    means = varied and all(isclose(sum(c) / len(c), c[-1], rel_tol=0.002) for c in columns)
    return bool(columns) and (sums or means) and row >= min(3, sheet.size - 1)


def _totals(sheet: Sheet, column: Column, odd: list[str]) -> Iterator[int]:
    """A word like `Total` may be a class or a name: it must be out of place, or add up."""
    named = [*filter(_TOTAL.fullmatch, column.known), *filter(_TOTAL.search, odd)][:9]
    for word in [*named, *odd[:1], *odd[-1:]]:
        i = column.cells.index(word)
        rest = [c.cells[i] for c in sheet.columns if c is not column]
        placed = word in odd or i + 1 == sheet.size >= _ENOUGH_TO_COMPARE
        figures = any(rest) and not any(map(is_word, rest))
        if (word in named and placed and figures) or _sums_up(sheet, i):
            yield i


def _notes(sheet: Sheet, odd: Sequence[set[str]]) -> Iterator[int]:
    """Rows with nothing usual in them, if they head the table or hold a few words from the left."""
    columns = sheet.columns
    rows = {i for c, rare in zip(columns, odd) if rare for i, w in enumerate(c.cells) if w in rare}
    numeric = {c.name for c in columns if rows and holds_numbers(c.known)}

    def usual(column: Column, cell: str) -> bool:
        if is_word(cell) or (is_numeral(cell) and column.name not in numeric):
            return column.known[cell] > 1
        return bool(cell.strip("-–—"))  # A number, or a gap marker.

    alien = [i for i in sorted(rows) if not any(usual(c, c.cells[i]) for c in columns)]
    for i in alien:
        cells = [column.cells[i] for column in columns]
        filled, unusual = sum(map(bool, cells)), sum(map(set.__contains__, odd, cells))
        # Without numbers to lack, a table that has such rows throughout is merely varied.
        heading = i == 0 and (numeric or (unusual > 1 and alien[-1] < len(alien)))
        if heading or (all(cells[:filled]) and 2 * filled < len(cells) + (i + 1 == sheet.size)):
            yield i


def check_rows(sheet: Sheet, label: Column | None, open_ended: Collection[str] = ()) -> None:
    """Refuse a row that is not data, unless it has no label and so is left out anyway."""
    odd = [_odd(column, column.name in open_ended) for column in sheet.columns]
    found = {i: "a note" if i else "a second header" for i in _notes(sheet, [*map(set, odd)])}
    for column, words in zip(sheet.columns, odd):
        found |= dict.fromkeys(_totals(sheet, column, words), "a row of totals")
    for i in (i for i in sorted(found) if label is None or label.cells[i]):
        word = quoted(next(filter(is_word, (column.cells[i] for column in sheet.columns))))
        problem = f"line {sheet.lines[i]} looks like {found[i]} ({word})"
        raise InputError(f"{problem}; remove any such row, or give --all-rows if it is data")
