"""A free decision excuses a habit in that decision, and no fault in any other."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from judging import (
    ANY,
    AXES,
    AXIS_NAMES,
    Sampling,
    all_checks,
    fails,
    read_profile,
    run,
    session_for,
    session_with,
)
from learners.habits import HABITS
from tree_conformance.cli import main

pytestmark = pytest.mark.proof

FEW = Sampling(budget=0.1, shrink=False)
SMALL = all_checks(only=["tiny-tables", "gaps", "discrete", "weights", "complete-tables", "case/*"])
STOPS = ("stopping", "collapse", "min_split_weight", "min_gain", "max_leaves", "pruning")
DECIDES = {
    "cuts-at-lower-value": {"threshold", "candidates"},
    "sends-equality-high": {"equality"},
    "uses-error-rate-for-gini": {"criterion", "candidates"},
    "forgets-rho": {"gap_score", "criterion", "candidates", "prepare"},
    "drops-gap-rows-at-split": {"gap_training", "prepare"},
    "pools-leaf-counts": {"gap_query", "prepare", "leaf"},
    "sends-unseen-value-first": {"absent_value", "gap_query", "leaf"},
    "smooths-leaves": {"leaf"},
    "splits-one-value-from-rest": {"discrete"},
    "never-splits-two-rows": {"candidates", "min_leaf_weight", "max_depth", *STOPS},
    "grows-one-level-too-deep": {"max_depth"},
    "splits-on-zero-gain": {"zero_gain", "criterion", "candidates"},
    "ignores-weights": set(),
    "reverses-probabilities": set(),
}
"""Faults, each with the axes whose freedom may rightly cover it."""
FILTERS = {"mean_gain_filter", "cut_penalty", "side_limit"}
FREEABLE = [name for name in AXIS_NAMES if ANY in AXES[name].values]


@pytest.mark.parametrize("visibility", ["tree", "probabilities"])
@pytest.mark.parametrize("name", HABITS)
def test_a_habit_fails_the_article_and_passes_once_its_decision_is_free(name, visibility):
    learner, free = HABITS[name]

    def judged_by(profile):
        return session_with(lambda: learner("random", visibility), by=profile)

    assert fails(judged_by("article"), SMALL, FEW)
    report = run(judged_by(dict.fromkeys(free, ANY)), all_checks(), FEW)
    assert ([cause.trial.finding for cause in report.causes], report.status) == ([], 0)


@pytest.mark.parametrize("axis", FREEABLE)
def test_a_free_axis_hides_no_fault_in_another_decision(axis):
    for name, axes in DECIDES.items():
        covered = axis in axes or (axis in FILTERS and axes & {"criterion", "stopping"})
        assert covered or fails(session_for(name, by={axis: ANY}), SMALL), name


def test_every_axis_may_be_free_but_a_tolerance_or_a_number_of_pruning():
    numbers = {"epsilon", "least_gap", "leaf_cost", "confidence"}
    assert set(AXIS_NAMES) - set(FREEABLE) == numbers | {"approximated"}  # That frees by itself.


@pytest.mark.parametrize(
    ("name", "law"),
    [
        ("forgets-share-at-second-gap", "sum to"),
        ("fills-gap-from-previous-query", "wherever it stands"),
        ("writes-high-child-first", "rows that reach it weigh"),
        ("never-splits", "parts perfectly"),
        ("cuts-only-where-sorted-labels-change", "row order"),
    ],
)
def test_the_laws_stay_when_all_is_free(name, law):
    checks = all_checks(only=["invariant/*", "complete-tables"])
    report = run(session_for(name, by=ANY), checks, Sampling(shrink=False))
    assert any(law in f.message for t in report.trials for f in t.judgement.findings)


def test_a_run_under_any_counts_as_judged_and_says_what_was_not():
    report = run(session_for(by=ANY), all_checks(), FEW)
    assert report.status == 0
    assert report.clauses["C7"]["free"] and not report.clauses["C7"]["checked"]


def test_a_librarys_name_is_a_profile_and_a_base():
    own = read_profile({"base": "scikit-learn", "leaf": ANY})
    assert own.differences(read_profile("scikit-learn")) == {"leaf": ANY}


ADAPTER = """
import json, sys
sys.path.insert(0, {tests!r})
from learners.habits import HABITS
from learners.profiles import MeanLearner

class Middle(MeanLearner):
    def centre(self, known, column):
        values = [row.values[column] for row in known]
        return self.middle(min(values), max(values))

learner = HABITS[{name!r}].learner() if {name!r} in HABITS else Middle()
learner.hello = lambda message: {{"protocol": 1, "supports": ["missing", "probabilities"]}}
for line in sys.stdin:
    print(json.dumps(learner.handle(json.loads(line))), flush=True)
"""
PAGE = (Path(__file__).parent.parent / "spec" / "dialects.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "profile"),
    [
        ("own-score", {"criterion": "roots"}),
        ("own-fill", {"prepare": "midrange"}),
        ("own-gap-query", {"gap_query": "squares"}),
    ],
)
def test_the_pages_own_rules_are_checked_exactly(name, profile, tmp_path, capsys):
    (rules := tmp_path / "rules.py").write_text(re.search(r"(?s)```python\n(.*?)```", PAGE)[1])
    (tmp_path / "a.py").write_text(ADAPTER.format(tests=str(Path(__file__).parent), name=name))
    right = [sys.executable, str(Path(__file__).parent / "learners" / "serve.py")]

    def status(*command):
        line = ["run", "--only", "gaps", "--budget", "0.2", "--rules", str(rules)]
        line += ["--profile", json.dumps(profile), "--", *command]
        return subprocess.run([sys.executable, "-m", "tree_conformance", *line]).returncode

    assert (status(sys.executable, str(tmp_path / "a.py")), status(*right)) == (0, 1)


def test_a_broken_rules_file_gets_one_line(tmp_path, capsys):
    (tmp_path / "rules.py").write_text("\nimport absent\n")
    assert main(["run", "--rules", str(tmp_path / "rules.py"), "reference"]) == 2
    assert "line 2: ModuleNotFoundError" in capsys.readouterr().err
