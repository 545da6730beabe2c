"""From lists, dicts, arrays and data frames to named columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from numbers import Rational, Real
from typing import Any, Final

from ..arithmetic import exact
from ..errors import InputError
from ..shared.digits import numeral
from ..shared.wording import inert, plural, quoted
from ..table import is_gap
from .frames import frame_columns, series_cells
from .sheet import Column, Sheet

_GAP_TYPES: Final = ("NAType", "NaTType", "MaskedConstant")
_EPOCH: Final = datetime(1970, 1, 1, tzinfo=timezone.utc)


def _is_many(thing: object) -> bool:
    single = isinstance(thing, str | bytes) or getattr(thing, "ndim", None) == 0
    return isinstance(thing, Iterable) and not single


def _is_number(cell: object) -> bool:
    return isinstance(cell, Real | Decimal) and not isinstance(cell, bool)


def _native(cell: Any) -> Any:
    """Arrow's scalars and NumPy's times as Python's own."""
    if type(cell).__name__ in ("datetime64", "timedelta64"):
        return cell.astype(f"{type(cell).__name__}[us]").item()
    return cell.as_py() if hasattr(cell, "as_py") else cell


def _seconds(cell: date | time | timedelta) -> str:
    """A moment counts from 1970, in UTC unless it has a zone; a time of day, from midnight."""
    if not isinstance(cell, timedelta | datetime):
        day, hour = (cell, time()) if isinstance(cell, date) else (_EPOCH.date(), cell)
        cell = datetime.combine(day, hour)
    if isinstance(cell, datetime):
        cell = cell.replace(tzinfo=cell.tzinfo or timezone.utc) - _EPOCH
    return f"{cell // timedelta(microseconds=1)}e-6"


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
    return str(cell)


def _column(name: str, values: Any, unused: bool) -> Column:
    if not _is_many(values) or isinstance(values, Mapping | set):
        raise InputError(f"column {quoted(name)} must be a list of values")
    given, order = series_cells(values)
    cells = list(map(_native, given))
    try:
        texts = list(map(_text, cells))
    except InputError as error:
        if unused:
            return Column(name, [""] * len(cells))
        raise InputError(f"column {quoted(name)}: {error}") from None
    others = {text: cell for text, cell in zip(texts, cells) if text and not _is_number(cell)}
    times = {t: _seconds(c) for t, c in others.items() if isinstance(c, date | time | timedelta)}
    return Column(name, texts, len(times) == len(others), tuple(map(_text, order)), times)


def _is_row_of_one(thing: object) -> bool:
    listed = isinstance(thing, list | tuple) and len(thing) == 1
    return listed or getattr(thing, "shape", None) == (1,)


def _flattened(values: Any) -> Any:
    """Labels or weights of shape (n, 1), as n values."""
    if hasattr(values, "flat") and values.shape[1:] == (1,):
        return values.flat
    if isinstance(values, list | tuple):
        return [v[0] if _is_row_of_one(v) else v for v in values]
    return values


def _named_columns(data: Any) -> Iterable[tuple[object, Any]] | None:
    if names := getattr(getattr(data, "dtype", None), "names", None):
        return [(name, data[name]) for name in names]
    return data.items() if isinstance(data, Mapping) else frame_columns(data)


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


def _sheet(
    data: Any,
    names: Sequence[str] | None,
    extra: Iterable[tuple[str, Any]],
    unused: Callable[[str], bool],
) -> Sheet:
    pairs, sizes, by_name = _named_columns(data), set(), False
    if pairs is None:
        if not _is_many(data):
            raise InputError(f"a {type(data).__name__} is not a table")
        rows = [row._asdict() if hasattr(row, "_asdict") else row for row in data]
        by_name = all(hasattr(row, "items") for row in rows)
        pairs, sizes = _from_records(rows) if by_name else _from_rows(rows, names), {len(rows)}
    columns = [_column(str(name), values, unused(str(name))) for name, values in pairs]
    columns += [_column(name, _flattened(values), False) for name, values in extra]
    sizes |= {len(column.cells) for column in columns}
    if len(sizes) > 1:
        raise InputError(f"the columns differ in length: {min(sizes)} and {max(sizes)} values")
    return Sheet(columns, max(sizes, default=0), sparse=by_name)


def sheet_of(
    data: Any,
    names: Sequence[str] | None = None,
    extra: Iterable[tuple[str, Any]] = (),
    *,
    unused: Callable[[str], bool],
) -> Sheet:
    """The columns of some data, then the extra ones. `names` are for rows that carry none.

    A column whose name is `unused` may hold anything.
    """
    try:
        return _sheet(data, names, extra, unused)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each library has errors of its own.
        cause = inert(" ".join(str(error).split()))
        raise InputError(f"this {type(data).__name__} cannot be read: {cause:.200}") from error
