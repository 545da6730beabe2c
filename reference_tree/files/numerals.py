"""Numbers as people write them: decimal commas, grouped thousands, full-width digits.

`1.234` and `1,234` each have two readings. The file's other numbers decide between them, else
its separator does; where that is no guide, the user is asked.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Final

from ..arithmetic import MAX_DIGITS, exact
from ..errors import InputError
from .sheet import Column, Sheet, clean, quoted

MARKS: Final = (".", ",")

_ASCII: Final = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **str.maketrans("\u2212\u2013\u2019\xa0\u2009\u202f", "--'   "),
}
_SWAP: Final = str.maketrans(".,", ",.")
_PLAIN: Final = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_GROUPED: Final = re.compile(r"[+-]?[1-9]\d{0,2}([, '])(\d\d\1)*\d{3}(\1\d{3})*(\.\d*)?", re.ASCII)
_INFINITY: Final = re.compile(r"[+-]?(inf|infinity|∞)", re.IGNORECASE)


def _ascii(cell: str) -> str:
    return cell if cell.isascii() else cell.translate(_ASCII)


def plain(cell: str, mark: str = ".") -> str | None:
    """A cell as `exact` reads it, if it is a number with this decimal mark.

    >>> plain("1.234,5", ","), plain("1,234.5", "."), plain("1,5", ".")
    ('1234.5', '1234.5', None)
    """
    text = _ascii(cell) if mark == "." else _ascii(cell).translate(_SWAP)
    if _PLAIN.fullmatch(text):
        return text
    grouped = len(text) <= MAX_DIGITS and _GROUPED.fullmatch(text)
    return text.replace(grouped[1], "") if grouped else None


def is_numeral(cell: str) -> bool:
    """Whether a cell is meant as a number, under either decimal mark."""
    return bool(plain(cell) or plain(cell, ",") or _INFINITY.fullmatch(_ascii(cell)))


def meaning(cell: str) -> Fraction | str:
    """What spellings of one value share: `1` and `1.0` do, and so do `TRUE` and `true`."""
    text = clean(cell)
    if number := plain(text) or plain(text, ","):
        try:
            return exact(number)
        except InputError:
            return text
    return text.lower() if text.lower() in ("true", "false") else text


_Place = tuple[Column, str]


def _signed(columns: Iterable[Column]) -> Iterator[tuple[_Place, str]]:
    """The cells that hold a point or a comma, each with its ASCII spelling."""
    for column in columns:
        for cell in () if column.typed else column.known():
            if "." in (text := _ascii(cell)) or "," in text:
                yield (column, cell), text


def _evident_marks(sheet: Sheet, columns: Sequence[Column]) -> set[str]:
    """The decimal mark, if some cell can be read with one alone. A file has one or the other."""
    first: dict[str, _Place] = {}
    for place, text in _signed(columns):
        for mark, other in (".,", ",."):
            if mark not in first and plain(text, mark) and not plain(text, other):
                first[mark] = place
    if len(first) > 1:
        (_, earlier), (column, cell) = first.values()
        problem = f"{quoted(cell)} and {quoted(earlier)} have different decimal marks"
        raise sheet.error(column, cell, f"{problem}; correct one, or use --discrete")
    return set(first)


def _decimal_mark(sheet: Sheet, columns: Sequence[Column]) -> str:
    if evident := _evident_marks(sheet, columns):
        return evident.pop()
    # Decimal commas go with semicolons, and decimal points with every other separator.
    customary = "," if sheet.separator == ";" else "."
    for (column, cell), text in _signed(columns):
        if customary not in text and plain(text):
            readings = f"{plain(text, '.')} or {plain(text, ',')}"
            problem = f"{quoted(cell)} may mean {readings}; give --decimal . or --decimal ,"
            raise sheet.error(column, cell, problem)
    return customary


def _numbers(sheet: Sheet, column: Column, mark: str) -> list[Fraction | None]:
    def number(cell: str) -> Fraction | None:
        if mark == "," and "." in cell and not plain(cell, mark):
            raise sheet.error(column, cell, f"{quoted(cell)} is no number with a decimal comma")
        try:
            return exact(plain(cell, mark) or cell) if cell else None
        except InputError as error:
            raise sheet.error(column, cell, str(error)) from None

    return column.mapped(number)


def read_numbers(
    sheet: Sheet, columns: Sequence[Column], decimal: str | None
) -> dict[str, list[Fraction | None]]:
    """The exact values of a sheet's columns of numbers, by name."""
    if decimal is not None and decimal not in MARKS:
        raise InputError(f"decimal is {decimal!r:.40}; choose '.' or ','")
    mark = decimal or _decimal_mark(sheet, columns)
    return {c.name: _numbers(sheet, c, "." if c.typed else mark) for c in columns}
