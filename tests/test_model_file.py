"""A saved tree comes back equal, and nothing but a sound tree loads."""

import json
import os
import pickle
from fractions import Fraction
from pathlib import Path

import jsonschema
import pytest

from reference_tree import InputError, fit, load, predict, probabilities, read_table, save
from reference_tree.files.model import model_text
from reference_tree.files.queries import read_queries
from reference_tree.files.writing import write_whole
from reference_tree.missing import METHODS

DATA = Path(__file__).parent / "data"
RELEASED = DATA / "format-1"
SCHEMA = jsonschema.Draft202012Validator(
    json.loads((DATA.parents[1] / "spec/schemas/model.schema.json").read_bytes())
)

# fruits.csv: 4 pears lie below 155 and 6 apples above it, and one red apple was not weighed.
# Per method: the apples' share for a green fruit of unknown weight, and for one of 120; the fills.
ANSWERS = {
    "fractional": (Fraction(2, 5) / 11 + Fraction(3, 5), Fraction(1, 11), (None, None)),
    "surrogate": (0, 0, (None, None)),
    "delete": (Fraction(3, 5), 0, (None, None)),
    "mean": (1, 0, (Fraction(1651, 10), "red")),
    "median": (1, 0, (165, "red")),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


@pytest.mark.parametrize("method", ANSWERS)
def test_files_of_format_1_open_in_every_release(method):
    """Never write these files again: they stand for those that users keep."""
    tree, (unweighed, light, fills) = load(RELEASED / f"{method}.json"), ANSWERS[method]
    assert (tree.label, tree.classes, tree.fills) == ("fruit", ("apple", "pear"), fills)
    assert (tree.options.missing, tree.attributes[1].values) == (method, ("green", "red"))
    queries = [[None, "green"], [120, None], [156, "green"]]
    assert [probabilities(tree, query)[0] for query in queries] == [unweighed, light, 1]


@pytest.mark.filterwarnings("ignore:left out 1 row with a gap")
@pytest.mark.parametrize("method", ANSWERS)
def test_every_python_writes_the_same_bytes(method, path):
    save(fit(RELEASED / "fruits.csv", missing=method), path)
    assert path.read_bytes() == (RELEASED / f"{method}.json").read_bytes().replace(
        b'"format": 1', b'"format": 2'
    )


def migrated(path, colours, **changes):
    """A model of format 1 with other colours, which has been loaded and saved once."""
    text = (
        (RELEASED / "mean.json").read_text().replace("green", colours[0]).replace("red", colours[1])
    )
    path.write_text(json.dumps(json.loads(text) | changes))
    save(load(path), path)
    SCHEMA.validate(json.loads(path.read_bytes()))
    return load(path)


@pytest.mark.parametrize(
    ("changes", "in_a_file", "from_python"),
    [
        ({}, [None, None, "#NV", "Lost", "na"], ["Na", "nULL", "#NV", "Lost", "na"]),
        ({"gaps": ["NA", "lost"]}, *[[None, "nULL", "#NV", None, "na"]] * 2),
    ],
)
def test_a_model_of_format_1_keeps_its_gap_markers_in_any_case(
    path, changes, in_a_file, from_python
):
    tree, cells = migrated(path, ["na", "red"], **changes), ["Na", "nULL", "#NV", "Lost", "na"]
    path.write_text("weight,colour\n" + "".join(f"1,{cell}\n" for cell in cells))
    assert [row[1] for row in read_queries(tree, path).rows] == in_a_file
    assert [row[1] for row in read_queries(tree, [[1, c] for c in cells]).rows] == from_python


@pytest.mark.parametrize(
    ("known", "asked", "encoding"),
    [("否", "否", "gbk"), ("grün", "grün", "cp1252"), ("äà", "да", "cp1251")],
)
def test_a_model_of_format_1_keeps_its_code_page_even_a_wrong_one(path, known, asked, encoding):
    tree = migrated(path, [known, "red"])
    path.write_text(f"weight,colour\n1,{asked}\n", encoding=encoding)
    assert read_queries(tree, path).rows == [(1, known)]


@pytest.mark.parametrize("method", METHODS)
def test_the_penguins_come_back_equal_and_fit_the_schema(method, path):
    table = read_table(DATA / "penguins.csv", label="species", gaps=["NA"], decimal=".")
    tree = fit(table, missing=method, criterion="entropy", max_depth=5, min_leaf_weight="2/3")
    save(tree, path)
    assert load(path) == tree
    SCHEMA.validate(json.loads(path.read_bytes()))


def test_a_decimal_mark_must_be_one(path):
    model = json.loads((RELEASED / "mean.json").read_bytes())
    path.write_text(json.dumps(model | {"decimal": ";"}))
    with pytest.raises(InputError, match="decimal mark"):
        load(path)


@pytest.mark.parametrize("method", ["fractional", "mean"])
def test_stored_numbers_may_pass_the_limits_on_input(method, path):
    rows = [["1." + "3" * 990 + "e-400"], ["9e400"], [None], ["9e400"]]
    weights = ["1e-400", "3e-400", "1e-400/7", "2e-400"]
    tree = fit(rows, [*"abab"], weights, missing=method, min_leaf_weight=0)
    save(tree, path)
    assert len(tree.nodes) > 1
    assert load(path) == tree


def test_any_text_survives(path):
    tree = fit({'"\n': ["\ud800", "梨\u2028"], "": ["\0", "\\"]})
    save(tree, path)
    assert load(path) == tree


def test_a_model_that_a_shell_saved_as_utf_16_opens(path):
    path.write_text((RELEASED / "mean.json").read_text(), encoding="utf-16")
    assert load(path) == load(RELEASED / "mean.json")


def test_json_numbers_are_read_exactly(path):
    path.write_text((RELEASED / "fractional.json").read_text().replace('"0.4"', "0.4"))
    assert load(path).nodes[1].weights == (Fraction(2, 5), 4)


def test_a_chain_of_1500_levels(path):
    rows, labels = [[i] for i in range(1501)], ["ab"[i % 2] for i in range(1501)]
    tree = fit(rows, labels)
    depths = {0: 0}
    for i, node in enumerate(tree.nodes):
        depths.update(dict.fromkeys(node.children, depths[i] + 1))
    assert max(depths.values()) == 1500
    save(tree, path)
    assert load(path) == tree == pickle.loads(pickle.dumps(tree))
    assert [answer.label for answer in predict(load(path), rows[-2:])] == ["b", "a"]
    assert probabilities(tree, [None]) == [Fraction(751, 1501), Fraction(750, 1501)]


LEAF = '{"weights": [7, 0]}'
DAMAGE = [
    ('"format": 1', '"format": 3, "forest": []', "newer format 3; upgrade"),
    ('"format": 1', '"format": 2, "code_page": 1251', "the code page must be"),
    ('"format": 1', '"format": 0', "format is unknown"),
    ('"format": 1', '"format": true', "format is unknown"),
    ('"format": 1', '"format": 1, "format": 1', "repeats a key"),
    ('"label": "fruit",', "", "lacks 'label'"),
    ("\n}", "", "not valid JSON"),
    ('"fruit"', "[" * 200_000, "JSON"),
    ('["apple", "pear"]', '["apple", "apple"]', "must all differ"),
    ('"name": "colour"', '"name": "weight"', "must all differ"),
    ('"gini"', '"twoing"', "criterion"),
    ('"continuous"', '"continuous", "fill": "heavy"', "not a finite number"),
    ('"discrete"', '"discrete", "fill": "blue"', "a fill must be"),
    ("[1, 2]", "[0, 2]", "one parent"),
    ("[1, 2]", "[1, 1]", "one parent"),
    ("[1, 2]", "[1, 3]", "node 0: a child must be from 0 to 2"),
    ("[1, 2]", "[true, 2]", "a child must be"),
    ("[1, 2]", "[1]", "'children' must be a list of 2"),
    (LEAF, f"{LEAF}, {LEAF}", "one parent"),
    (
        LEAF,
        f'{LEAF}, {LEAF[:-1]}, "attribute": "weight", "threshold": 1, "children": [3, 4]}}, {LEAF}',
        "node 3: its children must come after it",
    ),
    ("[7, 0]", "[0, 0]", "node 2: weights must be"),
    ("[7, 0]", "[8, -1]", "weights must be"),
    ("[7, 0]", "[7]", "a list of 2"),
    ("[7, 0]", "[70, 0]", "do not add up"),
    ("155", "NaN", "is not a finite number"),
    ("155", "1e999999999", "past the limit"),
    ("155", '"1/0"', "not a finite number"),
    ('"threshold": 155', '"values": [["a"], ["b"]]', "needs 'threshold' alone"),
    ('"attribute": "weight"', '"attribute": "mass"', "not declared"),
    ('"missing_to": 1', '"missing_to": 2', "'missing_to' must be"),
    ('"surrogates"', '"surogates"', "no use for 'surogates'"),
    ('"to": [0, 1]', '"to": [0, 2]', "each of 'to'"),
    ('[["green"], ["red"]]', '[["green"], ["blue"]]', "among its attribute's"),
]


@pytest.mark.parametrize(("old", "new", "message"), DAMAGE, ids=[d[2] for d in DAMAGE])
def test_damage_is_named(old, new, message, path):
    text = (RELEASED / "surrogate.json").read_text()
    path.write_text(text.replace(old, new))
    with pytest.raises(InputError, match=message):
        load(path)


@pytest.mark.parametrize(
    ("old", "new"), [("[7, 0]", '[7, "-1"]'), ('"threshold": 155, ', ""), ('"to"', '"go"')]
)
def test_the_schema_rejects_damage(old, new):
    text = model_text(load(RELEASED / "surrogate.json"))
    assert SCHEMA.is_valid(json.loads(text))
    assert not SCHEMA.is_valid(json.loads(text.replace(old, new)))


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(path, monkeypatch, failure):
    def fail(descriptor):
        raise failure

    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        write_whole(path, "new")
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_writing_keeps_a_link_and_a_mode(path):
    path.touch(mode=0o600)
    (link := path.with_name("link")).symlink_to(path)
    write_whole(link, "new")
    assert (link.is_symlink(), path.read_text()) == (True, "new")
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_tree_reads_its_queries_with_the_gap_markers_of_its_table(path):
    save(fit([[1], [2], [3], [-999]], ["a", "b", "b", "b"], gaps=["-999"], max_depth=1), path)
    # As a gap the query gets the root's shares; as a number it would get the low leaf's 3/4.
    assert predict(load(path), [[-999]])[0].probabilities == pytest.approx([1 / 4, 3 / 4])
