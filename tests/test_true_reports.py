"""A pass was judged, and what is printed holds of the table printed beside it."""

import re

import pytest

from judging import (
    KINDS,
    ClassAdapter,
    Generated,
    KnownFailure,
    KnownFailures,
    Request,
    Sampling,
    Session,
    Target,
    all_checks,
    fails,
    load_rules,
    not_judged,
    read_profile,
    report_of,
    report_on,
    request_from,
    run,
    session_with,
    text,
)
from learners import FAULTS
from learners.beyond import RIGHT
from learners.learner import Learner
from reference_tree import Attribute, InputError
from tree_conformance.diagnose.behaviour import Behaviour

ONLY = ["complete-tables", "gaps", "weights"]


def class_session(learner):
    return Session(Target.of_handler(lambda: ClassAdapter(learner).handle, is_class=True))


@pytest.mark.parametrize("free", ["criterion", "min_leaf_weight"])
def test_a_table_on_which_nothing_was_checked_is_no_pass(free):
    class Guesses(Learner):
        def probabilities(self, query):
            return super().probabilities(query)[::-1]

    session = session_with(lambda: Guesses(visibility="probabilities"), by={free: "any"})
    report = report_of(session, ["hundreds-of-rows"], budget=0.3)
    assert report.trials and not report.tables["pass"]
    assert "PASSED" not in text(report)


def test_known_failures_alone_exit_0_and_do_not_say_passed():
    class Raises(Learner):
        def answer(self, request):
            raise ValueError("always")

    table = report_on(only=["gaps"], budget=0.01).trials[0].request
    known = KnownFailures((KnownFailure("all", "", tuple(KINDS), table, everywhere=True),))
    report = report_of(session_with(Raises), ["gaps"], budget=0.1, known=known)
    assert report.status == 0 and "PASSED" not in text(report)


def test_no_any_frees_a_law():
    class NeedsOneValue(Learner):
        def prepare(self, rows):
            assert all(any(v is not None for v in c) for c in zip(*(r.values for r in rows)))
            return rows

    assert fails(session_with(NeedsOneValue, by={"prepare": "any"}), all_checks())


def test_a_mistake_is_no_value_of_a_profile():
    with pytest.raises(InputError, match="rho-twice is a mistake"):
        read_profile({"gap_score": "rho-twice"})


def test_a_rules_file_belongs_to_its_own_run(tmp_path):
    rule = """
from tree_conformance.dialects import Score
class Mine(Score):
    name, mark = "mine", {}
    def impurity(self, weights):
        return 0
"""
    profiles = []
    for mark in (1, 2):
        (path := tmp_path / f"rules{mark}.py").write_text(rule.format(mark))
        profiles.append(read_profile({"criterion": "mine"}, load_rules(path)))
    assert [profile.criterion.mark for profile in profiles] == [1, 2]
    with pytest.raises(InputError, match="criterion is 'mine'"):
        read_profile({"criterion": "mine"})


@pytest.mark.parametrize("visibility", ["tree", "probabilities"])
@pytest.mark.proof
def test_each_of_several_causes_is_true_of_its_own_table(visibility):
    names = ("drops-gap-rows-at-split", "skips-last-cut", "sends-equality-high")
    several = type("Several", tuple(FAULTS[name].learner for name in names), {})
    session = session_with(lambda: several(visibility=visibility))
    report = report_of(session, ONLY, budget=0.2)
    assert len(report.causes) >= 2
    for cause in report.causes:
        found = session.trial(cause.trial.request).judgement.findings
        assert found and (cause.trial.finding in found or "other causes" in cause.trial.in_short)
        if cause.as_if:
            explained = Behaviour(session.profile).given(cause.rules)
            assert not explained.fails(session.trial(cause.trial.request))
            assert not any(explained.fails(t) for t in report.trials if t.verdict == "pass")
        if cause.as_if and re.search(r"\bgap", cause.as_if):
            assert "missing" in cause.trial.request.needs()
        assert cause.clause not in not_judged(report)


class Majority:
    """Right on a table of one row."""

    def fit(self, X, y):
        self.share = sum(y) / len(y)

    def predict_proba(self, X):
        return [[1 - self.share, self.share] for _ in X]


def test_a_class_may_answer_two_columns_for_a_table_of_one_class():
    class TwoColumns(Majority):
        supports = "two-classes-only"

    one_row = Request((Attribute("x"),), ("a", "b"), ((1,),), ("b",), queries=((1,),))
    assert class_session(TwoColumns).trial(one_row).verdict == "pass"


def test_a_class_gets_the_articles_leaf_limit_and_no_criterion_that_it_rejects():
    given = []

    class Booster(Majority):
        def __init__(self, criterion="friedman_mse", min_leaf_weight=2):
            if criterion != "friedman_mse":
                raise ValueError(criterion)
            given.append(min_leaf_weight)

    assert report_of(class_session(Booster), ["one-row"]).tables == {"pass": 1}
    assert set(given) == {1}


def test_a_learner_that_draws_its_columns_is_told_of_the_value_for_that():
    class OneColumn(Learner):
        def answer(self, request):
            first = request["rows"][0][1:]
            return super().answer(request | {"rows": [row[:1] + first for row in request["rows"]]})

    report = report_of(session_with(OneColumn), ["perfect-split"], budget=2)
    assert '"candidates": "random"' in text(report)


class Unclamped(RIGHT["pessimistic-pruner"]):
    """Its estimate for one error may be below zero, on a leaf that weighs less than 1."""

    def added_errors(self, n, e):
        return n - e if e + 0.5 >= n and e >= 1 else super().added_errors(n, e)


@pytest.mark.proof
def test_a_bug_in_pruning_is_headed_by_the_audits_finding_and_no_profile_is_suggested():
    report = report_of(session_with(Unclamped), ["lone-gaps", "many-classes", "weights"])
    assert {(cause.clause, cause.as_if) for cause in report.causes} == {("T4", None)}
    assert report.meant is None


@pytest.mark.proof
@pytest.mark.parametrize("shown", ["tree", "probabilities"])
def test_a_pruned_table_with_one_cut_is_not_blamed_on_the_criterion(shown):
    table = request_from({"rows": [[8], [4], [4], [8]], "labels": list("abac")})
    session = session_with(lambda: RIGHT["pessimistic-pruner"]("first", shown), by="article")
    report = run(session, [Generated("generated/one", (), "", 1, lambda *_: table)], Sampling())
    (cause,) = report.causes
    assert cause.clause in ("D4", None) and cause.excusing == ["stopping"]
    assert "criterion" not in text(report)


@pytest.mark.proof
def test_a_bug_under_absolute_error_with_weights_is_headed_by_that_loss():
    class Unweighed(RIGHT["regressor"]):
        def best_split(self, node, rows):
            if self.criterion != "absolute_error" or len({row.weight for row in rows}) < 2:
                return super().best_split(node, rows)
            return None

    session = session_with(lambda: Unweighed("first", "probabilities"))
    report = report_of(session, ["absolute-error"], budget=0.5)
    assert {cause.clause for cause in report.causes} == {"R2"}
    assert "only with absolute error and weights" in text(report) and "prune" not in text(report)


def test_a_class_that_answers_nan_is_not_told_of_an_adapter():
    class Nan(Majority):
        def predict_proba(self, X):
            return [[float("nan")] for _ in X] if len(X) > 1 else super().predict_proba(X)

    report = report_of(class_session(Nan), ["one-row", "complete-tables"], budget=0.1)
    assert [c.clause for c in report.causes if "NaN" in c.trial.in_short] == ["P1"]
    assert "NaN" in text(report) and "the adapter" not in text(report)
