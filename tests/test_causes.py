"""A red run names the real cause, and says so where it cannot."""

import re

import pytest

from judging import report_on, session_with
from learners import FAULTS
from learners.learner import Learner
from tree_conformance.checks.catalogue import all_checks
from tree_conformance.checks.check import Search
from tree_conformance.reports.text import text
from tree_conformance.running import run

pytestmark = pytest.mark.proof

ONLY = ["complete-tables", "gaps", "weights", "max-depth"]


@pytest.mark.parametrize(
    ("name", "clause", "as_if"),
    [
        ("forgets-rho", "F2", "rho were left out"),
        ("ignores-weights", "D10", "every weight above zero were 1"),
        ("reads-minus-one-as-gap", "M1", "the number -1 were a gap"),
        ("grows-one-level-too-deep", "D5", "max_depth were one more"),
        ("takes-upper-median", "M5", "an even median were the higher of its two values"),
    ],
)
def test_one_mistake_is_reported_once_by_name_with_no_tree_shown(name, clause, as_if):
    report = report_on(name, ONLY, budget=0.2, visibility="probabilities")
    assert [(cause.clause, cause.as_if) for cause in report.causes] == [(clause, as_if)]
    assert len(report.causes[0].trial.request.rows) <= 5


@pytest.mark.parametrize(
    "name", ["lets-leaves-vote-whole", "shares-by-own-class", "gives-up-on-tied-splits"]
)
def test_a_mistake_that_nothing_reproduces_is_located_and_not_explained(name):
    report = report_on(name, ONLY, budget=0.2, visibility="probabilities")
    assert (report.causes[0].clause, report.causes[0].as_if) == (FAULTS[name].clause, None)
    assert report.meant is None
    assert "No known rule or mistake reproduces this" in text(report)


def test_two_habits_are_two_causes_with_one_profile_to_paste():
    both = type(
        "Both", tuple(FAULTS[n].learner for n in ("cuts-at-lower-value", "forgets-rho")), {}
    )
    session = session_with(lambda: both(visibility="probabilities"))
    report = run(session, all_checks(only=ONLY), Search(budget=0.2))
    assert [(c.clause, c.kind) for c in report.causes] == [("C2", "dialect"), ("F2", "dialect")]
    assert (
        run(session_with(both, by=report.meant), all_checks(only=ONLY), Search(1, 0.1)).status == 0
    )


def test_what_would_not_shrink_away_is_named():
    (cause,) = report_on("searches-six-columns", ["many-columns"], budget=0.3).causes
    assert (cause.clause, [trigger.says for trigger in cause.triggers]) == ("C7", ["7 columns"])


def test_a_failure_that_only_a_cases_answers_show_keeps_the_cases_clause():
    only = ["fifth-surrogate-kept-sixth-dropped"]
    (cause,) = report_on("keeps-four-surrogates", only, visibility="probabilities").causes
    assert (cause.clause, cause.as_if, cause.trial.earlier) == ("S4", None, None)


def test_a_shrunk_table_is_small():
    # Two rows share evenly anyway, so three is the least.
    assert len(report_on("shares-evenly", ["gaps"], budget=0.1).causes[0].trial.request.rows) == 3


def test_a_learner_that_never_splits_is_told_so_and_nothing_else():
    (cause,) = report_on("never-splits", [*ONLY, "perfect-split"], budget=0.2).causes
    assert (cause.clause, cause.kind, cause.as_if) == ("D4", "lawless", None)


def test_a_failure_that_a_fresh_learner_does_not_repeat_says_so():
    class Tiring(Learner):
        fits = 0

        def fit(self, request):
            self.fits += 1
            super().fit(request if self.fits < 5 else request | {"options": {"max_depth": 0}})

    report = run(session_with(Tiring), all_checks(only=["complete-tables"]), Search(budget=0.2))
    assert (report.causes[0].clause, report.causes[0].as_if) == ("D13", None)
    assert "A fresh learner passes this table" in text(report)


def test_a_fault_that_needs_its_very_numbers_does_not_take_in_one_that_does_not():
    class Both(Learner):
        def middle(self, low, high):
            return (low + high) / 2 + (high - low) / 8 * (0 < high - low < 1)

        def impurity_after(self, parts):
            return super().impurity_after(parts) * (1.5 if sum(map(sum, parts)) > 5 else 1)

    session = session_with(lambda: Both(visibility="probabilities"))
    report = run(session, all_checks(only=["complete-tables"]), Search())
    misplaced, misscored = sorted((c.trial.request for c in report.causes), key=lambda r: r.size)
    assert len(misplaced.rows) == 2 and abs(misplaced.rows[0][0] - misplaced.rows[1][0]) < 1
    assert len(misscored.rows) > 5


def test_errors_from_two_lines_are_two_causes_and_each_reruns_alone():
    class Asserts(Learner):
        def answer(self, request):
            line = 10 if "weights" in request else 20
            raise AssertionError(f"tree.cpp:{line}: failed")

    report = run(session_with(Asserts), all_checks(only=["complete-tables", "weights"]), Search())
    assert sorted(re.findall(r"cpp:(\d+)", cause.message)[0] for cause in report.causes) == [
        "10",
        "20",
    ]
    for cause in report.causes:
        again = run(session_with(Asserts), [cause.check], Search())
        assert cause.message in [other.message for other in again.causes]


def test_a_fault_that_needs_a_sign_is_not_blamed_on_tiny_values():
    class DropsSigns(Learner):
        def read_number(self, cell):
            return -float(cell) * 3 if cell < 0 else float(cell)

    (cause, *_) = run(session_with(DropsSigns), all_checks(only=["huge-and-tiny"]), Search()).causes
    assert not cause.triggers
