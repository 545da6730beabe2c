"""The working: its figures, its text, the commands that print it, and its manual."""

import doctest
import re
import shlex
import shutil
from fractions import Fraction as F
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference_tree import Attribute, article, build_table, fit
from reference_tree.cli import main
from reference_tree.impurity import CRITERIA
from reference_tree.missing import METHODS
from reference_tree.working import (
    explain_article,
    explain_prediction,
    explain_split,
    outline,
    split,
)
from reference_tree.working.figures import figure, measurement
from reference_tree.working.text import width

ROOT = Path(__file__).parent.parent
MANUAL = ROOT / "reference_tree/working/README.md"
X, COLOUR = Attribute("x"), Attribute("colour", "discrete")


def numbers(values, labels, weights=None):
    return build_table([X], [[value] for value in values], list(labels), weights)


@st.composite
def tables(draw):
    number, colour = st.none() | st.integers(0, 60), st.sampled_from([None, "r", "g", "b"])
    row = st.tuples(number, colour, st.integers(0, 60), st.sampled_from("abc"), st.integers(1, 3))
    size = draw(st.sampled_from([3, 10, 25]))
    rows = [(1, "r", 1, "a", 1), *draw(st.lists(row, min_size=size, max_size=size))]
    cells, labels, weights = zip(*((r[:3], r[3], r[4]) for r in rows))
    return build_table([X, COLOUR, Attribute("y")], cells, labels, weights)


@pytest.mark.parametrize("missing", METHODS)
@settings(max_examples=10, derandomize=True, database=None, deadline=None)
@given(tables(), st.sampled_from(list(CRITERIA)), st.sampled_from([1, 4]), st.booleans())
def test_the_working_is_the_same_by_either_engine_and_is_that_of_the_fit(
    missing, table, criterion, limit, everything
):
    options = {"criterion": criterion, "missing": missing, "max_depth": 2, "min_leaf_weight": limit}
    for number, node in enumerate(fit(table, **options).nodes[:3]):
        working = explain_split(table, number, everything=everything, **options)
        with patch.object(split, "MOST_LITERAL_WORK", 0):
            quick = explain_split(table, number, everything=everything, **options)
        assert type(quick.at) is not type(working.at)
        assert str(quick) == str(working)
        assert (working.winner and working.winner.split) == (node.rule and node.rule.split)
        assert (working.stop is None) == bool(node.rule)
        for journey in working.journeys:
            assert set(journey.arrivals) <= set(node.children)


def test_the_article_is_wrong_only_about_155():
    comparisons = [c for replay in explain_article() for c in replay.comparisons]
    assert {c.what: c.exact for c in comparisons if c.verdict == "erratum"} == {
        "at 155: Gini of the low side": 0,
        "at 155: weighted Gini": 0,
        "at 155: gain": F(12, 25),
    }
    rounded = {c.printed: c.exact for c in comparisons if c.verdict == "rounded"}
    assert (rounded.pop("0.133"), rounded.pop("0.733")) == (F(2, 15), F(11, 15))
    assert set(rounded) == {"0.3", "0.27", "0.25", "0.24", "0.22"}
    assert all(abs(float(gain) - float(printed)) < 0.0021 for printed, gain in rounded.items())


def test_the_three_questions_follow_one_set_of_students_by_information_gain():
    q1, q2, q3 = (explain_article(section)[0] for section in ("Q1", "Q2", "Q3"))
    assert q1.table is q2.table is q3.table and len(q1.table.rows) == 100
    assert [q.workings[0].options.criterion for q in (q1, q2)] == ["entropy", "entropy"]
    assert q3.workings[0].tree == fit(q1.table, criterion="entropy")
    assert "answers often: 4/5 = 0.8, rarely: 1/5 = 0.2" in str(q3)


@pytest.mark.parametrize("replay", explain_article(), ids=lambda replay: replay.title)
def test_a_replay_names_its_section_and_term_and_prints_its_whole_table(replay):
    heading, printed, *_ = str(replay).split("\n\n")
    assert re.match(rf"== Section {replay.section}, [\u4e00-\u9fff]", heading)
    rows = []
    for span, count, *cells in map(str.split, printed.splitlines()[1:]):
        assert int(span.partition("-")[0]) == len(rows) + 1
        rows += [cells] * int(count)
    table = replay.table
    assert rows == [
        [*("?" if value is None else str(value) for value in row), table.classes[label]]
        for row, label in zip(table.rows, table.labels)
    ]


def test_a_candidates_line_holds_counts_impurities_and_gain():
    lines = [
        re.split(r"\s\s+", line.strip()) for line in str(explain_split(article.FRUITS)).splitlines()
    ]
    assert ["<= 165", "1", "4", "8/25 = 0.32", "4/25 = 0.16", "8/25 = 0.32"] in lines
    assert ["<= 155", "0", "4", "0", "0", "12/25 = 0.48", "<- best"] in lines


def test_ties_are_named_and_the_winner_is_shown():
    text = str(explain_split(numbers(range(30), range(30))))  # Every cut gains 1/30.
    assert "Best split: x <= 0.5, with rho x gain = 1/30" in text
    assert "Tied with it: x <= 1.5, " in text and "16 more" in text
    assert (text.count("<- best"), text.count("<- tied")) == (1, 4)


@pytest.mark.parametrize(
    ("table", "options", "reason"),
    [
        (numbers([1, 2], "aa"), {}, "one class"),
        (numbers([1, 2], "ab"), {"max_depth": 0}, "max_depth"),
        (numbers([1, None], "ab"), {}, "two different known values"),
        (numbers([None, None], "ab"), {}, "two different known values"),
        (numbers(range(20), "ab" * 10), {"min_leaf_weight": 11}, "known weight of 11"),
        (numbers([1, 1, 2, 2], "abab"), {}, "gain above zero"),
    ],
)
def test_a_leaf_says_why_it_is_one(table, options, reason):
    last = str(explain_split(table, **options)).splitlines()[-1]
    assert last.startswith("It is a leaf, and answers a") and reason in last


# The ten coloured fruits, and three that were not weighed.
UNWEIGHED = build_table(
    article.COLOURED_FRUITS.attributes,
    [*article.COLOURED_FRUITS.rows, [None, "green"], [None, "red"], [None, None]],
    ["pear"] * 4 + ["apple"] * 6 + ["pear", "apple", "apple"],
)


@pytest.mark.parametrize(
    ("missing", "expected"),
    [
        ("fractional", ["11 1 the shares 2/5 = 0.4 in node 1, 3/5 = 0.6 in node 2"]),
        ("surrogate", ["colour 9 kept, rank 1 = green to node 1, = red to node 2"]),
        (
            "surrogate",
            ["11 1 surrogate colour 1 in node 1", "13 1 the heaviest branch 1 in node 2"],
        ),
        ("delete", ["Deleted for having a gap [M2]: rows 11, 12, 13", "rows 10"]),
        ("mean", ["Filled weight with its mean, 165 [M6]: rows 11, 12, 13"]),
        (
            "median",
            ["Filled colour with its mode, green [M6]: row 13", "12 1 its fill 1 in node 2"],
        ),
    ],
)
def test_each_method_says_what_it_did(missing, expected):
    text = str(explain_split(UNWEIGHED, missing=missing))
    assert set(expected) <= {" ".join(line.split()) for line in text.splitlines()}


@pytest.mark.parametrize(
    ("missing", "query", "expected"),
    [
        ("fractional", {"weight": 155}, "it is 155"),
        ("fractional", {}, "apple  2/5 x 0 + 3/5 x 1 = 3/5 = 0.6"),
        ("surrogate", {"colour": "green"}, "by the surrogate colour = green"),
        ("surrogate", {"colour": "blue"}, "the heaviest branch"),
        ("mean", {}, "filled with 165"),
    ],
)
def test_a_prediction_says_how_each_turn_was_taken(missing, query, expected):
    assert expected in str(explain_prediction(fit(article.COLOURED_FRUITS, missing=missing), query))


def test_a_value_with_no_branch_and_tied_classes():
    text = str(explain_prediction(fit(build_table([COLOUR], ["r", "g"], "ab")), ["b"]))
    assert "b has no branch: share 1/2 = 0.5" in text
    assert text.endswith("Prediction: a (tied with b; the first class wins [D3])")


def test_extreme_numbers_are_written_as_decimals():
    huge = 10**100_000
    assert figure(F(huge + 1, 3 * huge)) == "~0.3333"
    assert figure(F(2, 3 * huge)) == "~6.667e-100001"
    assert figure(1 - F(1, huge)) == "~1"
    assert figure(F(10**400)) == "1e+400"
    assert measurement(F("1.00000000000000000005")) == "1.00000000000000000005"
    table = numbers(["-1e400", "3e400", None], "aba", ["1e400", "1e400", "1e-400"])
    assert "Best split: x <= 1e+400" in str(explain_split(table))
    assert "Prediction: a" in repr(explain_prediction(fit(table), {}))


def test_chinese_names_line_up():
    table = build_table(
        [Attribute("色泽", "discrete")], [["青绿"], ["黑"], ["x"]], ["是", "否", "否"]
    )
    header, *rows = str(explain_split(table)).split("\n\n")[1].splitlines()[2:]
    assert width("青绿x") == 5
    starts = [[width(line[: m.end()]) for m in re.finditer(r"  +", line)][:4] for line in rows]
    assert starts == [[2, 10, 14, 18]] * 3
    assert header.startswith("  branch  否  是  gini")


@pytest.mark.parametrize("missing", METHODS)
def test_control_characters_stay_inert(missing):
    evil = "\x1b[2J\r\x07\x9b\u202e\ud800"
    attributes = [Attribute(evil + n, "discrete") for n in "12"]
    rows = [[evil + "a"] * 2, [evil + "b"] * 2, [None, evil + "a"]]
    table = build_table(attributes, rows, [evil + k for k in "pqp"])
    tree = fit(table, missing=missing)
    for shown in (
        explain_split(table, missing=missing),
        explain_prediction(tree, [evil, None]),
        outline(tree),
    ):
        assert all(map(str.isprintable, str(shown).split("\n")))
        assert r"\x1b[2J\r" in str(shown)


def test_a_wide_split_is_cut_short_unless_all_is_asked_for():
    table = build_table([COLOUR], [*([n] for n in range(50)), [None]], [*range(50), 0])
    tree = fit(table)
    assert len(str(explain_split(table))) < 3000 and len(str(explain_prediction(tree, {}))) < 4000
    assert "38 more branches" in str(explain_split(table))
    assert "38 more paths, of total weight = 19/25" in str(explain_prediction(tree, {}))
    assert "more" not in str(explain_split(table, everything=True))
    assert "45 more classes" in str(outline(tree)).splitlines()[0]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder with the penguins, four fruits and their model."""

    def run(line):
        return main(shlex.split(line)), *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    Path("tests/data").mkdir(parents=True)
    shutil.copy(ROOT / "tests/data/penguins.csv", "tests/data")
    Path("t.csv").write_text("重量,a=b,水果\n120,x,梨\n130,y,梨\n190,y,苹果\n-,y,苹果\n", "utf-8")
    assert run("fit t.csv --gaps=- -o m.json")[0] == 0
    return run


def test_the_manuals_commands_print_what_it_says(command):
    blocks = re.findall(r"```console\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    examples = re.findall(r"^\$ reference-tree (.*)\n((?:(?!\$).*\n)*)", "".join(blocks), re.M)
    assert len(examples) == "".join(blocks).count("$ ") > 0
    for line, expected in examples:
        status, out, _ = command(line)
        assert status == 0
        assert doctest.OutputChecker().check_output(expected, out, doctest.ELLIPSIS), out
    kept = ROOT / "spec/pictures/penguins.svg"
    assert Path("penguins.svg").read_text("utf-8") == kept.read_text("utf-8")
    assert Path("penguins.dot").read_text("utf-8").startswith("digraph")
    assert "best: flipper_length_mm &lt;= 206.5" in Path("gain.svg").read_text("utf-8")


def test_the_manuals_python_runs():
    failed, attempted = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--query 重量=125 a=b=x=y", "Query: 重量 = 125, a=b = x=y"),
        ("--query 重量=- --query a=b=", "Query: 重量 = ?, a=b = ?"),
        ("--query", "Query: 重量 = ?, a=b = ?"),
        ("--from t.csv --row 4", "Query: 重量 = ?, a=b = y"),
    ],
)
def test_queries_are_read_as_predict_reads_them(command, flags, expected):
    assert command(f"explain m.json {flags}")[1].splitlines()[0] == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("explain", "give a table"),
        ("explain m.json", "needs --query"),
        ("explain t.csv --query", "not a model"),
        ("explain t.csv --gaps=- --node 5", "nodes are 0 to 4"),
        ("explain t.csv --gaps=- --plot a=b", "discrete"),
        ("explain t.csv --gaps=- --plot 重量 --node 2", "no two different values"),
        ("explain t.csv -o tree.svg", "--plot"),
        ("explain t.csv --article", "does not go with"),
        ("explain --article 9", "choose from 1.3"),
        ("explain m.json --query 重量g=1", "did you mean '重量'"),
        ("explain m.json --query 重量", "NAME=VALUE"),
        ("explain m.json --query 重量=1 重量=2", "twice"),
        ("explain m.json --query 重量=heavy", "heavy"),
        ("explain m.json --query --missing mean", "--missing does not go"),
        ("explain m.json --row 1", "--from DATA --row N"),
        ("show m.json --from t.csv --row 0", "no row 0"),
        ("show t.csv", "reference-tree fit"),
        ("show m.json --depth=-1", "depth"),
        ("show m.json -o tree.png", "--format"),
        ("show m.json -o m.json --format svg", "is the input"),
    ],
)
def test_bad_input_gets_one_clear_line(command, line, expected):
    status, out, err = command(line)
    assert (status, out) == (2, "")
    assert expected in err.splitlines()[-1]
