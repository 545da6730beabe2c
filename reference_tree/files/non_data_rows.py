"""Rows that are shaped like data but are not: a second header, a note, a row of totals.

Each could be a rare row instead, so none is dropped: training refuses it, and as a query it is
answered and pointed out.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from math import isclose
from typing import Final

from ..errors import InputError
from ..shared.wording import quoted
from ..tree import Tree
from .gaps import GAPS, is_word
from .numerals import holds_numbers, is_numeral, rough
from .sheet import Column, Sheet

_ENOUGH_TO_COMPARE: Final = 6
_MOST_WORDS_TRIED: Final = 9
_SUM: Final = re.compile(
    r"\b(grand |sub-?|общий )?(totals?|suma?|summe|gesamt(ergebnis)?|razem|итого?|toplam)\b"
    r"|[合总總総小][计計]|汇总|총?합계"
)
_STATISTIC: Final = re.compile(
    rf"({_SUM.pattern}|average|avg|mean|mittelwert|moyenne|median|std|count|平均[值数]?)[:：]?"
)


def _odd(column: Column, known: Collection[str]) -> list[str]:
    """The words that occur once where that is unusual, unless a model knows them."""
    lone = [cell for cell, count in column.known.items() if count == 1 and is_word(cell)]
    unusual = column.known.total() >= max(_ENOUGH_TO_COMPARE, 3 * len(lone))
    return [word for word in lone if (unusual or ": " in word) and word not in known]


def _summands(columns: Sequence[Column], row: int) -> Iterator[int]:
    """For each number of a row that has others above it: how many of them it adds up, or 0."""
    for column in (column for column in columns if is_numeral(column.cells[row])):
        *above, own = (rough(cell) for cell in column.cells[: row + 1] if is_numeral(cell))
        terms = len(above) - above.count(0)
        if above:
            yield terms if terms > 1 and own and isclose(sum(above), own) else 0


def _sums(columns: Sequence[Column], column: Column, known: Collection[str]) -> Iterator[int]:
    """Rows that say `Total` or the like, and add up a column. Others may be counted or averaged.

    A few numbers may add up by chance. They count only in a last row that says no more than that.
    """
    named = [word for word in column.known if _SUM.search(word.lower()) and word not in known]
    for word in named[:_MOST_WORDS_TRIED]:
        i = column.cells.index(word)
        says_so = i + 1 == len(column.cells) and _STATISTIC.fullmatch(word.lower())
        if sum(_summands(columns, i)) >= (2 if says_so else _ENOUGH_TO_COMPARE):
            yield i


def _ends_in_sums(columns: Sequence[Column], values: Mapping[str, Collection[str]]) -> bool:
    """Whether the last row adds up all others and has no ordinary word, whatever its caption."""
    words = [(c, c.cells[-1]) for c in columns if is_word(c.cells[-1])]
    if not columns or any(c.known[w] > 1 or w in values.get(c.name, ()) for c, w in words):
        return False
    last = len(columns[0].cells) - 1
    return all(_summands(columns, last)) and sum(_summands(columns, last)) >= _ENOUGH_TO_COMPARE


def _statistics(columns: Sequence[Column], column: Column, known: Collection[str]) -> Iterator[int]:
    """Last rows that say `Average` or the like beside mere numbers, where that is no value.

    Unlike `Total`, it may be one in a column whose values repeat, unless its row lacks a name that
    all others have.
    """

    def is_caption(word: str) -> bool:
        new = column.known[word] == 1 and word not in known
        return new and bool(_STATISTIC.fullmatch(word.lower()))

    end = len(column.cells)
    while end and is_caption(column.cells[end - 1]):
        end -= 1
    if not _ENOUGH_TO_COMPARE - 1 <= end < len(column.cells):
        return
    above, others = column.cells[:end], [c for c in columns if c is not column]
    captions = holds_numbers(set(above)) or 2 * len(set(above)) > max(end, 2 * _ENOUGH_TO_COMPARE)
    for i in range(end, len(column.cells)):
        rest = [c.cells[i] for c in others]
        lacking = any(c.cells[i] not in GAPS and all(map(is_word, c.cells[:end])) for c in others)
        sign = captions or lacking or _SUM.match(column.cells[i].lower())
        if sign and any(rest) and not any(map(is_word, rest)):
            yield i


def _notes(columns: Sequence[Column], odd: Sequence[set[str]]) -> Iterator[int]:
    """Rows with nothing usual in them, if they head the table or hold a few words from the left."""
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
        last = i + 1 == len(columns[0].cells)
        if heading or (all(cells[:filled]) and 2 * filled < len(cells) + last):
            yield i


def _not_data(
    used: Sequence[Column], captions: Sequence[Column], values: Mapping[str, Collection[str]]
) -> dict[int, str]:
    """By row, what it looks like. A word like `Total` may stand in any of `captions`."""
    odd = [set(_odd(column, values.get(column.name, ()))) for column in used]
    found = {i: "a note" if i else "a second header" for i in _notes(used, odd)}
    totals = [len(used[0].cells) - 1] if _ends_in_sums(used, values) else []
    for column in captions:
        known = values.get(column.name, ())
        totals += [*_sums(used, column, known), *_statistics(used, column, known)]
    return found | dict.fromkeys(totals, "a row of totals")


def _described(sheet: Sheet, row: int, kind: str) -> str:
    cells = [column.cells[row] for column in sheet.columns if column.cells[row]]
    return f"line {sheet.lines[row]} looks like {kind} ({quoted(max(cells, key=is_word))})"


def check_training_rows(
    sheet: Sheet, label: Column, ignored: Collection[str], dropped: Collection[str]
) -> None:
    """Refuse a row that is not data, unless it has no label and so is left out anyway."""
    captions = [column for column in sheet.columns if column.name not in ignored]
    used = [column for column in captions if column.name not in dropped]
    for row, kind in sorted(_not_data(used, captions, {}).items()):
        if label.cells[row]:
            advice = "remove any such row, or give --all-rows if it is data"
            raise InputError(f"{_described(sheet, row, kind)}; {advice}")


def doubtful_queries(sheet: Sheet, tree: Tree) -> Iterator[str]:
    """A note on the first row that may be no query. A word that the tree knows is no sign."""
    values = {a.name: set(a.values) for a in tree.attributes} | {tree.label: set(tree.classes)}
    used = [column for column in sheet.columns if column.name in values]
    if found := _not_data(used, used, values):
        yield f"{_described(sheet, *min(found.items()))}, and was answered like any other"
