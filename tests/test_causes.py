"""A red run names the real cause, and says so where it cannot."""

import re

import pytest

from judging import Sampling, all_checks, report_on, run, session_with, text
from learners import FAULTS
from learners.learner import Learner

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
    ("name", "clause", "says", "excusing"),
    [
        ("lets-leaves-vote-whole", "F4", "a gap in a query: query", ["unseen_gap", "gap_query"]),
        ("shares-by-own-class", None, r"only with a gap; \d rows: query", ["gap_training"]),
    ],
)
def test_without_a_tree_a_cause_says_what_it_needs_and_guesses_no_clause(
    name, clause, says, excusing
):
    report = report_on(name, ONLY, budget=0.2, visibility="probabilities")
    cause = report.causes[0]
    assert (cause.clause, cause.as_if, cause.excusing) == (clause, None, excusing)
    assert report.meant is None
    assert re.search(says, text(report))


def test_two_habits_are_two_causes_with_one_profile_to_paste():
    both = type(
        "Both", tuple(FAULTS[n].learner for n in ("cuts-at-lower-value", "forgets-rho")), {}
    )
    session = session_with(lambda: both(visibility="probabilities"))
    report = run(session, all_checks(only=ONLY), Sampling(budget=0.2))
    assert [(c.clause, c.kind) for c in report.causes] == [("C2", "dialect"), ("F2", "dialect")]
    assert (
        run(session_with(both, by=report.meant), all_checks(only=ONLY), Sampling(1, 0.1)).status
        == 0
    )


def test_what_would_not_shrink_away_is_named():
    (cause,) = report_on(
        "searches-six-columns", ["many-columns"], budget=0.3, visibility="labels"
    ).causes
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

    report = run(session_with(Tiring), all_checks(only=["complete-tables"]), Sampling(budget=0.2))
    assert (report.causes[0].clause, report.causes[0].as_if) == ("D13", None)
    assert "A fresh learner passes this table" in text(report)


def test_errors_from_two_lines_are_two_causes_and_each_reruns_alone():
    class Asserts(Learner):
        def answer(self, request):
            line = 10 if "weights" in request else 20
            raise AssertionError(f"tree.cpp:{line}: failed")

    report = run(session_with(Asserts), all_checks(only=["complete-tables", "weights"]), Sampling())
    assert sorted(re.findall(r"cpp:(\d+)", cause.trial.in_short)[0] for cause in report.causes) == [
        "10",
        "20",
    ]
    for cause in report.causes:
        again = run(session_with(Asserts), [cause.check], Sampling())
        assert cause.trial.in_short in [other.trial.in_short for other in again.causes]


def test_a_fault_that_needs_a_sign_is_not_blamed_on_tiny_values():
    class DropsSigns(Learner):
        def read_number(self, cell):
            return -float(cell) * 3 if cell < 0 else float(cell)

    (cause, *_) = run(
        session_with(DropsSigns), all_checks(only=["huge-and-tiny"]), Sampling()
    ).causes
    assert not cause.triggers
