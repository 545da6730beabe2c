"""Input past a limit is refused by name, and without needing the memory that it asks for."""

import subprocess
import sys
import tracemalloc

import pytest

import reference_tree as rt
from judging import AdapterError, case_checks, reply
from reference_tree.fast import grow
from reference_tree.files import layout, loading, records, skimming, tables


def test_a_tree_past_the_node_limit_is_refused(monkeypatch):
    monkeypatch.setattr(grow, "MAX_NODES", 3)
    assert len(rt.fit([[1], [2]], ["a", "b"]).nodes) == 3
    with pytest.raises(rt.InputError, match="limit of 3 nodes, and column 'x0'"):
        rt.fit([[1], [2], [3]], ["a", "b", "a"])


def test_a_reply_past_the_node_limit_is_refused(monkeypatch):
    monkeypatch.setattr(reply, "MAX_NODES", 3)
    request = case_checks()[0].request
    message = {"labels": [request.classes[0]] * len(request.queries), "nodes": [{}] * 4}
    with pytest.raises(AdapterError, match="limit of 3"):
        reply.read_reply(message, request)


@pytest.mark.parametrize("node", ['{"weights": [1, 0]}', "{}"])
def test_a_model_past_the_node_limit_is_refused_unparsed(monkeypatch, tmp_path, node):
    monkeypatch.setattr(loading, "MAX_NODES", 3)
    (path := tmp_path / "model.json").write_text('{"nodes": [' + f"{node}, " * 5 + "not JSON")
    with pytest.raises(rt.InputError, match="past the limit of 3 nodes"):
        rt.load(path)


def test_a_large_json_file_that_is_no_model_is_refused_unparsed(tmp_path):
    (path := tmp_path / "model.json").write_text('{"rows": [[1.5, 2.5], not JSON')
    with pytest.raises(rt.InputError, match="is not a model file; if it is a table"):
        rt.load(path)


@pytest.mark.parametrize(
    ("rest", "message"),
    [("1,,b\n1,,c\n1,,d\n", "limit of 3 classes"), (f"1,,{'b' * 200_000}\n", "limit of 131,072")],
    ids=["classes", "cell"],
)
def test_a_limit_far_down_is_found_before_the_file_is_read(monkeypatch, tmp_path, rest, message):
    monkeypatch.setattr(layout, "_START_CELLS", 10)
    monkeypatch.setattr(tables, "MAX_CLASSES", 3)
    # Reading would stop at the stray quote.
    (path := tmp_path / "t.csv").write_text("x,,y\n" + "1,,a\n" * 300 + '"1"2,,a\n' + rest)
    with pytest.raises(rt.InputError, match=message) as refusal:
        rt.fit(path)
    assert "line 302" not in str(refusal.value)


def test_a_long_file_may_reach_the_limit_on_classes(monkeypatch, tmp_path):
    monkeypatch.setattr(layout, "_START_CELLS", 10)
    monkeypatch.setattr(tables, "MAX_CLASSES", 3)
    (path := tmp_path / "t.csv").write_text("x,y\n" + "1,a\n" * 9 + "1,b \n1,'b'\n1,NA\n1,c\n")
    assert rt.summarise(path).table.classes == ("a", "b", "c")


@pytest.fixture
def far_down(monkeypatch, tmp_path):
    """A file whose last rows only a skim can reach, since reading would stop at a stray quote."""
    monkeypatch.setattr(layout, "_START_CELLS", 10)

    def write(rest, stray=True):
        rows = "x0;z;y\n" + "1;1;a\n2;2;b\n" * 150 + '"1"2;1;a\n' * stray + rest
        (path := tmp_path / "t.csv").write_text(rows, encoding="utf-8")
        return path

    return write


@pytest.mark.parametrize(
    "number",
    [
        "1e401",
        "1E-0401",
        "1,5e+999",
        "1" * 402,
        "0." + "1" * 999,
        "１ｅ９９９",
        "1" + " 000" * 134,
        "1" * 80 + "e350",
    ],
    ids=range(8),
)
@pytest.mark.parametrize("use", ["fit", "predict"])
def test_a_number_past_a_limit_far_down_is_found_with_its_line(far_down, number, use):
    path = far_down(f'1;1;"a\nb"\n\n{number};1;a\n')
    with pytest.raises(rt.InputError, match=r"^line 306, column 'x0': .* the limit of"):
        rt.fit(path) if use == "fit" else rt.predict(rt.fit([[1], [2]], ["a", "b"]), path)


@pytest.mark.parametrize(
    ("rest", "how"),
    [
        ("1;1e400;a\n", {}),
        ("1;1e999;\n", {}),
        ("1;1e999;a\n", {"ignore": "z"}),
        ("1;1e999;a\n", {"discrete": "z"}),
        ("1;1e999;a\n", {"gaps": "1e999"}),
        ("1;1e999;a\n1;word;a\n", {"keep": "z"}),
        ("1;1e999;a\n" + "1;p;a\n1;q;a\n1;r;a\n" * 200, {}),
    ],
    ids=["within", "unlabelled", "ignored", "discrete", "gap", "kept", "names"],
)
@pytest.mark.filterwarnings("ignore")
def test_a_cell_that_is_not_read_as_a_number_passes_no_limit(far_down, monkeypatch, rest, how):
    monkeypatch.setattr(skimming, "_BATCH_CELLS", 30)
    assert rt.fit(far_down(rest, stray=False), **how).classes == ("a", "b")


@pytest.mark.parametrize(
    "text",
    [
        '"x" "y"\n' + '"r" 1 "a"\n' * 50 + '"r" 1e999 "a"\n',
        "x y \n" + "1 a \n" * 50 + "1e999 a \n",
        "x,y\n" + ",a\n" * 49 + "1,a\n1e999,a\n",
    ],
    ids=["row-names", "padded", "blank-at-first"],
)
def test_a_number_far_down_is_found_early_in_other_layouts(monkeypatch, tmp_path, text):
    monkeypatch.setattr(layout, "_START_CELLS", 10)
    (path := tmp_path / "t.txt").write_text(text)
    # Had the whole file been read, the message would start with the row's number.
    with pytest.raises(rt.InputError, match=r"^line 52, column 'x': .* the limit of"):
        rt.fit(path)


@pytest.mark.parametrize(
    "text",
    [
        "z,x,y\n" + "".join(f"'p, q',{n},a\n" for n in range(20)),
        "z,x,y\n" + "p,1,a\n" * 3 + "Source: us\nRevised in May\nAll rights reserved\n",
        "z,x,y\n" + ",1,a\n" * 9 + "12e456,1,a\n" + (",1,a\n" * 9 + "ab,1,a\ncd,1,a\n") * 2,
    ],
    ids=["single-quotes", "notes-below", "sparse-codes"],
)
@pytest.mark.filterwarnings("ignore")
def test_a_skim_refuses_no_file_that_can_be_read(monkeypatch, tmp_path, text):
    monkeypatch.setattr(layout, "_START_CELLS", 10)
    monkeypatch.setattr(skimming, "_BATCH_CELLS", 6)
    monkeypatch.setattr(tables, "MAX_CLASSES", 3)
    (path := tmp_path / "t.csv").write_text(text)
    assert rt.read_table(path).classes == ("a",)


def test_a_column_that_the_tree_never_uses_passes_no_limit(far_down):
    tree = rt.fit(far_down("", stray=False))
    assert len(rt.predict(tree, far_down("1;1e999;a\n", stray=False))) == 301


@pytest.mark.filterwarnings("ignore")
def test_empty_queries_far_down_are_counted_across_batches(far_down, monkeypatch):
    monkeypatch.setattr(skimming, "_BATCH_CELLS", 6)
    monkeypatch.setattr(skimming, "MAX_EMPTY_ROWS", 7)
    tree, run = rt.fit([[1], [2]], ["a", "b"]), ";;\n" * 7
    assert len(rt.predict(tree, far_down(f"{run}1;1;a\n{run}\n", stray=False))) == 315
    with pytest.raises(rt.InputError, match=r"past the limit of .* empty rows"):
        rt.predict(tree, far_down(f"{run};;\n"))


@pytest.mark.parametrize("entry", ['"weights": [1, "{}"]', '"threshold": "-0.{}"'])
def test_a_model_with_too_long_a_number_is_refused_unparsed(tmp_path, entry):
    (path := tmp_path / "model.json").write_text('{"format": 1, ' + entry.format("7" * 100_001))
    with pytest.raises(rt.InputError, match="past the limit of 100,000 digits"):
        rt.load(path)


def test_a_name_in_a_model_may_be_longer_than_a_number(tmp_path):
    rt.save(tree := rt.fit([[1], [2]], ["x" + "7" * 100_001, "b"]), tmp_path / "model.json")
    assert rt.load(tmp_path / "model.json") == tree


def test_spaces_that_line_up_columns_are_no_cells(monkeypatch, tmp_path):
    monkeypatch.setattr(records, "MAX_CELLS", 6)
    (path := tmp_path / "t.txt").write_text("   x    y\n   1    a\n  20    b\n")
    assert rt.read_table(path).rows == ((1,), (20,))


def test_a_run_of_empty_queries_has_a_limit(monkeypatch, tmp_path):
    monkeypatch.setattr(records, "MAX_EMPTY_ROWS", 3)
    (path := tmp_path / "t.csv").write_text("x0\n1\n\n\n\n\n")
    with pytest.raises(rt.InputError, match="line 6 is past the limit of 3 empty rows"):
        rt.predict(rt.fit([[1], [2]], ["a", "b"]), path)


@pytest.mark.parametrize("empty", ["\n", " \r\n", ",\n"])
def test_empty_lines_take_no_more_memory_than_their_text(tmp_path, empty):
    (path := tmp_path / "t.csv").write_text("x,y\n1,a\n" + empty * 100_000 + "2,b\n", newline="")
    tracemalloc.start()
    try:
        table, (_, peak) = rt.read_table(path, encoding="ascii"), tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    # A row of its own for each would take over 100 bytes.
    assert (len(table.rows), peak < 50 * 100_000) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.parametrize("command", ["fit", "show"])
def test_a_huge_file_is_refused_under_a_memory_cap(command, tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(4 * 2**30)
    capped = [
        "sh",
        "-c",
        'ulimit -v 200000; exec "$@"',
        "sh",
        sys.executable,
        "-m",
        "reference_tree",
    ]
    done = subprocess.run([*capped, command, tmp_path / "huge"], capture_output=True, text=True)
    assert (done.returncode, "256 MiB" in done.stderr) == (2, True)
