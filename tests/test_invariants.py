"""Each invariant gives its own verdict, and fails only for what it names."""

import pytest

from judging import INVARIANTS, Judgement, Sampling, fails, session_for, session_with
from learners import FAULTS
from learners.beyond import WRONG
from learners.habits import HABITS
from learners.lookalikes import LOOKALIKES
from tree_conformance.checks import session as sessions

pytestmark = pytest.mark.proof

CATCHES = {
    "probabilities-sum-to-one": "forgets-share-at-second-gap",
    "label-is-likeliest": "labels-from-likeliest-leaf",
    "batch-position": "fills-gap-from-previous-query",
    "perfect-split": "never-splits",
    "weight-is-conserved": "copies-gap-rows-whole",
    "all-missing-query": "sends-query-down-heaviest-branch",
    "whole-weights": "rescales-weights-but-not-limit",
    "best-split": "takes-first-useful-column",
    "row-order": "cuts-only-where-sorted-labels-change",
    "column-order": "takes-first-useful-column",
    "class-names": "codes-labels-by-sorted-name",
    "weight-is-copies": "drops-repeated-rows",
    "weight-scale": "rescales-weights-but-not-limit",
    "zero-weight": "reads-zero-weight-as-one",
    "constant-column": "stops-at-constant-column",
    "all-missing-column": "stops-at-constant-column",
    "order-preserving-map": "reads-zero-as-gap",
    "earlier-request": "reuses-tree-of-same-shape",
}
each = pytest.mark.parametrize(
    "invariant", [one for one in INVARIANTS if one.name in CATCHES], ids=lambda check: check.name
)


@pytest.fixture(autouse=True)
def audit_switched_off(monkeypatch):
    monkeypatch.setattr(sessions, "judge", lambda *args: Judgement())


@each
def test_it_catches_a_fault_by_itself_and_names_it(invariant):
    trials = invariant.trials(session_for(CATCHES[invariant.name]), Sampling())
    failure = next(trial for trial in trials if trial.verdict == "fail")
    assert invariant.about[1:-1] in failure.finding.message


@each
def test_it_passes_the_same_tables_once_the_fault_is_gone(invariant):
    right = session_for(profile=FAULTS[CATCHES[invariant.name]].profile)
    assert set(invariant.run(right, Sampling()).tables) == {"pass"}


def test_the_other_invariants_have_a_wrong_regressor():
    others = {one.name for one in INVARIANTS} - set(CATCHES)
    assert others <= {fault.check.rpartition("/")[2] for fault in WRONG.values()}


@pytest.mark.parametrize(
    ("name", "broken"),
    [
        ("smooths-leaves", {"all-missing-query", "weight-scale"}),
        ("forgets-rho", {"best-split"}),
        ("cuts-at-lower-value", set()),
        ("sends-equality-high", set()),
    ],
)
def test_a_fault_fails_only_the_invariants_that_it_breaks(name, broken):
    session, search = session_for(name), Sampling(budget=0.5)
    assert {one.name for one in INVARIANTS if fails(session, [one], search)} == broken


@pytest.mark.parametrize("habit", HABITS)
def test_those_that_need_no_profile_run_under_any_and_spare_a_habit(habit):
    session = session_with(HABITS[habit].learner, by="any")
    verdicts = {one.name: one.run(session, Sampling(budget=0.3)).verdict for one in INVARIANTS}
    assert "fail" not in verdicts.values()
    assert {verdicts[name] for name in ("row-order", "perfect-split", "batch-position")} == {"pass"}


def test_a_tie_between_classes_is_excused_where_a_leaf_gives_its_label_all():
    session = session_with(lambda: LOOKALIKES["leaf-gives-its-label-all"]("random"), by="any")
    assert not fails(
        session, [one for one in INVARIANTS if one.name == "row-order"], Sampling(budget=4)
    )
