"""From lists, dicts, NumPy arrays and data frames to named columns, importing neither library."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from decimal import Decimal
from numbers import Rational, Real
from typing import Any, Final

from ..arithmetic import exact
from ..errors import InputError
from ..table import is_gap
from ..wording import plural
from .numeral import numeral
from .sheet import Column, Sheet, quoted

_GAP_TYPES: Final = ("NAType", "NaTType", "MaskedConstant")
_TIME_TYPES: Final = ("datetime64", "timedelta64")


def _is_many(thing: object) -> bool:
    single = isinstance(thing, str | bytes) or getattr(thing, "ndim", None) == 0
    return isinstance(thing, Iterable) and not single


def _is_number(cell: object) -> bool:
    named = isinstance(cell, bool) or type(cell).__name__ in _TIME_TYPES
    return isinstance(cell, Real | Decimal) and not named


def _text(cell: Any) -> str:
    """A float is the decimal that it prints as, at its own precision. `1.0` is the name `1`."""
    if isinstance(cell, str):
        return str.__str__(cell)
    if type(cell).__name__ in _GAP_TYPES or is_gap(cell):
        return ""
    if _is_number(cell):
        return numeral(exact(cell)) if isinstance(cell, Rational) else str(cell).removesuffix(".0")
    if _is_many(cell) or isinstance(cell, bytes) or type(cell).__name__.startswith("complex"):
        raise InputError(f"a cell holds a {type(cell).__name__}, not a number, a text or a gap")
    return "" if cell != cell else str(cell)


def column_of(name: object, values: Any) -> Column:
    """One column. The categories of a categorical one are its declared order."""
    if not _is_many(values) or isinstance(values, Mapping | set):
        raise InputError(f"column {quoted(str(name))} must be a list of values")
    # A Series widens float32 as it is iterated; the array behind it does not.
    values = getattr(values, "array", values)
    if hasattr(values, "categories"):
        order = tuple(map(_text, values.categories.array))
        return Column(str(name), [order[k] if k >= 0 else "" for k in values.codes], order=order)
    cells = list(values)
    texts = [_text(cell) for cell in cells]
    return Column(str(name), texts, all(_is_number(c) for c, text in zip(cells, texts) if text))


def _named_columns(data: Any) -> list[tuple[object, Any]] | None:
    if isinstance(data, Mapping) or (hasattr(data, "columns") and hasattr(data, "items")):
        return list(data.items())
    names = getattr(data, "columns", None) or getattr(getattr(data, "dtype", None), "names", None)
    return [(name, data[name]) for name in names] if names else None


def _from_records(rows: Sequence[Any]) -> list[tuple[object, Any]]:
    records = [dict(row.items()) for row in rows]
    names = dict.fromkeys(name for record in records for name in record)
    return [(name, [record.get(name) for record in records]) for name in names]


def _from_rows(rows: Sequence[Any], names: Sequence[str] | None) -> list[tuple[object, Any]]:
    for i, row in enumerate(rows, start=1):
        if not _is_many(row) or not isinstance(row, Sized) or isinstance(row, Mapping | set):
            raise InputError(f"row {i} is not a list of values; the data must be a list of rows")
        names = [f"x{j}" for j in range(len(row))] if names is None else names
        if len(row) != len(names):
            raise InputError(f"row {i} has {plural(len(row), 'value')} for {len(names)} columns")
    return list(zip(names or (), zip(*rows)))


def sheet_of(data: Any, names: Sequence[str] | None = None, extra: Sequence[Column] = ()) -> Sheet:
    """The columns of some data, then the extra ones. `names` are for rows that carry none."""
    pairs, sizes = _named_columns(data), set()
    if pairs is None:
        if not _is_many(data):
            raise InputError(f"a {type(data).__name__} is not a table")
        rows = [row._asdict() if hasattr(row, "_asdict") else row for row in data]
        by_name = all(hasattr(row, "items") for row in rows)
        pairs, sizes = _from_records(rows) if by_name else _from_rows(rows, names), {len(rows)}
    columns = [*(column_of(name, values) for name, values in pairs), *extra]
    sizes |= {len(column.cells) for column in columns}
    if len(sizes) > 1:
        raise InputError(f"the columns differ in length: {min(sizes)} and {max(sizes)} values")
    return Sheet(columns, max(sizes, default=0))
