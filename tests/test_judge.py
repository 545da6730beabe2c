"""The judge catches each fault, accuses no right learner, and says what is wrong."""

from dataclasses import replace
from functools import partial
from itertools import product
from random import Random

import pytest
from tree_conformance.checks import all_checks
from tree_conformance.checks.cases import case_checks
from tree_conformance.checks.check import Search
from tree_conformance.checks.invariants import INVARIANTS, Restatement
from tree_conformance.exploring import examples
from tree_conformance.reply import Reply, read_reply
from tree_conformance.request import Request
from tree_conformance.running import run
from tree_conformance.session import Session
from tree_conformance.targets import Target

from judging import first_failure, report_on, session_for
from learners import FAULTS, PROFILES, TIES, VISIBILITIES
from reference_tree import Attribute
from reference_tree.missing import METHODS
from tree_conformance.adapters import reference
from tree_conformance.dialects.profile import read_profile
from tree_conformance.judge import judge, trees
from tree_conformance.strategies import requests

ARTICLE = read_profile("article")
QUICK = Search(shrink=False)
CATCHES = {
    "generated/complete-tables": "smooths-leaves",
    "generated/tiny-tables": "splits-on-zero-gain",
    "generated/gaps": "shares-evenly",
    "generated/discrete": "sends-unseen-value-first",
    "generated/weights": "counts-rows-for-rho",
    "generated/entropy": "uses-gini-for-entropy",
    "generated/max-depth": "grows-one-level-too-deep",
    "generated/min-leaf-weight": "needs-more-than-given-limit",
    "generated/many-classes": "labels-from-likeliest-leaf",
    "generated/many-columns": "writes-surrogates-unreversed",
    "generated/dozens-of-rows": "reads-first-thirty-two-rows",
    "generated/hundreds-of-rows": "stops-sweep-at-first-peak",
    "generated/dozens-of-columns": "takes-first-useful-column",
    "generated/many-values": "sends-unseen-value-first",
    "generated/lopsided-weights": "caps-weights-in-byte",
    "generated/deep-limits": "grows-one-level-too-deep",
    "generated/deep-trees": "never-splits-two-rows",
    "invariant/weight-is-conserved": "copies-gap-rows-whole",
    "invariant/probabilities-sum-to-one": "forgets-share-at-second-gap",
    "invariant/all-missing-query": "sends-query-down-heaviest-branch",
    "invariant/whole-weights": "rescales-weights-but-not-limit",
    "invariant/best-split": "takes-first-useful-column",
    "invariant/row-order": "cuts-only-where-sorted-labels-change",
    "invariant/column-order": "reads-query-columns-sorted-by-name",
    "invariant/class-names": "puts-absent-classes-last",
    "invariant/weight-is-copies": "drops-repeated-rows",
    "invariant/weight-scale": "caps-weights-in-byte",
    "invariant/zero-weight": "reads-zero-weight-as-one",
    "invariant/constant-column": "stops-at-constant-column",
    "invariant/all-missing-column": "reads-gap-as-zero",
    "invariant/order-preserving-map": "reads-zero-as-gap",
    "invariant/earlier-request": "reuses-tree-of-same-shape",
}


def reference_session(method):
    return Session(Target.of_handler(lambda: partial(reference.handle, missing=method)))


def one_column(values, labels, queries=(), weights=None, **options):
    rows, asked = (tuple((value,) for value in column) for column in (values, queries))
    return Request((Attribute("x"),), ("a", "b"), rows, tuple(labels), weights, options, asked)


@pytest.mark.parametrize("name", FAULTS)
def test_the_default_checks_catch_each_fault(name):
    fault = FAULTS[name]
    # The likeliest checks go first, only to save time.
    checks = sorted(all_checks(), key=lambda c: (c.id[0] != "c", fault.clause not in c.clauses))
    for visibility in ["tree"] + ["probabilities"] * (fault.shows_in != "tree"):
        session = session_for(name, visibility=visibility)
        assert any(check.run(session, QUICK).verdict == "fail" for check in checks), visibility


@pytest.mark.parametrize("check", all_checks(), ids=lambda check: check.id)
def test_each_check_catches_a_fault(check):
    if check.id.startswith("case/"):
        own = [f for f in FAULTS.values() if f.profile == check.data["profile"]]
        names = [f.name for f in sorted(own, key=lambda f: f.clause not in check.clauses)]
    else:
        names = [CATCHES[check.id]]
    assert any(check.run(session_for(name), QUICK).verdict == "fail" for name in names)


@pytest.mark.parametrize(("profile", "way"), list(product(PROFILES, range(3))))
def test_right_learners_raise_no_alarm(profile, way):
    seed = list(PROFILES).index(profile)
    how = {"ties": list(TIES)[(way + seed) % 3], "visibility": list(VISIBILITIES)[way]}
    report = report_on(profile=profile, seed=seed, budget=0.08, **how)
    assert [cause.trial.finding for cause in report.causes] == []
    verdicts = [trial.verdict for result in report.results for trial in result.trials]
    assert verdicts.count("pass") >= 0.98 * len(verdicts) > 150


@pytest.mark.parametrize("method", METHODS)
def test_the_reference_passes_and_each_invariant_holds_of_it(method):
    session = reference_session(method)
    report = run(session, [*INVARIANTS, *case_checks()], Search(budget=0.25))
    assert set(report.verdicts) == {"pass", "skipped"}
    # A restated table is judged on its own, so its invariant's conditions need a test of their own.
    for check in INVARIANTS:
        shape = check.conditions(session.profile)
        if isinstance(check, Restatement) and not isinstance(shape, str):
            for request in examples(requests(profile=session.profile, shape=shape), check.id, 12):
                pair = check.vary(request, Random(0), session.profile)
                reply = session.target.ask(pair.variant)
                assert pair.difference(reply, session.profile) is None, (check.id, request)


@pytest.mark.parametrize(
    "check",
    [c for c in INVARIANTS if c.id.endswith(("conserved", "one", "query", "best-split", "copies"))],
    ids=lambda check: check.id,
)
def test_a_broken_invariant_is_named(check):
    assert check.run(session_for(CATCHES[check.id]), QUICK).message.startswith("it does not hold")


@pytest.mark.parametrize(
    ("name", "clause", "as_if"),
    [
        ("forgets-rho", "F2", "rho were left out"),
        ("ignores-weights", "D1", "every weight above zero were 1"),
        ("reads-gap-as-zero", "M1", "a gap were the number 0"),
        ("grows-one-level-too-deep", "D5", "max_depth were one more"),
        ("sends-query-down-heaviest-branch", "F4", "a query with a gap took the heaviest child"),
    ],
)
def test_one_mistake_is_reported_once_by_name(name, clause, as_if):
    report = report_on(name, only=["generated/gaps", "generated/weights", clause], budget=0.3)
    assert [(c.clause, c.mistake and c.mistake.as_if) for c in report.causes] == [(clause, as_if)]
    assert len(report.causes[0].trial.request.rows) <= 5


def test_a_failure_that_needs_an_earlier_request_shows_both():
    (cause,) = report_on("reuses-tree-of-same-shape", only=["earlier-request"]).causes
    session = session_for("reuses-tree-of-same-shape")
    assert session.trial(cause.trial.earlier).verdict == "pass"
    assert session.trial(cause.trial.request).verdict == "fail"


def test_a_seed_reproduces_a_run_and_a_check_runs_alike_alone():
    def tables(only, seed):
        return [t.request for t in report_on(only=only, seed=seed, budget=0.1).results[-1].trials]

    assert tables(["gaps"], 1) == tables(["tiny-tables", "gaps"], 1) != tables(["gaps"], 2)


def test_a_shrunk_table_is_small():
    # Two rows share evenly anyway, so three is the least.
    assert len(first_failure("shares-evenly").causes[0].trial.request.rows) == 3


def test_a_wrong_split_is_told_in_a_sentence():
    # Cutting a, a, b, b after the first row gains 1/2 - 3/4 x 4/9 = 1/6, and in the middle 1/2.
    request = one_column([1, 2, 3, 4], "aabb", max_depth=1)
    root = {"weights": [2, 2], "attribute": "x", "threshold": 1.5, "children": [1, 2]}
    reply = {"labels": [], "nodes": [root, {"weights": [1, 0]}, {"weights": [1, 2]}]}
    (finding,) = judge(request, read_reply(reply, request), ARTICLE).findings
    assert finding.message == "node 0 split on x <= 1.5 (gain 1/6), but x <= 2.5 gains 1/2"


def test_answers_must_come_from_one_tied_tree():
    # a, b, a ties at depth 1. One tree gives 1 and 1/2 at the two ends, the other 1/2 and 1.
    request = one_column([1, 2, 3], "aba", [1, 3], max_depth=1)
    pure, mixed = (1.0, 0.0), (0.5, 0.5)
    replies = [Reply((0, 0), answers) for answers in product((pure, mixed), repeat=2)]
    assert [judge(request, reply, ARTICLE).passed for reply in replies] == [
        False,
        True,
        True,
        False,
    ]


def test_a_query_within_rounding_of_a_cut_is_undecided():
    # In floats the cut is 0.39999999999999997, so a right learner sends 0.4 to the high side.
    request, high = one_column([0.1, 0.7], "ab", [0.4]), Reply((1,))
    assert "rounding" in judge(request, high, ARTICLE).undecided
    assert judge(one_column([0.25, 0.75], "ab", [0.5]), high, ARTICLE).findings


def test_a_limit_has_slack_only_where_weights_are_inexact():
    stump = Reply((0,), ((0.5, 0.5),))
    inexact = one_column([1, 2], "ab", [1], (0.3, 0.3), min_leaf_weight=0.3)
    assert judge(inexact, stump, ARTICLE).passed
    exact = replace(inexact, weights=(0.25, 0.25), options={"min_leaf_weight": 0.25})
    assert judge(exact, stump, ARTICLE).findings


def test_an_enumeration_that_grows_too_large_is_undecided(monkeypatch):
    monkeypatch.setattr(trees, "_BASE_EFFORT", 0)
    monkeypatch.setattr(trees, "_EFFORT_PER_CELL", 1)
    report = report_on(only=["dozens-of-rows"], budget=0.1, visibility="labels", ties="last")
    assert report.results[0].tables["undecided"] > 0
    assert not report.causes


@pytest.mark.parametrize("shown", [{}, {"nodes": None}], ids=["tree", "answers"])
def test_a_chain_deeper_than_the_recursion_limit_is_judged(shown):
    # Weights that grow along the chain leave no tie, and each split peels off one end.
    request = one_column(range(1502), "ab" * 751, [0, 1, 1501], tuple(range(1000, 2502)))
    reply = read_reply(reference.answer(request.to_json()) | shown, request)
    assert judge(request, reply, ARTICLE).passed
