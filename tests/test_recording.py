"""What no rule judges is held to what it was, and nothing that is no change turns a run red."""

import json
import random
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import reference_tree as rt
from judging import (
    Session,
    drafted,
    known_failures_text,
    read_known_failures,
    report_of,
    session_for,
    session_with,
    text,
)
from learners import FAULTS
from learners.learner import Learner
from learners.lookalikes import LOOKALIKES
from tree_conformance.cli import main
from tree_conformance.subject import target_of

ONLY = ["complete-tables", "gaps", "weights"]
SERVE = ["--", sys.executable, str(Path(__file__).parent / "learners" / "serve.py")]
FREE = {"stopping": "any"}
Pruner = LOOKALIKES["least-gain"]


@cache
def recorded(learner, visibility="tree"):
    return drafted(session_with(lambda: learner("first", visibility), FREE), ONLY, budget=0.2)


def replayed(make, known):
    return report_of(session_with(make, FREE), ["known/*"], seed=7, budget=0.01, known=known)


@pytest.mark.parametrize("visibility", ["tree", "probabilities", "labels"])
def test_a_free_decision_is_watched(visibility):
    class Stumps(Pruner):
        def configure(self, options):
            super().configure(options | {"max_depth": min(1, options.get("max_depth", 1))})

    known = recorded(Pruner, visibility)
    assert known.entries == ()
    assert replayed(lambda: Pruner("first", visibility), known).status == 0
    assert report_of(session_with(lambda: Stumps("first", visibility), FREE), ONLY).status == 0
    report = replayed(lambda: Stumps("first", visibility), known)
    (cause,) = report.causes
    assert (report.status, cause.kind) == (1, "changed")
    assert cause.trial.size == min(failure.trial.size for failure in cause.failures)
    assert "Changed since it was recorded" in text(report) and " now " in cause.trial.in_short


@pytest.mark.parametrize("visibility", ["tree", "probabilities", "labels"])
def test_another_way_to_break_ties_is_no_change(visibility):
    known, session = recorded(Learner, visibility), session_for(ties="last", visibility=visibility)
    assert any(session.differs(old, session.ask(table)) for table, old in known.recording.tables)
    assert replayed(lambda: Learner("last", visibility), known).status == 0


def test_rounding_is_no_change():
    class Rounds(Pruner):
        def write_probabilities(self, probabilities):
            return [p * (1 + 3e-16) for p in super().write_probabilities(probabilities)]

    assert replayed(Rounds, recorded(Pruner)).status == 0


def test_a_feature_that_is_no_longer_declared_is_a_change():
    class Weightless(Pruner):
        def hello(self, message):
            hello = super().hello(message)
            return hello | {"supports": [word for word in hello["supports"] if word != "weights"]}

    (cause,) = replayed(Weightless, recorded(Pruner)).causes
    assert cause.kind == "changed" and "no longer does (needs weights)" in cause.trial.in_short


def test_a_class_is_held_to_the_defaults_that_the_adapter_overrides(tmp_path):
    def session(depth):
        class Mine:
            supports = "max_depth"

            def __init__(self, max_depth=depth):
                self.max_depth = max_depth

            def fit(self, X, y):
                self.tree = rt.fit(X, y, max_depth=self.max_depth)

            def predict(self, X):
                return [int(one.label) for one in rt.predict(self.tree, X)]

        return Session(target_of(Mine, None))

    known = drafted(session(5), ["tiny-tables"], budget=0.05)
    (path := tmp_path / "known.json").write_text(known_failures_text(known))
    same, changed = (
        report_of(session(depth), ["known/*"], known=read_known_failures(path)) for depth in (5, 1)
    )
    assert (same.status, changed.status) == (0, 1)
    assert "the default of max_depth has changed from 5 to 1" in text(changed)


class Dicing(Learner):
    """Each start draws anew, so it is steady within one."""

    starts = random.Random(0)

    def __init__(self, *how):
        super().__init__(*how)
        self.salt = self.starts.random()

    def pick(self, tied):
        return random.Random(repr((self.salt, len(tied)))).choice(tied)


def test_a_learner_that_differs_after_a_restart_is_random_and_is_not_compared():
    known = recorded(Dicing)
    report = replayed(Dicing, known)
    assert (known.recording.random, known.recording.tables) == (True, ())
    assert "were not compared: the learner is random" in text(report)
    assert not report.verdicts["fail"]


def test_a_bundled_recording_binds_only_its_own_release():
    class Newer(Learner):
        def hello(self, message):
            return super().hello(message) | {"version": "2"}

    own, bundled = recorded(Pruner), replace(recorded(Pruner), bundled=True)
    assert replayed(Newer, own).status == replayed(Learner, bundled).status == 1
    assert not replayed(Newer, bundled).verdicts["fail"]


@pytest.mark.proof
def test_a_drafted_entry_does_not_hide_the_same_fault_on_other_tables():
    def never_splitting(*sizes):
        class Faulty(Learner):
            def answer(self, request):
                if len(request["rows"]) in sizes:
                    request = request | {"options": {"max_depth": 0}}
                return super().answer(request)

        return Faulty

    known = drafted(session_with(never_splitting(7)), ONLY, budget=0.5)
    for sizes, status in (((7,), 0), ((7, 13), 1)):
        session = session_with(never_splitting(*sizes))
        assert report_of(session, [*ONLY, "known/*"], 0, 0.5, known).status == status


@pytest.mark.proof
@pytest.mark.parametrize("name", list(FAULTS)[::9])
def test_a_fault_is_caught_behind_a_profile_that_frees_everything(name):
    """By the recording; or by the laws, if it takes a long batch or an earlier request."""
    known, session = all_free(FAULTS[name].profile), session_for(name, by="any")
    ways = (["known/*"], ["invariant/*", "long-batches"])
    assert any(report_of(session, only, known=known).status == 1 for only in ways)


@cache
def all_free(profile):
    return drafted(session_for(by="any", profile=profile))


def test_a_change_is_accepted_by_the_printed_command_and_reasons_stay(tmp_path, capsys):
    path, few = tmp_path / "known.json", ["--only", "weights", "--budget", "0.1"]
    few += ["--profile", json.dumps(FREE | {"criterion": "any"})]
    listed, writing = ["--known-failures", str(path)], ["--write-known-failures", str(path)]
    assert main(["run", *few, *SERVE]) == 0
    assert "nothing watches what was let off; to record it: " in capsys.readouterr().out
    main(["run", *few, "--only", "F5", *writing, *SERVE, "forgets-share-at-second-gap"])
    content = json.loads(path.read_text())
    content["failures"][0]["reason"] = "Somebody wrote this."
    content["recording"]["tables"][0]["reply"] = {"refused": "it was another learner"}
    path.write_text(json.dumps(content))
    few += ["--only", "known/*", *listed]
    report = tmp_path / "report.json"
    assert main(["run", *few, "--json", str(report), *SERVE, "forgets-share-at-second-gap"]) == 1
    assert [cause["kind"] for cause in json.loads(report.read_text())["failures"]] == ["changed"]
    assert f"accept it: tree-conformance run {' '.join(writing)}" in capsys.readouterr().out
    main(["run", *few, *writing, *SERVE, "forgets-share-at-second-gap"])
    assert main(["run", *few, *SERVE, "forgets-share-at-second-gap"]) == 0
    assert "Somebody wrote this." in path.read_text()
    assert "nothing watches" not in capsys.readouterr().out
