"""The real libraries. Nothing here is skipped: a missing library fails."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from tree_conformance.probing import probe
from tree_conformance.request import Request
from tree_conformance.targets import WEKA_JAR, Target

from benchmarks.libraries import PEERS, REPRODUCERS, clause_table
from judging import report_on
from reference_tree import Attribute, build_table, fit
from tree_conformance.cli import main
from tree_conformance.dialects.profile import read_profile
from tree_conformance.known import read_known_failures
from tree_conformance.reports.page import as_html

pytestmark = pytest.mark.peers

ROOT = Path(__file__).parent.parent
RUNNERS = {".py": [sys.executable], ".R": ["Rscript"], ".js": ["node"]}
RUNNERS[".java"] = ["java", "-cp", WEKA_JAR]


@pytest.mark.parametrize("name", PEERS)
def test_a_library_passes_with_its_known_failures(name):
    assert main(["run", name]) == 0


@pytest.mark.parametrize("name", PEERS)
def test_the_probe_recovers_the_declared_profile(name):
    with Target.named(name) as target:
        assert probe(target).profile == read_profile(target.hello().profile)


@pytest.mark.parametrize("name", PEERS)
def test_the_audit_holds_on_the_penguins(name, tmp_path):
    lines = (ROOT / "tests" / "data" / "penguins.csv").read_text().splitlines()
    path = tmp_path / "penguins.csv"
    path.write_text("\n".join(line for line in lines if name != "ml-cart" or "NA" not in line))
    ignored = ["--ignore", "island", "--ignore", "sex"] * (name in ("scikit-learn", "ml-cart"))
    assert main(["audit", str(path), name, "--label", "species", *ignored]) == 0


@pytest.mark.parametrize("script", sorted(REPRODUCERS.glob("*-*")), ids=lambda path: path.stem)
def test_a_reproducer_shows_a_known_failure(script):
    name = next(name for name in PEERS if script.name.startswith(name))
    entries = read_known_failures(Target.named(name).known_failures)
    assert script.stem in [f"{name}-{entry.id}" for entry in entries]
    done = subprocess.run([*RUNNERS[script.suffix], script], capture_output=True, text=True)
    assert (done.returncode, done.stdout[:8]) == (1, "expected")


def test_the_published_tables_are_what_the_libraries_show():
    page = (ROOT / "conformance" / "libraries.md").read_text("utf-8")
    clauses, known = clause_table()
    assert clauses in page and known in page
    counts = re.findall(r"(?m)\| (\d+) \|$", (ROOT / "README.md").read_text("utf-8"))
    assert counts == [str(len(re.findall(rf"\| {name} \|.*\| defect ", known))) for name in PEERS]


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
                        assert stand_ins == pytest.approx(flat(other.surrogates))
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
    assert re.search(r"(?s)<section><h2>FAIL F3.*<svg.*node 1.*</svg>.*</section>", dom)
