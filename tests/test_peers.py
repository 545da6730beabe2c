"""The real libraries. Nothing here is skipped: a missing library fails."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from benchmarks.libraries import (
    PEERS,
    REPRODUCERS,
    known_of,
    known_rows,
    published,
    reproducer,
    run_of,
    standings,
)
from judging import (
    PROFILES,
    WEKA_JAR,
    Request,
    Session,
    Target,
    as_html,
    fails,
    probe,
    probe_text,
    report_on,
    text,
    with_replays,
)
from reference_tree import Attribute, build_table, fit
from tree_conformance.cli import main

pytestmark = pytest.mark.peers

RUNNERS = {".py": [sys.executable], ".R": ["Rscript"], ".js": ["node"]}
RUNNERS[".java"] = ["java", "-cp", WEKA_JAR]
SCRIPTS = {reproducer(name, entry) for name in PEERS for entry in known_of(name).entries}
GENERATION_FINDS = {
    "opencv": {
        "asserts-when-node-lacks-class",
        "asserts-on-unseen-discrete-gap",
        "sorts-values-by-count",
        "stores-wrong-groups",
        "loses-split-on-midpoint-overflow",
    },
    "orange": {"splits-on-zero-gain"},
    "orange-binary": {"splits-on-zero-gain", "loses-rho"},
    "scikit-learn": {"loses-split-on-close-targets", "takes-tiny-impurity-for-none"},
    "rpart": {"drops-perfect-factor-surrogate", "skips-cuts-under-entropy"},
}


@pytest.mark.parametrize("name", PEERS)
def test_a_library_passes_with_its_known_failures_and_the_page_says_so(name):
    """It is one test, since parallel workers would each repeat a run that several tests share."""
    report = run_of(name)
    assert report.status == 0, text(report)
    assert report.profile == PROFILES[report.hello.name]
    found = {name for trial in report.generated for name in trial.judgement.known}
    assert found >= GENERATION_FINDS.get(report.hello.name, set())
    assert_the_page_says_what_the_run_shows(report)
    assert_a_clause_follows_only_if_it_was_checked_and_its_own_checks_pass(report)


def assert_the_page_says_what_the_run_shows(report):
    name, (header, *rows) = report.hello.name, published("clauses")
    assert header[1:] == PEERS
    assert {row[0].split()[0]: row[header.index(name)] for row in rows} == standings(report)
    assert [row for row in published("known") if row[0] == name] == list(known_rows(report))


def assert_a_clause_follows_only_if_it_was_checked_and_its_own_checks_pass(report):
    followed = {clause for clause, cell in standings(report).items() if cell == "follows"}
    own = (r for r in report.results if r.check.id.startswith(("case/", "invariant/")))
    failed = {r.check.clauses[0] for r in own if r.verdict in ("fail", "known failure")}
    assert followed and not followed & failed
    assert all(report.clauses[clause]["checked"] for clause in followed)
    if "missing" not in report.hello.supports:
        assert not followed & {"M1", "F1", "F2", "F3", "F4"}


@pytest.mark.parametrize(("name", "profile"), [("scikit-learn", "any"), ("rpart", "article")])
def test_a_bundled_list_does_not_go_stale_under_another_profile(name, profile):
    assert main(["run", name, "--profile", profile, "--only", "fruits-split-at-155"]) == (
        name == "rpart"  # It sends a value on the threshold high.
    )
    assert with_replays([], replace(known_of(name), of_other_profile=True)) == []


def test_a_bundled_list_does_not_hide_a_second_fault():
    with Target.named("rpart") as target:
        ask, known = target.ask, known_of("rpart")

        def reversing(request, timeout):
            reply = ask(request, timeout)
            shares = reply.probabilities and tuple(row[::-1] for row in reply.probabilities)
            return replace(reply, probabilities=shares)

        target.ask = reversing
        assert fails(Session(target), with_replays([], known, ["known/recording"]), known=known)


@pytest.mark.parametrize(
    ("name", "left"),
    [
        # Counted in rows, that limit is the same as 0. Releases before 1.10 take no categories.
        (
            "scikit-learn",
            {"min_leaf_weight": "unit", "discrete": "multiway", "absent_value": "missing"},
        ),
        ("weka-j48", {"zero_weight": "absent"}),  # Only a person may say that it is undefined.
        ("xgboost", {"zero_weight": "absent", "approximated": None}),
    ],
)
def test_the_probe_recovers_a_profile(name, left):
    with Target.named(name) as target:
        fitted = probe(Session(target, PROFILES["article"])).fitted
    assert fitted.differences(PROFILES[name]) == left


def test_the_probe_only_suggests_a_value_that_a_defect_contradicts():
    with Target.named("rpart") as target:
        report = probe(Session(target, PROFILES["article"]))
    assert report.fitted.gap_training != PROFILES["rpart"].gap_training
    near = 'Near miss, not written: .*"gap_training": "surrogate-by-rows"'
    assert re.search(near, probe_text(report))


def test_the_probe_leaves_opencvs_own_rules_to_its_maintainer(tmp_path, capsys):
    path = tmp_path / "profile.json"
    assert main(["probe", "opencv", "-o", str(path)]) == 0
    written = json.loads(path.read_text())
    assert (written["sums"], written["max_depth"]) == ("float32", 25)
    assert "any" not in written.values()
    said = capsys.readouterr().out
    assert 'add "zero_weight": "any"' in said
    assert 'Near miss, not written: "discrete": "two-groups"' in said


@pytest.mark.parametrize("name", PEERS)
def test_the_audit_holds_on_the_penguins(name, tmp_path):
    with Target.named(name) as target:
        supports = target.hello().supports
    lines = (Path(__file__).parent / "data" / "penguins.csv").read_text().splitlines()
    lines = [line for line in lines if "missing" in supports or "NA" not in line]
    lines = [line for line in lines if "two-classes-only" not in supports or "Gentoo" not in line]
    (path := tmp_path / "penguins.csv").write_text("\n".join(lines))
    ignored = ["--ignore", "island", "--ignore", "sex"] * ("discrete" not in supports)
    assert main(["audit", str(path), name, "--label", "species", *ignored]) == 0


@pytest.mark.parametrize("script", sorted(SCRIPTS), ids=lambda script: script.stem)
def test_a_known_failure_shows_in_its_reproducer(script):
    done = subprocess.run([*RUNNERS[script.suffix], script], capture_output=True, text=True)
    assert (done.returncode, done.stdout[:8]) == (1, "expected"), done.stderr


def test_a_reproducer_belongs_to_a_known_failure():
    assert {s for name in PEERS for s in REPRODUCERS.glob(f"{name}-*")} == SCRIPTS


@pytest.mark.parametrize(("cost", "status"), [(0.02, 0), (0.03, 1)])
def test_scikit_learn_prunes_by_the_cost_that_it_is_given(cost, status):
    profile = json.dumps({"base": "scikit-learn", "pruning": "impurity", "leaf_cost": cost})
    flags = ["--profile", profile, "--only", "stop-rules", "--budget", "0.2"]
    assert main(["run", "sklearn.tree:DecisionTreeClassifier(ccp_alpha=0.02)", *flags]) == status


def test_the_references_surrogates_are_rparts():
    """On distinct numbers. A node is compared if both trees made the same splits down to it."""
    compared, attributes = 0, tuple(Attribute(name) for name in "uvwxyz")
    with Target.named("rpart") as target:
        for rng in map(Random, range(100)):
            trends = [rng.random() for _ in range(80)]
            rows = tuple(tuple(noisy(trend, rng) for _ in attributes) for trend in trends)
            labels = tuple("ab"[trend > rng.random()] for trend in trends)
            request = Request(attributes, ("a", "b"), rows, labels)
            theirs = target.ask(replace(request, options={"max_depth": 3})).nodes
            ours = fit(
                build_table(attributes, rows, labels), missing="surrogate", max_depth=3
            ).nodes
            pairs = [(ours[0], theirs[0])]
            for own, other in pairs:
                if own.rule and other.question and own.weights == other.weights:
                    same = pytest.approx(flat([(other.question, ())]))
                    if flat([(own.rule.split, ())]) == same:
                        stand_ins = flat((s.split, s.to) for s in own.rule.surrogates)
                        shown = flat((s.split, s.to) for s in other.surrogates)
                        assert stand_ins == pytest.approx(shown)
                        compared += len(other.surrogates)
                        pairs += [
                            (ours[a], theirs[b]) for a, b in zip(own.children, other.children)
                        ]
    assert compared > 400


def noisy(trend, rng):
    return None if rng.random() < 0.15 else trend + rng.gauss(0, 0.3)


def flat(splits):
    return [x for split, to in splits for x in (split.attribute, float(split.threshold), *to)]


def test_the_page_opens_in_a_browser(tmp_path):
    page = tmp_path / "report.html"
    page.write_text(as_html(report_on("shares-evenly", only=["F3"], budget=0.2)), "utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
    flags += ["--disable-component-update", "--no-first-run", f"--user-data-dir={tmp_path}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    dom = subprocess.check_output([shutil.which("chromium"), *flags, page.as_uri()], text=True)
    assert re.search(r"(?s)<section[^>]*><h2>FAIL F3.*<svg.*node 1.*</svg>.*</section>", dom)
