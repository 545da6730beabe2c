"""The `fit` and `predict` commands, and the manual that describes them."""

import csv
import doctest
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reference_tree import arithmetic, load, tree
from reference_tree.cli import COMMANDS, main
from reference_tree.fast import grow
from reference_tree.files import gaps, model, records, source, tables
from reference_tree.files.queries import read_queries
from reference_tree.terminal.console import Progress

TESTS = Path(__file__).parent
MANUAL = (TESTS.parent / "reference_tree" / "README.md").read_text(encoding="utf-8")
COMMAND = [sys.executable, "-m", "reference_tree"]
FRUITS = "weight,fruit\n120,pear\n130,pear\n130,pear\n190,apple\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(TESTS / "data" / "penguins.csv", tmp_path)
    Path("fruits.csv").write_text(FRUITS)


@pytest.fixture
def run(capsys, monkeypatch):
    def command(line, given=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


def test_the_manuals_commands(run):
    session = "".join(re.findall(r"```console\n(.*?)```", MANUAL, re.DOTALL))
    examples = [part.split("\n", 1) for part in session.split("$ reference-tree ")[1:]]
    assert examples
    for line, shown in examples:
        status, out, err = run(line)
        assert status == 0
        assert doctest.OutputChecker().check_output(shown, err + out, doctest.ELLIPSIS), err + out


def test_the_manuals_python():
    examples = doctest.DocTestParser().get_doctest(MANUAL, {}, "README.md", None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted
    assert not result.failed


def test_the_manual_has_every_flag_and_limit(run):
    flags = set(re.findall(r"--[a-z-]+", run("fit --help")[1]))
    assert {flag for flag in flags if f"`{flag}" not in MANUAL} == {"--help", "--output"}
    assert f"{source.MAX_BYTES >> 20} MiB" in MANUAL
    sizes = (records.MAX_CELLS, tables.MAX_CLASSES, tree.MAX_NODES, csv.field_size_limit())
    for limit in (*sizes, records.MAX_EMPTY_ROWS, arithmetic.MAX_DIGITS, model.MAX_STORED_DIGITS):
        assert f" {limit:,}" in MANUAL


def test_the_manual_has_every_gap_marker():
    page = (TESTS.parent / "reference_tree" / "files" / "README.md").read_text("utf-8")
    assert [marker for marker in gaps.GAPS if f"`{marker}`" not in page] == []


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_help(run, name):
    status, out, _ = run(f"{name} --help")
    assert status == 0
    assert f"reference-tree {name}" in out


def test_every_penguin_is_answered(run):
    run("fit penguins.csv --label species -o p.json")
    status, out, _ = run("predict p.json penguins.csv")
    _, *answers = csv.reader(io.StringIO(out))
    assert (status, len(answers)) == (0, 344)
    assert all(sum(map(float, answer[1:])) == pytest.approx(1) for answer in answers)


def test_standard_input_and_output(run):
    status, text, _ = run("fit -", FRUITS)
    assert (status, json.loads(text)["nodes"][0]["threshold"]) == (0, 160)
    Path("m.json").write_text(text)
    _, out, _ = run("predict m.json -", "weight\n160\n?\n")
    assert out == "fruit,P(apple),P(pear)\npear,0.0,1.0\npear,0.25,0.75\n"


def test_options_reach_the_tree_and_deleted_rows_are_counted(run):
    flags = "--missing delete --criterion entropy --max-depth 2 --min-leaf-weight 2.5"
    _, _, err = run(f"fit penguins.csv --label species {flags} -o p.json")
    assert load("p.json").options == tree.Options("entropy", "delete", 2, 2.5)
    assert "left out 11 rows with a gap" in err


def test_predict_uses_the_gap_markers_that_fit_was_given(run):
    run("fit fruits.csv --gaps -999 -o m.json")
    assert run("predict m.json -", "weight\n-999\n")[1].endswith("pear,0.25,0.75\n")
    assert run("predict m.json - --gaps=", "weight\n-999\n")[1].endswith("pear,0.0,1.0\n")


def labels(out):
    return [line.split(",")[0] for line in out.splitlines()[1:]]


@pytest.mark.parametrize(
    ("trained", "queries", "flags", "label"),
    [
        ("", "weight\n1.500\n", "", None),
        ("", "id;weight\na;1,500\n", "", None),
        ("", "id,weight\na,1.500\n", "", "pear"),
        ("", "price;weight\n0,5;1.500\n", "", None),
        ("--decimal .", "weight\n1.500,5\n", "", "apple"),
        ("--decimal ,", "weight\n1.500\n", "", "apple"),
        ("--decimal .", "weight\n1.500\n", "", "pear"),
        ("--decimal ,", "id,weight\na,1.500\n", "", "pear"),
        ("--decimal ,", "price;weight\n0.5;1.500\n", "", "apple"),
        ("--decimal .", "price;weight\n0.5;1.500\n", "--decimal ,", "apple"),
    ],
)
def test_a_querys_mark_is_the_flags_then_the_files_then_the_models(
    run, trained, queries, flags, label
):
    run(f"fit fruits.csv {trained} -o m.json")
    status, out, err = run(f"predict m.json - {flags}", queries)
    assert (status, labels(out), "--decimal" in err) == (
        (0, [label], False) if label else (2, [], True)
    )


def test_a_file_without_a_header_serves_every_command(run):
    Path("bare.csv").write_text(FRUITS.split("\n", 1)[1])
    assert "--no-header" in run("fit bare.csv")[2]
    assert run("fit bare.csv --no-header -o m.json")[0] == 0
    assert "--no-header" in run("predict m.json bare.csv")[2]
    assert labels(run("predict m.json bare.csv --no-header")[1]) == ["pear"] * 3 + ["apple"]
    assert "x0" in run("explain bare.csv --no-header")[1]
    for command in ("show", "explain"):
        typed = run(f"{command} m.json --query x0=120")[1]
        assert typed
        assert run(f"{command} m.json --from bare.csv --row 1 --no-header")[1] == typed


@pytest.mark.parametrize(
    ("table", "advice", "rows"),
    [
        (
            "w,c,y\n1,NA,a\n-,red,a\n?,red,b\n",
            "--gaps=-",
            [(1, None), (None, "red"), (None, "red")],
        ),
        ("w g,c,y\n1,-,a\n-,+,a\n2,?,b\n", "--gaps 'w g=-'", [(1, "-"), (None, "+"), (2, None)]),
        ("w,c,y\n1,NA,a\nNA,EU,a\n2,AS,b\n", "--gaps c=", [(1, "NA"), (None, "EU"), (2, "AS")]),
        ("w,c,y\n1,-,a\n2,m,a\n3,f,b\n", "--gaps c=-", [(1, None), (2, "m"), (3, "f")]),
        ("c,y\n#WERT!,a\nm,b\n", "--gaps 'c=#WERT!'", [(None,), ("m",)]),
        ("c,y\n.,a\n!,b\n", "--gaps c=", [(".",), ("!",)]),
        ("Yes,No,y\n120,45,a\n30,99,b\n", "--keep No", [(120, 45), (30, 99)]),
        (",w,y\n0,5,a\n1,6,b\n", "--keep 'Unnamed: 0'", [(0, 5), (1, 6)]),
        (
            "d,p,y\n2,4,a\n5more,2,a\n3,more,b\n",
            "--discrete d --discrete p",
            [("2", "4"), ("5more", "2"), ("3", "more")],
        ),
    ],
)
def test_advice_works_and_spares_the_other_columns(run, table, advice, rows):
    # cmd takes double quotes.
    shown = advice.replace("'", '"') if sys.platform == "win32" else advice
    assert shown in run("fit -", table)[2]
    Path("t.csv").write_text(table)
    assert run(f"fit t.csv {advice} -o m.json")[0] == 0
    assert read_queries(load("m.json"), "t.csv").rows == rows


@pytest.mark.parametrize(
    ("flags", "row"),
    [
        ("--gaps a=0,9", (None, 0, None, None)),
        ("--gaps 0", (None, None, None, None)),
        ("--gaps=", (0, 0, "NA", "?")),
        ("--gaps=,?", (0, 0, "NA", None)),
        ("--gaps c=,0 --gaps b=0", (0, None, "NA", None)),
    ],
)
def test_gap_markers_are_added_or_cleared_and_the_model_remembers(run, flags, row):
    Path("t.csv").write_text("a,b,c,d,y\n0,0,NA,?,p\n1,1,x,x,q\n")
    run(f"fit t.csv {flags} -o m.json")
    assert read_queries(load("m.json"), "t.csv").rows[0] == row


@pytest.mark.parametrize(
    ("label", "cell"),
    [
        *[(same, same) for same in ("-1", "+1", "-1.5e3", "-", ">50K", "a-b", 'a,"b"', "a\nb")],
        *[(formula, f"'{formula}") for formula in ("=1+1", "+A1", "-1+A1", "@SUM(A1)")],
        ("a;=A1", "a;'=A1"),
    ],
)
def test_a_label_cannot_act_as_a_formula(run, label, cell):
    csv.writer(table := io.StringIO(), quoting=csv.QUOTE_ALL).writerows([["x", "=y"], [1, label]])
    run("fit - -o m.json", table.getvalue())
    header, answer = csv.reader(io.StringIO(run("predict m.json -", "x\n1\n")[1]))
    assert (header[0], answer) == ("'=y", [cell, "1.0"])


def test_a_label_cannot_steer_a_terminal(run, monkeypatch):
    _, _, err = run("fit - -o m.json", "x,y\n1,\x1b[2Ja\n")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    _, out, _ = run("predict m.json -", "x\n1\n")
    assert "\x1b" not in err + out
    assert r"\x1b[2Ja,1.0" in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "required"),
        ("fit absent.csv", "reference-tree: absent.csv: "),
        ("fit fruits.csv --missing guess", "invalid choice"),
        ("fit fruits.csv --max-depth -1", "max_depth"),
        ("fit fruits.csv --min-leaf-weight inf", "--min-leaf-weight"),
        ("fit fruits.csv --label fruits", "did you mean 'fruit'"),
        ("fit fruits.csv -o ./fruits.csv", "is the input"),
        ("fit fruits.csv -o absent/m.json", "no folder 'absent'"),
        ("fit fruits.csv -o .", "is a folder"),
        ("predict fruits.csv fruits.csv", "not a model file"),
        ("predict - -", "only one"),
    ],
)
def test_bad_input_gets_one_line(run, line, message):
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert Path("fruits.csv").read_text() == FRUITS


@pytest.mark.parametrize(
    ("failure", "status", "message"),
    [(KeyboardInterrupt, 130, "interrupted"), (MemoryError, 2, "out of memory")],
)
def test_a_stopped_fit_leaves_the_old_model(run, monkeypatch, failure, status, message):
    def stop(table, options, depth_first):
        raise failure

    Path("m.json").write_text("old")
    monkeypatch.setattr(grow, "steps", stop)
    found, _, err = run("fit fruits.csv -o m.json")
    assert (found, err.splitlines()[-1]) == (status, f"reference-tree: {message}")
    assert Path("m.json").read_text() == "old"


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_on_a_terminal_alone_and_is_wiped(run, monkeypatch, terminal):
    monkeypatch.setattr(Progress, "PATIENCE", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    _, _, err = run("fit fruits.csv")
    assert ("\rgrowing: node 0" in err, " \rgrew" in err) == (terminal, terminal)


def test_a_closed_pipe_is_quiet(run):
    run("fit fruits.csv -o m.json")
    reading, writing = os.pipe()
    os.close(reading)
    line = [*COMMAND, "predict", "m.json", "fruits.csv"]
    done = subprocess.run(line, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_chinese_in_an_ascii_locale():
    Path("t.csv").write_bytes("水果,重量\n梨,120\n苹果,190\n".encode("gbk"))
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    fit = subprocess.run(
        [*COMMAND, "fit", "t.csv", "--label", "水果"], env=plain, capture_output=True
    )
    assert "label '水果'" in fit.stderr.decode()
    out = subprocess.check_output([*COMMAND, "predict", "-", "t.csv"], input=fit.stdout, env=plain)
    assert out.decode() == "水果,P(梨),P(苹果)\n梨,1.0,0.0\n苹果,0.0,1.0\n"
