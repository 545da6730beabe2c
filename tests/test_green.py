"""Green means looked at: every table is accounted for, the rules stay on, and a run tests
itself.
"""

import json
import random
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import pytest

from judging import (
    BUGS,
    KINDS,
    Check,
    Sampling,
    Trial,
    all_checks,
    as_json,
    as_junit,
    draft,
    drafted,
    known_failures_from,
    known_failures_text,
    read_known_failures,
    report_of,
    run,
    session_for,
    session_with,
    text,
)
from learners import FAULTS
from learners.learner import Learner
from test_fragile_learners import clock  # noqa: F401 (a fixture)
from tree_conformance import conformance_tests

FEW = ["complete-tables", "gaps", "weights"]
BY_RULE = {"only": FEW, "budget": 0.2}
LISTED = {"only": [*FEW, "known/*"], "budget": 0.2}
Gappy = FAULTS["takes-impurity-from-all-rows"].learner


@cache
def gappy_list():
    return drafted(session_with(Gappy), **BY_RULE)


def test_a_way_of_not_judging_a_table_that_is_not_known_is_not_green():
    @dataclass(frozen=True, eq=False)
    class Forgotten(Trial):
        verdict = "pass"

    class Forgets(Check):
        id, clauses, about = "generated/forgets", (), ""

        def trials(self, session, sampling):
            yield Forgotten(all_checks(["one-row"])[0].request)

    report = run(session_for(), [*all_checks(["one-row"]), Forgets()], Sampling())
    assert report.status == 2 and "nothing accounts for 1 of the tables" in text(report)
    assert 'errors="1"' in as_junit(report)


def looping(clock, seconds):  # noqa: F811
    """A session with a learner that never answers a table of over 20 rows."""

    class Loops(Learner):
        def handle(self, message):
            if len(message.get("rows", ())) > 20:
                clock.now += min(session.target.timeout, seconds - clock.now)
                raise TimeoutError("no reply came")
            clock.now += 0.01
            return super().handle(message)

    session = session_with(Loops)
    session.target.deadline = seconds
    return session


@pytest.mark.parametrize(("seconds", "status"), [(120, 1), (30, 2), (4, 0)])
def test_a_loop_is_not_let_off_by_a_time_limit(clock, seconds, status):  # noqa: F811
    report = report_of(looping(clock, seconds), ["tiny-tables", "dozens-of-rows"], budget=0.1)
    assert report.status == status
    assert "cut short by the time limit" in text(report).splitlines()[0]
    if status == 2:
        assert len(report.stopped_on.rows) > 20 and "The last table was" in text(report)


class Breaks(Learner):
    rows = (3,)

    def answer(self, request):
        return {"labels": "none"} if len(request["rows"]) in self.rows else super().answer(request)


def test_a_check_goes_on_after_a_known_break():
    known = drafted(session_with(Breaks), ["tiny-tables"])
    report = report_of(session_with(Breaks), ["tiny-tables"], known=known)
    assert (report.status, len(report.trials)) == (0, 120) and report.tables["pass"] > 80


def test_tables_withheld_for_a_known_hang_count_under_it_and_as_not_judged():
    class Hangs(Learner):
        def handle(self, message):
            if any(None in row for row in message.get("rows", ())):
                raise TimeoutError("no reply came")
            return super().handle(message)

    known = drafted(session_with(Hangs), ["complete-tables", "gaps"], budget=0.1)
    report = report_of(session_with(Hangs), ["complete-tables", "gaps"], budget=0.2, known=known)
    said, count = text(report), report.tables["known failure"]
    assert report.status == 2 and count > 20
    assert f"known failure on {count} tables: {known.entries[0].id}" in said


def test_too_many_trees_under_free_decisions_are_undecided_also_for_pytest(request):
    free = {"criterion": "any", "stopping": "any"}
    report = report_of(session_for(by=free, visibility="labels"), ["dozens-of-rows"], budget=0.3)
    assert report.status == 2 and report.tables["undecided"] > 7
    serve = [str(Path(__file__).parent / "learners/serve.py"), "--visibility", "labels"]
    test = conformance_tests(
        [sys.executable, *serve], profile=free, only="dozens-of-rows", budget=0.3
    )
    with pytest.raises(pytest.fail.Exception, match="NOT JUDGED"):
        test(test.pytestmark[0].args[1][0], request)


def test_a_drafted_entry_is_as_narrow_as_its_table_and_lists_the_rest():
    (entry,) = gappy_list().entries
    assert entry.when == ("gaps",) and len(entry.faults) <= 3 and not entry.everywhere
    assert entry.tables and len(gappy_list().passed) > 20
    assert report_of(session_with(Gappy), **LISTED, known=gappy_list()).status == 0


@pytest.mark.parametrize("second", ["skips-last-cut", "takes-first-useful-column"])
def test_a_table_that_passed_is_never_excused_however_broad_the_entry(second):
    every = ("split", "leaf", "gain", "threshold", "weights", "probabilities", "label")
    broad = replace(gappy_list().entries[0], faults=every, when=(), everywhere=True)
    both = session_with(type("Both", (FAULTS[second].learner, Gappy), {}))
    known = replace(gappy_list(), entries=(broad,))
    assert report_of(both, **BY_RULE, known=replace(known, passed=frozenset())).status == 0
    report = report_of(both, **BY_RULE, known=known)
    assert report.status == 1 and "passed when the list was written" in text(report)


@pytest.mark.proof
def test_an_entry_for_large_tables_does_not_hide_a_learner_that_ignores_columns():
    class NeedsRows(Learner):
        def stops(self, node):
            return super().stops(node) or (node.depth > 0 and 24 < sum(node.weights) < 30)

    class FirstColumnOnly(NeedsRows):
        def answer(self, request):
            rest = request["rows"][0][1:]
            return super().answer(request | {"rows": [row[:1] + rest for row in request["rows"]]})

    how = {"only": ["dozens-of-rows"], "budget": 0.5}
    known = drafted(session_with(NeedsRows), **how)
    assert known.entries and report_of(session_with(NeedsRows), **how, known=known).status == 0
    assert report_of(session_with(FirstColumnOnly), **how, known=known).status == 1


def test_another_seed_is_told_the_entry_that_it_resembles_and_an_edit_that_covers_it():
    said = text(report_of(session_with(Gappy), **BY_RULE, seed=1, known=gappy_list()))
    _, name, rest = said.partition(f"It resembles the known failure {gappy_list().entries[0].id}.")
    content = json.loads(known_failures_text(gappy_list()))
    assert name
    content["failures"][0] |= json.loads("{" + rest.splitlines()[1] + "}")
    known = known_failures_from(content)
    assert report_of(session_with(Gappy), **BY_RULE, seed=1, known=known).status == 0


def test_writing_an_older_list_narrows_its_broad_entries_and_keeps_their_reasons():
    content = json.loads(known_failures_text(gappy_list()))
    stored = read_known_failures(Path(__file__).parent / "data/format-3/known-failures.txt")
    entry = {"id": "old", "reason": "Ours.", "request": content["failures"][0]["request"]}
    entry |= {"faults": list(stored.entries[0].faults), "everywhere": True}
    old, session = known_failures_from({"format": 3, "failures": [entry]}), session_with(Gappy)
    assert report_of(session, **LISTED, seed=1, known=old).status == 0
    known, narrowed = draft(session, report_of(session, **LISTED, known=old))
    assert narrowed == ["old"]
    assert known.entries == (replace(gappy_list().entries[0], id="old", reason="Ours."),)


def test_of_a_bundled_list_only_the_entries_speak_of_another_release():
    class Newer(FAULTS["drops-gap-rows-at-split"].learner):
        def hello(self, message):
            return super().hello(message) | {"version": version}

    clean = drafted(session_for(), **BY_RULE)
    entry = replace(gappy_list().entries[0], faults=tuple(KINDS), tables=frozenset())
    bundled = replace(clean, entries=(entry,), bundled=True)
    for version, status in (("1", 1), ("2", 0)):  # noqa: B007
        assert report_of(session_with(Newer), **BY_RULE, known=bundled).status == status


def test_a_learner_that_was_steady_and_is_now_random_has_changed():
    class Dicing(Learner):
        def pick(self, tied):
            return dice.choice(tied)

    dice, known = random.Random(0), drafted(session_for(), **BY_RULE)
    report = report_of(session_with(Dicing), ["known/recording"], known=known)
    assert report.status == 1 and "was steady when it was recorded" in text(report)
    assert draft(session_with(Dicing), report).known.recording.random


def test_an_update_that_is_cut_short_or_picked_loses_nothing(clock):  # noqa: F811
    class Slow(Gappy):
        def answer(self, request):
            clock.now += 1
            return super().answer(request)

    old, session = gappy_list(), session_with(Slow)
    picked = drafted(session_with(Gappy), ["one-row"], known=old)
    session.target.deadline = 3
    for new in (picked, drafted(session, **LISTED, known=old)):
        assert new.recording.tables[: len(old.recording.tables)] == old.recording.tables
        assert new.entries == old.entries and new.passed >= old.passed


def test_a_change_is_told_and_accepted_by_what_became_of_each_reply():
    Other = FAULTS["skips-last-cut"].learner
    every = ("split", "leaf", "gain", "threshold", "weights", "probabilities", "label")
    old = replace(
        gappy_list(),
        entries=(replace(gappy_list().entries[0], faults=every, when=(), everywhere=True),),
    )
    report = report_of(session := session_with(Other), **LISTED, known=old)
    (changed,) = (cause for cause in report.causes if cause.kind == "changed")
    became = [failure.trial.became for failure in changed.failures]
    right, wrong = became.count("right"), became.count("wrong")
    assert right and wrong and f"{right} became right, {wrong} became wrong" in text(report)
    new = draft(session, report).known
    assert [t.request for t in new.recording.tables] == [t.request for t in old.recording.tables]
    lines = [
        set(known_failures_text(replace(k, entries=(), passed=frozenset())).splitlines())
        for k in (old, new)
    ]
    assert {line.split(":")[0] for line in lines[1] - lines[0]} == {'   "reply"'}
    for failure in (f for f in changed.failures if f.trial.became == "wrong"):
        sifted = new.sifted(failure.trial.now, session.profile)
        assert sifted.verdict == "known failure" and old.entries[0].id not in sifted.judgement.known
    assert report_of(session, **LISTED, known=new).status == 0


def self_tested(session, **how):
    return run(session, all_checks(FEW), Sampling(budget=0.3), bugs=BUGS, **how)


def test_a_run_catches_every_planted_bug_in_a_learner_that_shows_its_tree():
    report = self_tested(session_for())
    planted = json.loads(as_json(report))["planted"]
    assert planted == [{"bug": bug.name, "caught": True} for bug in BUGS] and len(BUGS) >= 6
    assert "would catch a learner that: takes a worse split" in text(report).splitlines()[2]


@pytest.mark.parametrize(
    ("free", "missed"), [("criterion", "takes a worse split"), ("stopping", "stops early")]
)
def test_a_run_says_which_any_lets_a_planted_bug_through_and_stays_green(free, missed):
    report = self_tested(session_for(by={free: "any"}))
    line = text(report).splitlines()[3]
    assert report.status == 0 and line.startswith("They would MISS")
    assert missed in line and f'let through by "{free}": "any"' in line


def test_a_run_says_which_entry_lets_a_planted_bug_through():
    entry = replace(gappy_list().entries[0], faults=tuple(KINDS), when=(), everywhere=True)
    broad = replace(gappy_list(), entries=(entry,), passed=frozenset())
    report = self_tested(session_with(Gappy), known=broad)
    assert not any(one.caught for one in report.planted)
    assert f"let through by the known failure {entry.id}" in text(report)


def test_a_run_says_what_was_never_sent_and_leaves_out_the_bugs_that_need_it():
    class Plain(Learner):
        def hello(self, message):
            return {"protocol": 1, "supports": ["probabilities"]}

    report = self_tested(session_with(lambda: Plain(visibility="probabilities")))
    assert "categorical columns, weights" in "".join(text(report).splitlines()[:5])
    assert [one.bug for one in report.planted] == [bug.name for bug in BUGS[:6]]
