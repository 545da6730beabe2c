"""A known-failure list turns its own run green, and a second fault turns it red."""

import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import tree_conformance
from judging import (
    KnownFailure,
    KnownFailures,
    Sampling,
    all_checks,
    case_checks,
    drafted,
    fails,
    findings,
    known_failures_text,
    read_known_failures,
    report_of,
    report_on,
    session_for,
    session_with,
    text,
    with_replays,
)
from learners import FAULTS
from learners.learner import Learner
from reference_tree import InputError

DATA = Path(__file__).parent / "data"
ONLY = ["tiny-tables", "gaps", "discrete", "weights", "min-leaf-weight", "perfect-split", "case/*"]
BUDGET = 0.2
FIRST = ["shares-by-own-class", "ignores-weights", "crashes-on-unseen-value", "skips-last-cut"]


@cache
def list_for(name):
    return drafted(session_for(name), ONLY, budget=BUDGET)


def with_both(*names):
    return type("Both", tuple(FAULTS[name].learner for name in names), {})


def is_red(learner, known):
    checks = with_replays(all_checks(), known, [*ONLY, "known/*"])
    return fails(session_with(learner), checks, Sampling(budget=BUDGET), known)


@pytest.mark.proof
@pytest.mark.parametrize("name", FIRST)
def test_one_draft_turns_its_own_run_green_and_says_everywhere_nowhere(name, tmp_path):
    (tmp_path / "list").write_text(known_failures_text(list_for(name)))
    known = read_known_failures(tmp_path / "list")
    assert known == list_for(name) and not any(entry.everywhere for entry in known.entries)
    report = report_on(name, [*ONLY, "known/*"], 0, BUDGET, known)
    assert (report.status, bool(report.verdicts["known failure"])) == (0, True)


@pytest.mark.proof
@pytest.mark.parametrize("second", ["forgets-rho", "never-splits", "pools-leaf-counts"])
@pytest.mark.parametrize("name", FIRST)
def test_a_second_fault_turns_it_red(name, second):
    assert is_red(with_both(second, name), list_for(name))


def test_no_entry_excuses_a_learner_that_never_splits():
    table = report_on("never-splits", ["fruits-split-at-155"]).trials[0].request
    entry = KnownFailure("all", "reason", tuple(findings.FAULTS), table, everywhere=True)
    assert is_red(FAULTS["never-splits"].learner, KnownFailures((entry,)))


def test_an_entry_hides_only_what_it_describes():
    request = report_on("ignores-weights", only=["weights"], budget=0.1).causes[0].trial.request
    other = replace(request, queries=request.queries * 2)
    entry = KnownFailure("id", "reason", tuple(findings.FAULTS), request)

    def verdict(table, passing=(), **changes):
        known = KnownFailures((replace(entry, **changes),), tables=passing)
        session = session_for("ignores-weights")
        return known.sifted(session.trial(table), session.profile).verdict

    assert verdict(request) == verdict(other, when=("weights",)) == "known failure"
    assert verdict(other) == verdict(request, when=("many-classes",)) == "fail"
    assert verdict(request, faults=("label",)) == verdict(request, message="absent") == "fail"
    assert verdict(request, as_if={"equality": "high"}) == "fail"
    assert verdict(other, passing=(other,), when=("weights",)) == "fail"


def test_two_errors_are_drafted_as_two_entries_in_the_learners_words():
    class Raises(Learner):
        def answer(self, request):
            if "weights" in request:
                raise ValueError(f"cannot weigh {len(request['rows'])} rows")
            if len(request["classes"]) > 2:
                raise ValueError(f"takes two classes, not {len(request['classes'])}")
            return super().answer(request)

    known = drafted(session_with(Raises), ["complete-tables", "weights"], budget=0.2)
    assert {entry.message for entry in known.entries} == {
        "ValueError: cannot weigh",
        "ValueError: takes two classes, not",
    }


@pytest.mark.proof
def test_drafting_again_keeps_every_entry_that_is_in_use():
    first = drafted(session_for("forgets-rho"), ["gaps"], budget=0.1)
    both = session_with(with_both("crashes-on-unseen-value", "forgets-rho"))
    second = drafted(both, ["discrete", "known/*"], budget=0.1, known=first)
    assert second.entries[: len(first.entries)] == first.entries != second.entries


def test_a_broad_entry_changes_nothing_in_how_another_fault_is_told():
    session = session_for("crashes-on-unseen-value")
    table = report_on("crashes-on-unseen-value", ["discrete"], budget=0.1).causes[0].trial.request
    broad = KnownFailure("all", "", ("split", "leaf", "probabilities"), table, everywhere=True)
    alone, beside = (
        report_of(session, ["discrete"], budget=0.1, known=KnownFailures(entries)).causes
        for entries in ((), (broad,))
    )
    assert [(c.clause, c.trial.request, c.flaky) for c in beside] == [
        (c.clause, c.trial.request, False) for c in alone
    ]


def stored_and_rewritten(path):
    return json.loads(path.read_bytes()), json.loads(known_failures_text(read_known_failures(path)))


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_stored_list_opens_whole(version):
    stored, written = stored_and_rewritten(DATA / f"format-{version}" / "known-failures.txt")
    for old, new in zip(stored.pop("failures"), written.pop("failures"), strict=True):
        migrated = ("message", "misreads", "faults") if version < 3 else ()
        assert all(new[key] == old[key] for key in old if key not in migrated)
        assert set(old["faults"]) <= set(new["faults"])
    assert written == {key: value for key, value in stored.items() if value} | {"format": 4}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            {"message": "it does not hold that row order does not matter"},
            {"invariant": "row-order"},
        ),
        ({"message": "whose exact gain is zero"}, {"when": ["zero-gain"]}),
        ({"message": "the learner failed on a valid request: KeyError"}, {"message": "KeyError"}),
        ({"message": "XGBClassifier: a gap"}, {"model": "XGBClassifier", "cause": "gap"}),
        ({"misreads": "weights were ignored"}, {"misreads": "ignores-weights"}),
        ({"misreads": "weights were rounded up"}, {"when": ["weights"], "everywhere": True}),
    ],
)
def test_an_entry_that_matched_on_the_judges_words_is_migrated(old, new, tmp_path):
    entry = {"id": "old", "reason": "Kept.", "faults": ["split"], "request": REQUEST}
    (tmp_path / "list").write_text(json.dumps({"format": 2, "failures": [entry | old]}))
    (written,) = stored_and_rewritten(tmp_path / "list")[1]["failures"]
    assert written == entry | new | {"request": written["request"]}


def test_a_list_of_format_1_still_excuses_and_says_how_much(tmp_path):
    request = report_on("forgets-rho", ["gaps"], budget=0.1).causes[0].trial.request.to_json()
    entry = {"id": "rho", "reason": "None yet.", "faults": ["split", "gain", "leaf"]}
    entry |= {"as_if": {"gap_score": "known-only"}, "request": request}
    (tmp_path / "list").write_text(json.dumps({"format": 1, "failures": [entry]}))
    known = read_known_failures(tmp_path / "list")
    report = report_on("forgets-rho", ["gaps", "known/*"], 1, 0.1, known)
    assert report.status == 0
    assert re.search(r"known failure on \d+ tables: rho", text(report))


BUNDLED = sorted((Path(tree_conformance.__file__).parent / "known").glob("*.json"))


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_a_bundled_list_has_a_recording(path):
    assert len(read_known_failures(path).recording.tables) >= 20


GOOD = json.loads((DATA / "format-1" / "known-failures.txt").read_bytes())["failures"][0]
REQUEST = GOOD["request"]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"wen": ["gaps"]}, "no use for 'wen'"),
        ({"when": ["gap"]}, "gaps"),
        ({"faults": "split"}, "list"),
        ({"request": {}}, "attributes"),
        ({"request": REQUEST | {"options": {"maxdepth": 1}}}, "maxdepth"),
        ({"request": REQUEST | {"options": {"criterion": ["gini"]}}}, "criterion"),
        ({"request": REQUEST | {"options": {"max_depth": -1}}}, "0 or more"),
        ({"request": REQUEST | {"classes": []}}, "label cannot be"),
        ({"request": REQUEST | {"attributes": [{"name": "x", "kind": "discrete"}]}}, "values"),
    ],
)
def test_a_bad_entry_is_refused(change, says, tmp_path):
    (tmp_path / "list").write_text(json.dumps({"format": 1, "failures": [GOOD | change]}))
    with pytest.raises(InputError, match=f"entry 1: .*{says}"):
        read_known_failures(tmp_path / "list")


def test_an_entry_that_a_later_release_mended_fails_only_in_the_users_own_list():
    entry = KnownFailure("mended", "", ("split",), case_checks()[0].request)
    for bundled, status in ((False, 1), (True, 0)):
        known = KnownFailures((entry,), bundled=bundled)
        assert report_on(only=["known/*"], known=known).status == status
