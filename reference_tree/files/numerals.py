"""Numbers as people write them: decimal commas, grouped thousands, full-width digits.

`1.234` and `1,234` each have two readings. The columns in use and the separator decide between them
if they can, else the mark that a model remembers does; failing both, the user is asked.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Final

from ..arithmetic import MAX_DIGITS, exact
from ..errors import InputError
from ..shared.wording import quoted
from .sheet import Column, Sheet, clean

MARKS: Final = (".", ",")
TRUTHS: Final = {"true": 1, "false": 0}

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
        # NumPy saves the float 0.1 with 19 digits, and a float means what it prints as.
        return repr(float(text)) if len(text) > 23 and text == f"{float(text):.18e}" else text
    grouped = len(text) <= MAX_DIGITS and _GROUPED.fullmatch(text)
    return text.replace(grouped[1], "") if grouped else None


def is_numeral(cell: str) -> bool:
    """Whether a cell is meant as a number, under either decimal mark."""
    return bool(plain(cell) or plain(cell, ",") or _INFINITY.fullmatch(_ascii(cell)))


def has_two_readings(cell: str) -> bool:
    """Whether the decimal mark decides which number a cell is, as it does for `1.250`."""
    point, comma = plain(cell, "."), plain(cell, ",")
    return bool(point and comma) and point != comma


def rough(numeral: str) -> float:
    """A number's size, for guesses that are made before the decimal mark is known."""
    return float(plain(numeral) or plain(numeral, ",") or "inf")


def holds_numbers(known: Collection[str]) -> bool:
    """Whether most of a column's distinct values are numbers."""
    return 2 * sum(map(is_numeral, known)) > len(known)


def meaning(cell: str, mark: str = ".") -> Fraction | str:
    """What spellings of one value share: `1` and `1.0` do, and so do `TRUE` and `true`."""
    text = clean(cell)
    if number := plain(text, mark) or plain(text) or plain(text, ","):
        try:
            return exact(number)
        except InputError:
            return text
    return text.lower() if text.lower() in TRUTHS else text


def _marked(columns: Iterable[Column]) -> dict[str, tuple[Column, str]]:
    """The first number that needs each decimal mark; under `.?` and `,?`, one that takes both."""
    first: dict[str, tuple[Column, str]] = {}
    for column in columns:
        for cell in () if column.typed else column.known:
            sign = "." if "." in (text := _ascii(cell)) else "," * ("," in text)
            if sign and (marks := [mark for mark in MARKS if plain(text, mark)]):
                first.setdefault(f"{sign}?" if marks[1:] else marks[0], (column, cell))
    return first


def decimal_mark(
    sheet: Sheet, columns: Sequence[Column], stored: str | None = None, despite_commas: bool = False
) -> str | None:
    """The mark of some columns of numbers, or None if they read the same under both.

    The separator comes before a model's mark, unless the model's own table had that mark
    `despite_commas`: a decimal comma between commas, or a decimal point beside `1,234`.
    """
    first = _marked(columns)
    if len(shown := [mark for mark in first if mark in MARKS]) > 1:
        (_, earlier), (column, cell) = first[shown[0]], first[shown[1]]
        problem = f"{quoted(cell)} and {quoted(earlier)} have different decimal marks"
        raise sheet.error(column, cell, f"{problem}; correct one, or use --discrete")
    if shown or not first:
        return shown[0] if shown else None
    if ".?" in first and sheet.separator == "," and not (stored == "," and despite_commas):
        return "."
    if (
        ",?" in first
        and sheet.separator not in (",", None)
        and stored == "."
        and not despite_commas
    ):
        stored = None  # Where commas do not separate cells, they are often decimal marks.
    # Text from Python or the command line is written as programs write it.
    if stored or (".?" in first and not sheet.encoding):
        return stored or "."
    column, cell = next(iter(first.values()))
    problem = f"{quoted(cell)} may mean {plain(cell, '.')} or {plain(cell, ',')}"
    raise sheet.error(column, cell, f"{problem}; give --decimal . or --decimal ,")


def against_commas(sheet: Sheet, columns: Sequence[Column], mark: str | None) -> bool:
    """Whether the commas in a table, taken alone, would suggest another mark than its own."""
    if mark == ",":
        return sheet.separator == "," and bool(_marked(columns))
    return any("," in _ascii(cell) for column in columns for cell in column.known)


def read_numbers(
    sheet: Sheet, column: Column, mark: str, strict: bool = True
) -> list[Fraction | None]:
    """The exact values of a column of numbers. Unless `strict`, any other cell is a gap."""
    mark = "." if column.typed else mark

    def number(cell: str) -> Fraction | None:
        try:
            return _number(cell, mark, column.amounts) if cell else None
        except InputError as error:
            if not strict:
                return None
            advice = "" if is_numeral(cell) else "; correct it, or list it in --gaps"
            raise type(error)(sheet.error(column, cell, f"{error}{advice}")) from None

    return column.mapped(number)


def _number(cell: str, mark: str, amounts: Mapping[str, str]) -> Fraction:
    text = plain(cell, mark) or amounts.get(cell)
    if not text and mark == "," and "." in cell:
        raise InputError(f"{quoted(cell)} is no number with a decimal comma")
    return exact(text or TRUTHS.get(cell.lower(), cell))
