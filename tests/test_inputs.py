"""Fitting and predicting from what Python users hold."""

import subprocess
import sys
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import ModuleType

import pytest

import reference_tree
from reference_tree import (
    Attribute,
    InputError,
    article,
    build_table,
    fit,
    predict,
    probabilities,
    to_table,
)

NAMES = ["size", "colour", "fruit"]
ROWS = [[0.1, "green", "pear"], [None, "red", "apple"], [0.7, None, "apple"]]
TABLE = build_table(
    [Attribute("size"), Attribute("colour", "discrete")],
    [["1/10", "green"], [None, "red"], ["7/10", None]],
    ["pear", "apple", "apple"],
    label="fruit",
)


@pytest.mark.parametrize(
    ("data", "how"),
    [
        (ROWS, {"columns": NAMES}),
        (iter(ROWS), {"columns": NAMES}),
        ([namedtuple("Fruit", NAMES)(*row) for row in ROWS], {}),
        (dict(zip(NAMES, zip(*ROWS))), {}),
        ([{k: v for k, v in zip(NAMES, row) if v} for row in ROWS], {"label": "fruit"}),
        (
            [[Decimal("0.1"), "green"], [float("nan"), "red"], [Fraction(7, 10), ""]],
            {"labels": ["pear", "apple", "apple"], "columns": NAMES[:2], "label": "fruit"},
        ),
        ([[str(v or "?") for v in row] for row in ROWS], {"columns": NAMES, "gaps": "?"}),
    ],
)
def test_every_shape_gives_the_same_table(data, how):
    assert to_table(data, **how) == TABLE


def test_text_is_not_a_gap_and_whole_floats_are_plain_names():
    table = to_table([["NA", 1.0, True], ["EU", 2, False]], [1.0, 0], [2, 0.5], discrete="x1")
    assert table.rows == (("NA", "1", "True"), ("EU", "2", "False"))
    assert (table.classes, table.weights) == (("0", "1"), (2, Fraction(1, 2)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, "a"], [2]],), "row 2 has 1 value for 2 columns"),
        (([1, 2], ["a", "b"]), "row 1 is not a list"),
        (([[1], [2]], ["a"]), "differ in length"),
        (([[1], ["x"], [2]], [*"abb"]), "row 2, column 'x0': 'x' is not a number"),
        (([[float("inf")]], ["a"]), "not a finite number"),
        (([[10**5000]], ["a"]), "limit"),
        (([[[1]]], ["a"]), "a cell holds a list"),
        (([[1]], ["a"], [-1]), "weight is negative"),
        (([],), "no data rows"),
        ((None,), "not a table"),
        ((TABLE, ["a"]), "already read"),
    ],
)
def test_unusable_data_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        fit(*arguments)


@pytest.mark.parametrize("data", [ROWS, TABLE, "absent.csv"])
def test_a_misspelt_option_is_named(data):
    with pytest.raises(TypeError, match="maxdepth"):
        fit(data, maxdepth=1)


def test_truths_and_their_numbers_answer_alike():
    for trained, asked in (([False, True], [1, 0.0]), ([0, 1], [True, False])):
        tree = fit({"x": trained, "y": ["a", "b"]})
        assert [answer.label for answer in predict(tree, {"x": asked})] == ["b", "a"]


def test_an_absent_key_is_a_gap_and_a_misspelt_one_is_not():
    tree = fit({"colour": ["red"] * 4, "weight": [1, 2, 3, 4], "fruit": [*"aaab"]})
    assert predict(tree, [{"colour": "red", "id": 7}]) == [("a", [0.75, 0.25])]
    for query in ({"colour": "red", "weigth": 4}, {"mass": 4}):
        with pytest.raises(InputError, match="no column 'weight'"):
            predict(tree, [query])


def test_python_is_warned_at_the_callers_line(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("name,x,y\n" + "".join(f"n{i},{i % 2},a\n" for i in range(20)) + "m,1,\n")
    frame = {"name": [f"n{i}" for i in range(20)], "y": [*"ab"] * 10}
    with pytest.warns(UserWarning) as caught:
        fit(path)
        tree = fit(frame)
        predict(tree, [["new"]])
        probabilities(tree, ["other"])
        fit(ROWS, missing="delete")
    assert tree.attributes[0].name == "name"
    assert {warning.filename for warning in caught} == {__file__}
    said = [
        "1 row without",
        "left out column 'name'",
        "may teach",
        "'new'",
        "'other'",
        "2 rows with",
    ]
    assert [part in str(w.message) for part, w in zip(said, caught, strict=True)] == [True] * 6


@pytest.mark.filterwarnings("error")
def test_clean_data_and_what_was_asked_for_bring_no_warning():
    penguins = Path(__file__).parent / "data" / "penguins.csv"
    assert predict(fit(penguins, label="species", ignore="year"), [{}])[0].label == "Adelie"


def test_queries_go_by_name_or_by_position():
    tree = fit(article.COLOURED_FRUITS, missing="surrogate")
    for data in (
        [[None, "green"], [156, None]],
        {"colour": ["green", None], "id": [1, 2], "weight": [None, 156]},
        [{"colour": "green"}, {"weight": 156}],
    ):
        assert predict(tree, data) == [("pear", [0, 1]), ("apple", [1, 0])]
    assert predict(tree, []) == []
    assert [a.label for a in predict(tree, article.COLOURED_FRUITS)] == ["pear"] * 4 + ["apple"] * 6


def test_probabilities_are_exact_and_so_is_the_threshold():
    assert probabilities(fit(article.STUDENTS), [None]) == [Fraction(11, 15), Fraction(4, 15)]
    # In float64 the midpoint of 0.1 and 0.7 falls short of 0.4.
    assert probabilities(fit([[0.1], [0.7]], ["a", "b"]), {"x0": 0.4}) == [1, 0]


def test_importing_loads_the_standard_library_alone():
    code = (
        "import sys; before = set(sys.modules); import reference_tree.cli;"
        "print(*{m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"reference_tree"]


def test_no_export_hides_a_module():
    for name in ("gain", "grow", "impurity", "prediction", "search", "table", "tree"):
        assert isinstance(getattr(reference_tree, name), ModuleType)


@pytest.mark.peers
def test_numpy_arrays():
    import numpy as np

    plain = np.array([[0.1], [np.nan], [0.7]], dtype=np.float32)
    masked = np.ma.masked_equal([[0.1], [-1], [0.7]], -1)
    structured = np.array([(0.1,), (np.nan,), (0.7,)], dtype=[("x0", "f4")])
    for data in (plain, plain.astype(np.float16), masked, structured):
        table = to_table(data, np.array(["a", "b", "b"]), np.array([1, 2, 3]))
        assert table.rows == ((Fraction(1, 10),), (None,), (Fraction(7, 10),))
        answers = predict(fit(table, max_depth=np.int64(1)), data)
        assert [answer.label for answer in answers] == ["a", "b", "b"]


@pytest.mark.peers
@pytest.mark.parametrize("floats", ["float64", "float32", "Float32"])
@pytest.mark.parametrize("texts", ["object", "string", "category"])
def test_pandas_frames(floats, texts):
    import pandas as pd

    frame = pd.DataFrame(ROWS, columns=NAMES, index=[7, 7, 3])
    frame = frame.astype({"size": floats, "colour": texts})
    assert to_table(frame) == to_table(frame[NAMES[:2]], frame["fruit"]) == TABLE
    assert predict(fit(frame), frame[NAMES[::-1]]) == predict(fit(TABLE), TABLE)
    assert probabilities(fit(frame), frame.iloc[0]) == probabilities(fit(TABLE), ROWS[0][:2])


@pytest.mark.peers
def test_pandas_markers_and_declared_order():
    import pandas as pd

    frame = pd.DataFrame(
        {
            "count": pd.array([pd.NA, 2**60 + 1], dtype="Int64"),
            "day": pd.to_datetime(["1970-01-02", None]),
            "grade": pd.Categorical([3, None], categories=[3, 1, 2]),
            "size": pd.Categorical(["small", "large"], categories=["small", "large"]),
        }
    )
    table = to_table(frame)
    assert table.rows == ((None, 86400, "3"), (2**60 + 1, None, None))
    assert (table.attributes[2].values, table.classes) == (("3", "1", "2"), ("small", "large"))


def test_a_column_that_is_not_used_may_hold_anything():
    data = {"tags": [["a"], b"b"], "x": [1, 2], "y": ["p", "q"]}
    assert [answer.label for answer in predict(fit(data, ignore="tags"), data)] == ["p", "q"]
    with pytest.raises(InputError, match="column 'tags': a cell holds a list"):
        fit(data)


def test_labels_and_weights_may_be_lists_of_one():
    assert to_table([[1], [2]], [["a"], ["b"]], [[2], [3]]) == to_table([[1], [2]], [*"ab"], [2, 3])


@pytest.mark.peers
def test_labels_and_weights_may_be_an_array_of_one_column():
    import numpy as np

    table = to_table([[1], [2]], np.array([[7], [8]]), np.array([[0.5], [3]]))
    assert (table.classes, table.weights) == (("7", "8"), (0.5, 3))
