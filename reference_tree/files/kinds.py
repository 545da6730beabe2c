"""What a column holds: numbers, names, or nothing to learn from."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Final

from ..errors import InputError
from ..shared.wording import flag, quoted
from .numerals import has_two_readings, is_numeral, meaning
from .sheet import Column, Sheet

IDENTIFIER_ROWS: Final = 20

_MANY: Final = 6
_INDEX: Final = "it is taken for an index"
_AMOUNT: Final = re.compile(r"[-+(]?([$€£¥￥]?) ?-?\d[\d.,]*[-)]? ?([^\d\s.,)-]{0,8})")
_MONTH: Final = (
    r"(jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])"
    r"(r?uary?|ch|il|[eityz]|ust|t?ember|ober)?(?![a-z])\.?"
)
_DATE: Final = re.compile(
    rf"""([a-z]+,?\ )?(  # After a weekday, if any:
      (1[89]|20)\d\d ([-/.]\ ?(0?[1-9]|1[0-2])\b | 年 | [-\ ]?[QW]\d | \d{{4}}[T\ ]\d)  # 2024-05
    | \d\d? (?P<mark>[-/.]\ ?) \d\d? (?P=mark) (\d\d){{1,2}} \b (?![-/.])  # 1.5.24
    | \d\d?/(19|20)\d\d$ | \d\d?月\d | \d\d?\w{{0,2}}\.?[-/\ ]?{_MONTH} | {_MONTH}[-/\ ]?\d
    | (0[1-9]|1[0-2])[-/][0-3]\d$ | \d\d?:(?![03]0)[0-5]\d(?!\d)  # 9:00 and 9:30 are names.
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_UNNAMED: Final = re.compile(r"Unnamed: \d+(\.\d+)*|\.\.\.1|__index_level_\d+__|row[._]?names?")
_COUNTER: Final = re.compile(
    r"X(\.\d+)?|V1|_c0|Column1|Obs|level_0|[编序]号|#|(S\.? ?)?No\.?|.*[a-z]I[dD]"
    r"|(?i:index|idx|(.*[ ._])?id|row[ ._]?(id|nr|num|number|index)?)"
)
_SERIAL: Final = re.compile(r"^[A-Z]$|(?<=[Vcn])\d+$")


def _is_index(column: Column, others: Sequence[str]) -> bool:
    """A name such as `No` or `X` could be a measurement's too, so it needs ids under it."""
    known = column.known
    ids = len(known) == known.total() if strays(column) else all(map(str.isdigit, known))
    # `X` beside `Y`, or `V1` beside `V2`, is one of a series of measurements.
    series = _SERIAL.sub("#", column.name) in {_SERIAL.sub("#", name) for name in others}
    return ids and 2 * len(known) >= known.total() > 0 and len(others) > 1 and not series


def _is_dates(column: Column) -> bool:
    many = not column.typed and len(column.known) >= min(_MANY, column.known.total())
    return many and 2 * sum(bool(_DATE.match(cell)) for cell in column.known) > len(column.known)


def _unrepeatable(column: Column) -> str | None:
    """Why a query would seldom hold one of a column's names, if it would."""
    if column.order or not (words := strays(column)):
        return None
    if _is_dates(column):
        return "its dates or times would be read as names"
    # The share of values seen once estimates how often a query will bring a new one.
    rows, lone = column.known.total(), [*column.known.values()].count(1)
    varied = 2 * lone > rows >= IDENTIFIER_ROWS and not _nearly_numbers(column, words)
    return "most of its values differ" if varied else None


def useless(columns: Sequence[Column], kept: Collection[str], label: str) -> dict[str, str]:
    """By name, the columns that would win the root and teach nothing, and why."""
    doubted = [column for column in columns if column.name not in kept]
    reasons = {c.name: reason for c in doubted if (reason := _unrepeatable(c))}
    reasons |= {c.name: _INDEX for c in doubted if _UNNAMED.fullmatch(c.name)}
    rest = [label, *(column.name for column in columns if column.name not in reasons)]
    for column in (column for column in doubted if _COUNTER.fullmatch(column.name)):
        if _is_index(column, [name for name in rest if name != column.name]):
            reasons[column.name] = _INDEX
    return {column.name: reasons[column.name] for column in doubted if column.name in reasons}


def strays(column: Column) -> list[str]:
    """The cells that keep a column from being continuous."""
    return [] if column.typed else [cell for cell in column.known if not is_numeral(cell)]


def _nearly_numbers(column: Column, words: list[str]) -> bool:
    """By cells, by distinct values (a gap marker may fill most cells), or as amounts like `7%`."""
    known = column.known
    units = Counter(match.groups() for cell in known if (match := _AMOUNT.fullmatch(cell)))
    amounts = max(units.values(), default=0) >= max(_MANY, len(known) // 2 + 1)
    most = 2 * sum(known[cell] for cell in words) <= known.total() or 2 * len(words) < len(known)
    return (most or amounts) and not column.order and not _is_dates(column)


def check_numbers(sheet: Sheet, columns: Sequence[tuple[Column, list[str]]]) -> None:
    """Refuse a column that only nearly holds numbers. Each comes with its strays."""
    if doubtful := [(c, words) for c, words in columns if words and _nearly_numbers(c, words)]:
        raise _not_a_number(sheet, doubtful)


def _not_a_number(sheet: Sheet, doubtful: Sequence[tuple[Column, list[str]]]) -> InputError:
    column, (word, *_) = doubtful[0]
    names = [c.name for c, words in doubtful if word in words]
    # In another column the word may be a value, and there it must stay one.
    holders = sum(word in c.known for c in sheet.columns)
    items = [f"{name}={word}" for name in names] if holders > len(names) or "=" in word else [word]
    gaps = " ".join(flag("gaps", item) for item in items) + " if it marks a gap, or "
    alike = [c.name for c, words in doubtful if word not in words and len(c.known) <= _MANY]
    discrete = " ".join(flag("discrete", name) for name in [column.name, *alike])
    problem = f"{quoted(word)} is not a number, though the column looks like numbers"
    advice = f"correct it, or give {'' if ',' in word else gaps}{discrete} for names"
    if len(column.known) > _MANY:
        advice += f", or {flag('ignore', column.name)}"
    return sheet.error(column, word, f"{problem}; {advice}")


def respellings(column: Column, declared: bool, mark: str | None) -> dict[str, str]:
    """In names that are all numbers, the shortest spelling for each longer one: `1` for `1.0`.

    `01` is a code, and so is `1.10` in a column that was declared to hold names. Unless the
    decimal mark is known, `1.000` may be 1 or 1000, and stays as it is.
    """
    if column.order or not all(map(is_numeral, column.known)):
        return {}
    shortest: dict[Fraction, str] = {}
    merged = {}
    for cell in sorted(column.known, key=lambda cell: ("e" in cell.lower(), len(cell), cell)):
        number = meaning(cell, mark or ".")
        if (
            isinstance(number, str)
            or re.match(r"0\d", cell)
            or (not mark and has_two_readings(cell))
        ):
            continue
        if (number.denominator == 1 or not declared) and shortest.setdefault(number, cell) != cell:
            merged[cell] = shortest[number]
    return merged
