"""The frames and series of pandas, polars and pyarrow, read alike through narwhals."""

from collections.abc import Iterable, Sequence
from typing import Any, Final

from ..errors import InputError

_LIBRARIES: Final = ("pandas", "polars", "pyarrow")


def _library(thing: object) -> Any:
    """Told from the class, so that narwhals is imported only when it has work to do."""
    homes = (kind.__module__.partition(".")[0] for kind in type(thing).__mro__)
    return next((home for home in homes if home in _LIBRARIES), None)


def frame_columns(data: Any) -> list[tuple[object, Any]] | None:
    """A frame's names and series, or None for anything else. A lazy frame is computed."""
    if not _library(data):
        return None
    import narwhals.stable.v2 as nw

    frame = nw.from_native(data, pass_through=True)
    if frame is data and hasattr(data, "schema"):
        frame = nw.from_arrow(data, backend="pyarrow")
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    return None if frame is data else [(s.name, s.to_native()) for s in frame.iter_columns()]


def series_cells(values: Any) -> tuple[Iterable[Any], Sequence[Any]]:
    """A column's cells, and its categories in order if it has any."""
    if not (library := _library(values)):
        return values, ()
    import narwhals.stable.v2 as nw

    if columns := frame_columns(values):
        if len(columns) > 1:
            raise InputError(f"a frame of {len(columns)} columns stands where one column is needed")
        values = columns[0][1]
    series = nw.from_native(values, series_only=True, pass_through=True)
    series = nw.new_series("", values, backend=library) if series is values else series
    if series.dtype in (nw.Float32, nw.Float16):
        # A list would widen each number, and 0.1 would print as 0.10000000149.
        if library == "polars" and series.dtype == nw.Float32:  # It may come without NumPy.
            return series.cast(nw.String).cast(nw.Float64).to_list(), ()
        return series.to_numpy(), ()
    cells = series.to_list()
    named = series.dtype in (nw.Categorical, nw.Enum)
    return cells, _categories(series, cells, series.dtype == nw.Enum) if named else ()


def _categories(series: Any, cells: list[Any], declared: bool) -> list[Any]:
    """Sorted, as pandas has them by default, where the library's order is that of appearance."""
    native = series.to_native()
    ordered = getattr(getattr(native, "type", None), "ordered", False)
    if declared or ordered or hasattr(getattr(native, "dtype", None), "ordered"):
        return list(series.cat.get_categories())
    return sorted({cell for cell, gap in zip(cells, series.is_null().to_list()) if not gap})
