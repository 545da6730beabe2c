"""Numbers as people write them: decimal commas, grouped thousands, full-width digits.

`1.234` and `1,234` each have two readings. The other numbers of the file and its separator
decide between them; where those are silent or disagree, the user is asked.
"""

import re
from collections.abc import Iterable, Sequence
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
_TWO_READINGS: Final = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)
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


def _witnesses(cells: Iterable[str]) -> dict[str, str]:
    """For each decimal mark, the first cell that can be read with it alone."""
    found: dict[str, str] = {}
    for cell in cells:
        text = _ascii(cell)
        for mark, other in (".,", ",."):
            telling = mark not in found and (mark in text or text.count(other) > 1)
            if telling and plain(text, mark) and not plain(text, other):
                found[mark] = cell
    return found


def _customary(separator: str | None, sign: str) -> set[str]:
    """Decimal commas go with semicolons, and decimal points with every other separator."""
    return {sign} if (sign == ",") == (separator == ";") else set()


def _mark(sheet: Sheet, column: Column, own: dict[str, str], in_file: set[str]) -> str:
    if len(own) > 1:
        first, second = own.values()
        problem = f"{quoted(second)} and {quoted(first)} have different decimal marks"
        raise sheet.error(column, second, f"{problem}; correct one, or use --discrete")
    return next(iter(own)) if own else _mark_from_outside(sheet, column, in_file)


def _mark_from_outside(sheet: Sheet, column: Column, in_file: set[str]) -> str:
    marks = {"."}
    for cell in column.known():
        if match := _TWO_READINGS.fullmatch(_ascii(cell)):
            marks = in_file | _customary(sheet.separator, match[1])
            if len(marks) != 1:
                readings = f"{plain(cell, '.')} or {plain(cell, ',')}"
                problem = f"{quoted(cell)} may mean {readings}; give --decimal . or --decimal ,"
                raise sheet.error(column, cell, problem)
    return marks.pop()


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
    own = [
        {".": ""} if c.typed else {decimal: ""} if decimal else _witnesses(c.known())
        for c in columns
    ]
    in_file = {mark for marks in own for mark in marks}
    return {
        column.name: _numbers(sheet, column, _mark(sheet, column, marks, in_file))
        for column, marks in zip(columns, own)
    }
