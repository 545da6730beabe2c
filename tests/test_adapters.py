"""Adapters that misbehave, and Python classes that need none."""

import ctypes
import json
import locale
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judging import PROFILES, AdapterError, case_checks, judge, process, read_reply, reference
from tree_conformance.cli import main

ADAPTER = """
import json, os, subprocess, sys, time
print(os.getpid(), file=open("pids", "a"))
print("last words", file=sys.stderr, flush=True)
for line in sys.stdin:
    m = json.loads(line)
    reply = {{"protocol": 1, "supports": ["missing"]}}
    if m["op"] == "fit":
        zeros = [0] * len(m["classes"])
        reply = {{"labels": m["labels"][:1] * len(m["queries"])}}
        {}
    print(json.dumps(reply), flush=True)
"""
SLEEP = "[sys.executable, '-c', 'import time; time.sleep(60)']"
SPAWN = f"print(subprocess.Popen({SLEEP}).pid, file=open('pids', 'a'), flush=True)"
WINDOWS = sys.platform == "win32"
CYCLE = "{'weights': zeros, 'attribute': 'x', 'threshold': 1, 'children': [0, 0]}"
MISBEHAVIOUR = {
    "exits": ("sys.exit(3)", 1, "the learner crashed: its process exited with status 3"),
    "segfaults": (
        "import faulthandler; faulthandler._read_null()" if WINDOWS else "os.kill(os.getpid(), 11)",
        1,
        "the learner crashed: its process was killed "
        + ("(access violation 0xC0000005)" if WINDOWS else "(Segmentation fault)"),
    ),
    "leaves a child": (f"{SPAWN}; os._exit(0)", 1, "the learner crashed: its process exited"),
    "hangs": (f"{SPAWN}; time.sleep(60)", 1, "needs a higher --timeout: no reply came within 1 s"),
    "prints noise": ("print('fitting...')", 1, "'fitting...' where a JSON object was due"),
    "floods": ("while True: sys.stdout.write('x' * 4096)", 1, "passed the limit"),
    "floods lines": ("while True: print('{}')", 2, "without being asked"),
    "replies twice": ("print(json.dumps(reply))", 2, "without being asked"),
    "wrong shape": ("reply['labels'] += ['a']", 1, "labels must"),
    "NaN": ("reply['probabilities'] = [[float('nan')] * 2]", 1, "NaN, where a finite number"),
    "cyclic tree": (f"reply['nodes'] = [{CYCLE}]", 1, "not a tree"),
}
LEARNER = """
import reference_tree as rt

class Tree:
    def __init__(self, criterion="gini", max_depth=None):
        self.options = {"criterion": criterion, "max_depth": max_depth}

    def fit(self, X, y, sample_weight=None):
        print("fitting")
        names = [f"x{j}" for j, cells in enumerate(zip(*X)) if str in map(type, cells)]
        self.tree = rt.fit(X, y, sample_weight, discrete=names, **self.options)
        self.classes_ = [int(name) for name in self.tree.classes]

    def predict_proba(self, X):
        return [answer.probabilities for answer in rt.predict(self.tree, X)]

class Picky(Tree):
    supports = "gini max_depth"

    def __init__(self, max_depth):
        super().__init__(max_depth=max_depth)

class Complete(Tree):
    def fit(self, X, y):
        assert all(x == x for row in X for x in row)
        super().fit(X, y)

class Stump(Tree):
    def __init__(self):
        super().__init__(max_depth=1)
"""
sees_processes = pytest.mark.skipif(
    not (WINDOWS or Path("/proc/self").exists()), reason="reads /proc"
)
posix = pytest.mark.skipif(WINDOWS, reason="sends POSIX signals")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def adapter(code):
    return ["--", sys.executable, "-c", ADAPTER.format(code)]


def running():
    def alive(pid):
        if WINDOWS:
            kernel, may_wait, timed_out = ctypes.windll.kernel32, 0x100000, 0x102
            handle = kernel.OpenProcess(may_wait, False, int(pid))
            return kernel.WaitForSingleObject(handle, 0) == timed_out
        try:
            return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
        except OSError:
            return False

    return [pid for pid in Path("pids").read_text().split() if alive(pid)]


def left_running():
    """A killed process takes a moment to go. One that was not killed sleeps for a minute."""
    for _ in range(100):
        if running():
            time.sleep(0.05)
    return running()


@sees_processes
@pytest.mark.parametrize("name", MISBEHAVIOUR)
def test_a_broken_adapter_is_blamed_and_stopped(name, capsys, monkeypatch):
    code, status, says = MISBEHAVIOUR[name]
    monkeypatch.setattr(process, "MAX_REPLY", 2**20)
    monkeypatch.setattr(
        "tree_conformance.diagnose.grouping.shrink", lambda session, trial, *_: trial
    )
    timeout = "1" if name == "hangs" else "30"
    assert (
        main(["run", "--only", "boundary-goes-left", "--timeout", timeout, *adapter(code)])
        == status
    )
    out = capsys.readouterr().out
    assert says in out and "last words" in out
    assert ("the adapter broke the protocol" in out) != ("the learner" in says or name == "hangs")
    assert left_running() == []


def test_an_adapter_that_is_missing_or_never_answers_cannot_run(capsys):
    assert main(["run", "--", "./absent"]) == 2
    assert main(["run", "--", sys.executable, "-c", "import absent"]) == 2
    assert main(["run", *adapter("sys.exit(1)")]) == 2
    out, err = capsys.readouterr()
    assert "cannot start" in err and "No module named 'absent'" in err
    assert "no request was answered" in out


def test_a_crash_fails_its_table_and_the_run_goes_on():
    only = ["--only", "gap-rows-not-dropped", "--only", "one-known-value-plus-gaps"]
    only += ["--only", "one-class", "--json", "r.json"]
    assert main(["run", *only, *adapter("assert len(set(m['labels'])) == 1")]) == 1
    verdicts = {c["id"]: c["verdict"] for c in json.loads(Path("r.json").read_text())["checks"]}
    assert verdicts["case/one-class"] == "pass"
    assert verdicts["case/one-known-value-plus-gaps"] == "fail"


REFUSING = """
from tree_conformance.adapters.reference import handle
import json, sys
for line in sys.stdin:
    m = json.loads(line)
    reply = handle(m)
    {}
    print(json.dumps(reply), flush=True)
"""
REFUSE = "if m['op'] == 'fit' and {}: reply = {{'refused': 'no'}}"


@pytest.mark.parametrize(
    ("change", "status", "says"),
    [
        ("pass", 0, "PASSED"),
        (REFUSE.format(True), 2, "nothing could be checked"),
        (REFUSE.format("len(m['rows']) > 1"), 2, "were refused or undecided"),
        (REFUSE.format("any(None in r for r in m['rows'])"), 2, "it declares gaps in rows"),
        ("reply.pop('probabilities', 0)", 2, 'declares "probabilities", but its reply has none'),
        ("reply.pop('nodes', 0)", 2, 'declares "tree"'),
        ("reply.get('supports', []).append('wieghts')", 2, "the nearest is 'weights'"),
        ("reply['profile'] = {'epsilon': 1}", 2, "rounding explains no more"),
    ],
)
def test_green_is_not_to_be_had_by_saying_less(change, status, says, capsys):
    only = ["--only", "tiny-tables", "--only", "complete-tables", "--budget", "0.3"]
    assert main(["run", *only, "--", sys.executable, "-c", REFUSING.format(change)]) == status
    assert says in "".join(capsys.readouterr())


@posix
def test_a_run_under_nohup_outlives_its_terminal():
    hang_up = "os.kill(os.getppid(), 1)"
    command = ["nohup", sys.executable, "-m", "tree_conformance", "run", "--only", "one-class"]
    done = subprocess.run([*command, *adapter(hang_up)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@sees_processes
def test_a_learners_child_does_not_outlive_a_clean_exit():
    assert main(["run", "--only", "one-class", *adapter(SPAWN)]) == 0
    assert len(Path("pids").read_text().split()) > 1
    assert left_running() == []


def test_a_learner_may_print_anything(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    Path("mine.py").write_text(LEARNER.replace('"fitting"', ascii("训练 ✓ \ud800")))
    assert main(["run", "mine:Tree", "--only", "boundary-goes-left"]) == 0


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_log_is_read_in_utf_8_or_the_systems_code_page(encoding, monkeypatch, capsys):
    monkeypatch.setattr(locale, "getpreferredencoding", lambda _: "gbk")
    assert (
        main(
            [
                "run",
                "--",
                sys.executable,
                "-c",
                f"import os; os.write(2, {'训练失败'.encode(encoding)})",
            ]
        )
        == 2
    )
    assert "训练失败" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("target", "least"),
    [("mine:Tree", "3.10"), ("scikit-learn", "3.9"), ("scikit-learn --via onnx", "3.10")],
)
def test_too_old_an_interpreter_gets_one_line(target, least, monkeypatch, tmp_path, capsys):
    Path("sitecustomize.py").write_text("import sys; sys.version_info = (3, 8, 18)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert main(["run", *target.split(), "--python", sys.executable]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert f"needs Python {least} or later" in line


def test_too_old_a_release_gets_one_line(monkeypatch, tmp_path, capsys):
    Path("lightgbm.py").write_text("__version__ = '3.3.5'")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert main(["run", "lightgbm", "--python", sys.executable]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "needs lightgbm>=4.0, and found 3.3.5" in line


def test_a_command_that_is_shown_can_be_pasted_into_the_shell():
    words = [
        "#NV",
        "a b",
        "",
        "5%",
        "%PATH%",
        "$HOME",
        "it's",
        "a&b",
        "x<1",
        "^",
        "(a)",
        "a,b",
        "case/*",
    ]
    words += ['{"a": "b c"}', '"&echo no&"', 'a\\"b', "C:\\my files\\", "水果", "é"]
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    said = subprocess.check_output(process.command_line([*echo, *words]), shell=True)
    assert json.loads(said) == words


@posix
@sees_processes
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_process(stop):
    command = [
        sys.executable,
        "-m",
        "tree_conformance",
        "run",
        *adapter(f"{SPAWN}; time.sleep(60)"),
    ]
    # A test runner in the background may have been told to ignore Ctrl-C, which children inherit.
    listening = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, preexec_fn=listening, **pipes) as child:
        while child.poll() is None and not (Path("pids").exists() and len(running()) == 2):
            time.sleep(0.05)
        child.send_signal(stop)
        said = child.stdout.read()
    assert b"Traceback" not in said and b"INTERRUPTED. So far" in said
    assert (child.returncode, left_running()) == (130, [])


def test_a_python_class_needs_no_adapter_and_no_file_is_left(capsys):
    Path("mine.py").write_text(LEARNER)
    assert main(["run", "mine:Tree", "-v", "--only", "F2", "--only", "C5", "--budget", "0.1"]) == 0
    assert not re.search("needs.*(missing|weights|entropy)", capsys.readouterr().out)
    assert main(["run", "mine:Stump", "--only", "complete-tables"]) == 1
    for name in ("mine:Picky", "mine:Complete"):
        assert main(["run", name, "--only", "tiny-tables", "--budget", "0.3"]) == 0
    assert main(["run", "mine:Tree", "--json", "mine.py"]) == 2
    assert main(["run", "mine:Absent"]) == 2
    assert "cannot load mine:Absent" in capsys.readouterr().err
    assert os.listdir() == ["mine.py"]


STUDENT = """
from collections import Counter

def gini(labels):
    return 1 - sum((n / len(labels)) ** 2 for n in Counter(labels).values())

class Tree:
    def __init__(self, least):
        self.least = least

    def fit(self, X, y):
        self.root = self.grow(list(zip(X, y)))

    def grow(self, rows):
        labels, best, most = [y for _, y in rows], None, 1e-12
        for j in range(len(rows[0][0]) if len(rows) >= self.least else 0):
            values = sorted({x[j] for x, _ in rows})
            for cut in [(a + b) / 2 for a, b in zip(values, values[1:])]:
                sides = [[r for r in rows if (r[0][j] < cut) == low] for low in (True, False)]
                after = sum(len(s) * gini([y for _, y in s]) for s in sides if s) / len(rows)
                if gini(labels) - after > most:
                    best, most = (j, cut, sides), gini(labels) - after
        if not best:
            return Counter(labels).most_common(1)[0][0]
        return best[0], best[1], *map(self.grow, best[2])

    def predict(self, X):
        return [self.answer(self.root, x) for x in X]

    def answer(self, node, x):
        if not isinstance(node, tuple):
            return node
        return self.answer(node[2] if x[node[0]] < node[1] else node[3], x)

class Complete(Tree):
    supports = ""

class Crashing(Complete):
    def predict(self, X):
        return [self.root[0] * 0 for x in X]
"""


@pytest.mark.proof
def test_a_students_tree_is_told_what_differs_and_what_to_do(capsys):
    Path("mine.py").write_text(STUDENT)
    only = ["--only", "complete-tables", "--only", "overflow", "--json", "r.json"]
    assert main(["run", "mine:Complete(least=2)", *only]) == 1
    causes = json.loads(Path("r.json").read_text())["failures"]
    assert [(cause["clause"], cause["kind"]) for cause in causes][:2] == [
        ("C3", "dialect"),
        ("D12", "defect"),
    ]
    screen = "\n".join(capsys.readouterr().out.splitlines()[:12])
    assert "`<` for `<=`" in screen and '"equality": "high"' in screen
    assert subprocess.run([sys.executable, "-c", causes[0]["python"]]).returncode == 0
    assert main(["run", "mine:Tree(least=2)", "--only", "gaps", "--budget", "0.1"]) == 1
    assert "first give the class: supports" in capsys.readouterr().out
    assert main(["run", "mine:Crashing(least=2)", "--only", "tiny-tables"]) == 1
    assert "in predict" in capsys.readouterr().out
    assert main(["run", "mine:Tree"]) == 2
    assert "mine:Tree(name=value)" in capsys.readouterr().err


def test_the_pytest_helper_gives_a_test_per_check():
    tests = """
from tree_conformance import conformance_tests
only = ["fruits-split-at-155", "same-fit-same-bytes", "unseen-category"]
test_tree, test_stump = conformance_tests(Tree, only=only), conformance_tests(Stump, only=only)
"""
    Path("test_mine.py").write_text(LEARNER + tests)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert "1 failed, 4 passed, 1 skipped" in done.stdout
    assert "got [1/2, 1/2], but" in done.stdout


def places(value):
    """Every (container, key) inside some JSON."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


ODD = [None, True, -1, 0, 1, 2, 0.5, 1e308, 10**400, "inf", "1e9999", "1/0", "x", "p", [], [[]], {}]
SMALL = [case for case in case_checks() if len(case.request.rows) <= 12]


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(st.sampled_from(SMALL), st.randoms(use_true_random=True))
def test_a_damaged_reply_gets_a_judgement_or_a_protocol_error(case, rng):
    message = reference.answer(case.request.to_json(), case.profile.method)
    for _ in range(rng.randint(1, 3)):
        spots = list(places(message))
        container, key = rng.choice(spots)
        source, other = rng.choice(spots)
        container[key] = json.loads(json.dumps(rng.choice([source[other], rng.choice(ODD)])))
    try:
        reply = read_reply(message, case.request)
    except AdapterError as error:
        assert "\n" not in str(error)
    else:
        judgement = judge(case.request, reply, PROFILES[case.data["profile"]])
        assert all(finding.message and finding.clause for finding in judgement.findings)
