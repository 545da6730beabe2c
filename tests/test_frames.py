"""pandas, polars and pyarrow give one table for the same data."""

from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

import pytest

from reference_tree import InputError, fit, predict, to_table

pytestmark = pytest.mark.peers


def frames(columns):
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    table = pa.table(columns)
    yield from (table, table.to_batches()[0], pl.from_arrow(table), pl.from_arrow(table).lazy())
    yield from (table.to_pandas(), table.to_pandas(types_mapper=pd.ArrowDtype))
    yield {name: table[name].combine_chunks() for name in columns}


@pytest.mark.parametrize(
    ("kind", "cell", "value"),
    [
        ("float32", 0.1, Fraction(1, 10)),
        ("int64", 7, 7),
        ("bool", True, "True"),
        ("string", "None", "None"),
        (None, Decimal("1.50"), Fraction(3, 2)),
        (None, date(1969, 12, 31), -86400),
        (None, datetime(1970, 1, 1, 3, tzinfo=timezone(timedelta(hours=2))), 3600),
        (None, timedelta(minutes=2), 120),
        (None, time(0, 1), 60),
        (None, None, None),
    ],
)
def test_each_type_and_its_null(kind, cell, value):
    import pyarrow as pa

    for frame in frames({"x": pa.array([cell, None, cell], kind), "y": ["a", "b", None]}):
        with pytest.warns(UserWarning, match="1 row without a label"):
            table = to_table(frame)
        assert (table.rows, table.classes) == (((value,), (None,)), ("a", "b"))


def test_a_float32_at_the_threshold_goes_low():
    import pyarrow as pa

    tree = fit({"x": [0, 0.2], "y": ["low", "high"]})
    for frame in frames({"x": pa.array([0.1], "float32")}):
        assert predict(tree, frame)[0].label == "low"


def test_categories_are_names_in_their_declared_order_or_else_sorted():
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    cells = ["2", None, "1"]
    for values, order in (
        (pl.Series(cells, dtype=pl.Enum(["2", "1"])), ("2", "1")),
        (pa.DictionaryArray.from_arrays([0, None, 1], ["2", "1"], ordered=True), ("2", "1")),
        (pl.Series(cells, dtype=pl.Categorical), ("1", "2")),
        (pa.array(cells).dictionary_encode(), ("1", "2")),
        (pd.Categorical(cells), ("1", "2")),
    ):
        table = to_table({"x": values, "y": [*"aba"]})
        assert (table.attributes[0].values, table.rows) == (order, (("2",), (None,), ("1",)))


def test_names_need_not_be_text_and_labels_may_be_a_frame():
    import pandas as pd

    frame = pd.DataFrame([[1, 2], [3, 4]], columns=[1, 0])
    assert to_table(frame, label=1).rows == to_table(frame[[0]], frame[[1]]).rows == ((2,), (4,))


def test_what_cannot_be_read_is_an_input_error():
    import pandas as pd
    import polars as pl
    from scipy.sparse import csr_matrix

    for data in (
        csr_matrix([[1, 0]]),
        pd.DataFrame([[1, 2]], columns=["x", "x"]),
        pl.LazyFrame({"x": [1]}).select("absent"),
        pl.DataFrame({"x": [[1, 2]]}),
        pl.Series([1]),
    ):
        with pytest.raises(InputError):
            fit(data, ["a"])
