"""Whatever the bytes, a reader gives a result that can be used, or one clear line."""

import csv
import io
import json
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference_tree import InputError, article, fit, load, predict, read_table, save, summarise

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=200)
MODELS = sorted((Path(__file__).parent / "data" / "format-1").glob("*.json"))
TREE = fit(article.COLOURED_FRUITS, missing="surrogate")

CELLS = st.sampled_from(
    [
        *'12ab?" #\n;.',
        "",
        "1.234",
        '"1,5"',
        "1e400",
        "1e999",
        "inf",
        "梨",
        "weight",
        "Total",
        "sep=;",
    ]
)
TABLES = st.builds(
    lambda head, rows, separator, encoding: "\n".join(
        separator.join(row) for row in [head, *rows]
    ).encode(encoding),
    st.just(["weight", "colour", "fruit"]) | st.lists(CELLS, max_size=4),
    st.lists(st.lists(CELLS, min_size=3, max_size=3) | st.lists(CELLS, max_size=4), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "gbk", "utf-16"]),
)
JSON = st.recursive(
    st.sampled_from([None, True, -1, 0, 1, 2, 0.5, 10**30, "", "1/0", "2/3", "weight", "red"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("weights"), inner),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "file"


@contextmanager
def result_or_one_line():
    try:
        yield
    except InputError as error:
        assert str(error).isprintable()


@SEEDED
@given(TABLES | st.binary(max_size=40), st.sampled_from([None, "weight"]))
def test_any_table(path, data, weight):
    path.write_bytes(data)
    with result_or_one_line():
        assert all(sum(a.probabilities) == pytest.approx(1) for a in predict(TREE, path))
    with result_or_one_line():
        summary = summarise(path, weight=weight)
        assert f"{len(summary.table.rows)} row" in str(summary)
        assert fit(summary.table).nodes[0].weight / sum(summary.table.weights) == pytest.approx(1)


def places(entry):
    for key in list(entry) if isinstance(entry, dict) else range(len(entry)):
        yield entry, key
        if isinstance(entry[key], dict | list):
            yield from places(entry[key])


@SEEDED
@given(st.sampled_from(MODELS), st.data())
def test_any_edit_of_a_model(path, source, data):
    model = json.loads(source.read_bytes())
    parent, key = data.draw(st.sampled_from(list(places(model))))
    if data.draw(st.booleans()):
        parent[key] = data.draw(JSON)
    else:
        del parent[key]
    path.write_text(json.dumps(model))
    with result_or_one_line():
        tree = load(path)
        assert sum(predict(tree, [[None] * len(tree.attributes)])[0][1]) == pytest.approx(1)
        save(tree, path)
        assert load(path) == tree


@SEEDED
@given(st.sampled_from(MODELS), st.integers(0, 500), st.integers(0, 3), st.binary(max_size=3))
def test_any_bytes_in_a_model(path, source, start, length, noise):
    data = source.read_bytes()
    path.write_bytes(data[:start] + noise + data[start + length :])
    with result_or_one_line():
        tree = load(path)
        assert sum(predict(tree, [{}])[0].probabilities) == pytest.approx(1)


@SEEDED
@given(
    st.lists(
        st.tuples(st.integers(-(10**6), 10**6), st.text('a,;\t|"\né', max_size=4)),
        min_size=1,
        max_size=5,
    ),
    st.sampled_from([(",", "."), (";", ","), ("\t", ".")]),
)
def test_what_a_csv_writer_wrote_is_read_back(path, rows, dialect):
    separator, mark = dialect
    cells = [(f"{n / 1000:.3f}".replace(".", mark), f"<{text}>") for n, text in rows]
    csv.writer(written := io.StringIO(), delimiter=separator).writerows([("x", "y"), *cells])
    path.write_bytes(written.getvalue().encode())
    table = read_table(path, decimal=None if separator == "," else mark)
    assert table.rows == tuple((Fraction(n, 1000),) for n, _ in rows)
    assert [table.classes[k] for k in table.labels] == [label for _, label in cells]
