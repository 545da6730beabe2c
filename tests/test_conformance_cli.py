"""The `tree-conformance` command, its reports, known failures, and its manual."""

import doctest
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from judging import (
    BUNDLED,
    KEYS,
    NODE_TRAITS,
    Case,
    Sampling,
    as_html,
    as_junit,
    read_known_failures,
    report_on,
    session_for,
    text,
)
from judging import CAUSE_KINDS as KINDS
from judging import KINDS as FAULTS
from reference_tree.shared.wording import for_shell
from test_cases import validator
from tree_conformance.cli import main

ROOT = Path(__file__).parent.parent
PAGES = ("README.md", "conformance/README.md", "conformance/lookup.md")
README, GUIDE, LOOKUP = ((ROOT / page).read_text("utf-8") for page in PAGES)
COUNT = re.compile(r"(?<=[ (])[\d,]+(?= (tables|of|with known|that free))")
"""How many tables a run sends, and so how many fail, changes with every new generator."""
SERVE = ["--", sys.executable, str(ROOT / "tests" / "learners" / "serve.py")]
FEW = ["--only", "gaps", "--only", "F2", "--budget", "0.2"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    shutil.copy(ROOT / "tests" / "data" / "penguins.csv", ".")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page)


def run_console(page):
    examples = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$).*\n)*)", "".join(blocks(page, "console")))
    assert examples
    for_cmd = iter(re.findall(r"(?s)```\n\nIn cmd.*? type\s`(.*?)`", page))
    for line, shown in examples:
        if sys.platform == "win32":
            line = next(for_cmd) if "'" in line else line
            shown = re.sub(r"(?<=--profile )'(.*)'", lambda m: for_shell(m[1]), shown)
        done = subprocess.run(f"{line} 2>&1", shell=True, capture_output=True, encoding="utf-8")
        got = re.sub(r"(?m)^table [\d,]+: .*\n", "", done.stdout)
        assert done.returncode == ("FAILED" in got), got
        shown = COUNT.sub("...", shown)
        assert doctest.OutputChecker().check_output(shown, got, doctest.ELLIPSIS), got


def save_files(page):
    """Each block of Python starts with its file's name."""
    for code in blocks(page, "python"):
        Path(code.split()[1]).write_text(code)


def pytest_passes():
    Path("conftest.py").write_text(
        "from hypothesis import settings\n"
        "settings.register_profile('quick', max_examples=15, derandomize=True)\n"
        "settings.load_profile('quick')\n"
    )
    return subprocess.run([sys.executable, "-m", "pytest", "-q"]).returncode == 0


@pytest.mark.proof
def test_the_readme():
    # The default way to copy calls a function that Wine 8 lacks.
    unused = shutil.ignore_patterns("test_*", "__*__")
    shutil.copytree(ROOT / "tests", "tests", ignore=unused, copy_function=shutil.copy)
    run_console(README)
    session = doctest.DocTestParser().get_doctest(README, {}, "README.md", None, 0)
    assert doctest.DocTestRunner().run(session) == (0, 2)
    # The find on its first screen is the one that the page on copies runs.
    assert blocks(README, "text")[0] in (ROOT / "conformance" / "copies.md").read_text("utf-8")
    script = (ROOT / ".ci" / "run").read_text("utf-8")
    assert all(f"{step}\n" in script for step in blocks(README, "sh")[0].strip().split(" && "))


@pytest.mark.proof
def test_the_guide():
    save_files(GUIDE)
    run_console(GUIDE)
    save_files(GUIDE)
    assert pytest_passes()


@pytest.mark.proof
def test_the_examples_to_look_up():
    save_files(LOOKUP)
    run_console(LOOKUP)
    assert pytest_passes()


def test_every_name_can_be_looked_up():
    names = [*FAULTS, *NODE_TRAITS, *BUNDLED, *KINDS, *KEYS]
    assert [name for name in names if f"`{name}`" not in LOOKUP] == []
    Path("known.json").write_text(blocks(LOOKUP, "json")[0])
    assert read_known_failures("known.json").entries[0].when == ("pure", "inexact-weights")


PAGES_WITH_LINKS = [*ROOT.glob("*.md"), *ROOT.glob("[a-z]*/*.md"), *ROOT.glob("[a-z]*/*/*.md")]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES_WITH_LINKS), ids=lambda p: str(p.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)


def test_a_failure_can_be_pasted_and_rerun_and_is_in_every_report(capsys):
    files = ["--json", "r.json", "--junit", "r.xml", "--html", "r.html"]
    assert main(["run", *FEW, "--seed", "3", *files, *SERVE, "forgets-rho"]) == 1
    out, report = capsys.readouterr().out, json.loads(Path("r.json").read_text())
    (failure,) = report["failures"]
    assert (failure["clause"], failure["as_if"]) == ("F2", "rho were left out")
    assert json.loads(re.search(r'\{"op".*', out)[0]) == failure["request"]
    validator("protocol.schema.json").validate(failure["request"])
    pasted = subprocess.run(failure["rerun"], shell=True, capture_output=True, encoding="utf-8")
    assert pasted.returncode == 1
    again = pasted.stdout
    assert failure["message"] in again and failure["as_if"] in again
    suite = ElementTree.parse("r.xml").find("testsuite")
    assert (
        int(suite.get("failures")) == len(suite.findall("*/failure")) == report["verdicts"]["fail"]
    )
    assert int(suite.get("tests")) == len(suite) == len(report["checks"])
    own = {case.get("name"): case[0].text for case in suite if case.find("failure") is not None}
    assert len(set(own.values())) == len(own) > 1
    assert all(f"/{name} " in says for name, says in own.items())
    page = Path("r.html").read_text("utf-8")
    assert page.index("FAILED") < page.index('<table class="rows">') < page.index("<svg")
    assert "The learner&#x27;s tree" in page and "A right tree" in page
    assert not re.search(r'\bsrc=|href="[^#]|<script', page)


def test_a_learners_text_stays_text():
    report, hostile = report_on("forgets-rho", only=["F2"], budget=0.1), "<script>\x1b[2J\0"
    report.hello = replace(report.hello, name=hostile)
    trial = report.causes[0].trial
    attributes = tuple(replace(a, name=hostile) for a in trial.request.attributes)
    report.causes[0].trial = replace(trial, request=replace(trial.request, attributes=attributes))
    assert "<script" not in as_html(report) and "\x1b" not in as_html(report) + text(report)
    assert "<script>" in ElementTree.fromstring(as_junit(report))[0].get("name")


@pytest.mark.proof
def test_a_written_list_hides_its_own_fault_and_no_other_and_cannot_go_stale(capsys):
    known = ["--known-failures", "known.json"]
    assert main(["run", *FEW, "--write-known-failures", "known.json", *SERVE, "forgets-rho"]) == 1
    assert main(["run", *FEW, "--seed", "9", *known, *SERVE, "forgets-rho"]) == 0
    assert main(["run", *FEW, *known, *SERVE, "counts-rows-for-rho"]) == 1
    assert main(["run", *FEW, "--write-known-failures", "known.json", *SERVE]) == 2
    capsys.readouterr()
    assert main(["run", "--only", "known/*", *known, *SERVE]) == 1
    assert "no longer occurs" in capsys.readouterr().out


@pytest.mark.parametrize(
    "line",
    [
        "run",
        "run cart",
        "run reference --only absent",
        "run reference --profile {",
        "run reference --known-failures penguins.csv",
        "run reference --json absent/r.json",
        "run rpart --python python3",
        "audit absent.csv reference",
        "audit penguins.csv reference --json penguins.csv",
    ],
)
def test_bad_input_gets_one_line(line, capsys):
    assert main(line.split()) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1


@pytest.mark.parametrize("visibility", ["tree", "labels"])
@pytest.mark.parametrize("profile", ["article", "article-surrogate", "article-mean"])
def test_a_right_learner_passes_the_audit_of_a_real_table(profile, visibility):
    how = ["--profile", profile, "--ties", "last", "--visibility", visibility]
    assert main(["audit", "penguins.csv", "--label", "species", *SERVE, *how]) == 0


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        ("1,1e308,a\n2,1e308,b", "add up to more than float64 holds"),
        ("1,1e-350,a\n2,1,b", "too small for float64"),
        ("1e350,1,a\n2,1,b", "too large for float64"),
        ("9007199254740992,1,a\n9007199254740993,1,b", "cannot tell apart"),
    ],
)
def test_the_audit_refuses_a_table_that_requests_cannot_carry(rows, says, capsys):
    Path("t.csv").write_text(f"x,w,y\n{rows}\n")
    assert main(["audit", "t.csv", "--weight", "w", "reference"]) == 2
    assert says in capsys.readouterr().err


def test_the_audit_finds_a_fault_on_a_real_table(capsys):
    assert main(["audit", "penguins.csv", "--label", "species", *SERVE, "forgets-rho"]) == 1
    assert "as if rho were left out" in capsys.readouterr().out


def test_exported_vectors_are_cases_that_any_right_learner_passes():
    assert main(["export", "out", "--count", "4"]) == 0
    vectors = list(map(json.loads, Path("out/generated.jsonl").read_text().splitlines()))
    assert len(vectors) == 20
    for vector in vectors:
        validator("case.schema.json").validate(vector)
        session = session_for(profile=vector["profile"], ties="last", visibility="probabilities")
        assert Case(vector).run(session, Sampling()).verdict == "pass"
    assert any(Case(v).run(session_for("shares-evenly"), Sampling()).failures for v in vectors)


def test_only_what_generates_tables_or_reads_files_loads_a_dependency():
    code = "import sys, reference_tree, tree_conformance.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"hypothesis", "chardet"} & set(loaded)
