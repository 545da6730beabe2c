"""The committed vectors are what `export` writes, right learners pass them, and wrong ones fail."""

import json
import re
import shlex
from collections import Counter
from pathlib import Path

import pytest

import by_the_page
from benchmarks.vectors import PLANTED, caught_by, splits_on_no_gain
from by_the_page import PageLearner
from judging import CLAUSES, all_checks, fails, session_with
from learners import PROFILES
from learners.beyond import RIGHT
from learners.learner import Learner
from test_cases import CASES, SPEC, validator
from tree_conformance.cli import main
from vector_runner import FILES, FOLDER, as_request, vectors, verdict, verdicts

README = (FOLDER / "README.md").read_text("utf-8")
LEARNERS = PROFILES | RIGHT


def failed(learner):
    return [name for name, found in verdicts(learner) if found != "pass"]


def test_the_vectors_are_what_export_writes(tmp_path, monkeypatch):
    (command,) = re.findall(r"(?m)^\$ tree-conformance (.*)", README)
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(command)) == 0
    written = {path.name: path.read_bytes() for path in Path(command.split()[-1]).iterdir()}
    # A checkout on Windows may have turned the line ends, which reading as text turns back.
    kept = {name: (FOLDER / name).read_text("ascii").encode() for name in FILES}
    assert set(written) == set(kept)
    stale = [name for name in FILES if written[name] != kept[name]]
    assert not stale, f"run: tree-conformance {command}"
    assert sum(map(len, kept.values())) < 10**6


def test_the_readme_counts_them():
    assert [f"| `{name}` | {len(vectors(name))} |" in README for name in FILES] == [True] * 3
    plain = sum(v["profile"] == "article" and "labels" in v for v in vectors())
    assert f"runs {plain}." in README


def test_every_clause_has_a_vector():
    assert {clause for vector in vectors() for clause in vector["clauses"]} == set(CLAUSES)


def test_the_fixed_cases_gain_only_needs_and_a_tree():
    for vector in vectors("cases.jsonl"):
        assert {k: vector[k] for k in vector.keys() - {"needs", "tree"}} == CASES[vector["id"]]
        assert "tree" not in vector or len(vector["answers"]) == 1
    assert len(vectors("cases.jsonl")) == len(CASES)


def test_the_first_two_files_need_only_classes_and_a_named_profile():
    for vector in vectors("cases.jsonl", "generated.jsonl"):
        assert vector["profile"] in list(PROFILES) and "classes" in vector
        assert all(set(answer) == {"probabilities", "labels"} for answer in vector["answers"])


def test_the_last_of_each_series_follows_the_schema():
    generated = vectors("generated.jsonl", "more.jsonl")
    assert all(vector["source"] == "generated" and "tree" in vector for vector in generated)
    for vector in {vector["id"].rpartition("-")[0]: vector for vector in generated}.values():
        validator("case.schema.json").validate(vector)
        validator("protocol.schema.json#/$defs/request").validate(as_request(vector))


def test_needs_names_what_a_table_uses():
    for vector in vectors():
        used = {
            "missing": any(None in row for row in vector["rows"] + vector["queries"]),
            "discrete": any(a["kind"] == "discrete" for a in vector["attributes"]),
            "weights": "weights" in vector,
        }
        options = [v if name == "criterion" else name for name, v in vector["options"].items()]
        assert vector["needs"] == sorted([*filter(used.get, used), *options])


@pytest.mark.parametrize("ties", ["last", "random"])
def test_each_vector_is_passed_by_an_independent_learner(ties):
    found = [one for learner in LEARNERS.values() for one in verdicts(learner(ties))]
    assert sorted(found) == sorted((vector["id"], "pass") for vector in vectors())


def test_each_rule_decides_in_most_of_its_vectors():
    """A learner that grows in full has to fail them, or they would not test the rule."""
    decided, counts = Counter(), Counter()
    for vector in vectors("more.jsonl"):
        if isinstance(vector["profile"], dict):
            learner = RIGHT["regressor"]() if "targets" in vector else Learner()
            series = json.dumps(vector["profile"])
            counts[series] += 1
            decided[series] += verdict(vector, learner.handle(as_request(vector))) != "pass"
    assert len(counts) == 9
    assert all(decided[series] >= 4 for series in counts), decided


@pytest.mark.proof
def test_nine_in_ten_faults_that_change_an_answer_are_caught_by_answers():
    found = [caught_by(learner) for learner, changes in PLANTED.values() if changes]
    assert found.count("answers") >= 0.9 * len(found)
    assert f"| {len(found)} | {found.count('answers')} " in (
        Path(__file__).with_name("README.md").read_text("utf-8")
    )


@pytest.mark.parametrize("profile", PROFILES)
def test_the_algorithms_page_passes_the_vectors(profile):
    assert failed(PageLearner(profile)) == []


@pytest.mark.proof
@pytest.mark.parametrize("profile", PROFILES)
def test_the_algorithms_page_passes_the_judge(profile):
    assert not fails(session_with(lambda: PageLearner(profile)), all_checks())


def test_the_page_has_the_tolerances_that_were_tried():
    page = (SPEC / "algorithm.md").read_text("utf-8")
    assert f"NO_GAIN = {by_the_page.NO_GAIN}\nSLACK = {by_the_page.SLACK}\n" in page
    assert splits_on_no_gain(no_gain=0)


def test_a_mean_that_adds_before_it_divides_fails(monkeypatch):
    def mean(values, weights):
        return sum(x * w for x, w in zip(values, weights)) / sum(weights)

    monkeypatch.setattr(by_the_page, "mean", mean)
    assert "generated-mean-overflow" in " ".join(failed(PageLearner("article-mean")))
