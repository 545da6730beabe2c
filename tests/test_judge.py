"""The judge catches each fault, accuses no right learner, and says what is wrong."""

import os
import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import product

import pytest

from judging import (
    GENERATED,
    Reply,
    Request,
    Sampling,
    Session,
    Target,
    all_checks,
    case_checks,
    fails,
    growth,
    judge,
    read_profile,
    read_reply,
    reference,
    report_on,
    run,
    session_for,
    session_with,
)
from learners import FAULTS, PROFILES, TIES, VISIBILITIES, make
from learners.beyond import WRONG
from reference_tree import Attribute
from reference_tree.missing import METHODS

pytestmark = pytest.mark.proof

ARTICLE = read_profile("article")
CATCHES = {
    "complete-tables": "smooths-leaves",
    "tiny-tables": "splits-on-zero-gain",
    "gaps": "shares-evenly",
    "discrete": "sends-unseen-value-first",
    "weights": "counts-rows-for-rho",
    "weighted-classes": "shares-queries-evenly-among-many-classes",
    "entropy": "uses-gini-for-entropy",
    "max-depth": "grows-one-level-too-deep",
    "min-leaf-weight": "needs-more-than-given-limit",
    "many-classes": "lumps-classes-past-fourth",
    "many-columns": "keeps-sixth-surrogate",
    "dozens-of-rows": "reads-first-thirty-two-rows",
    "hundreds-of-rows": "thins-cuts-past-twenty-values",
    "dozens-of-columns": "searches-six-columns",
    "groupings": "scores-first-two-branches",
    "many-values": "skips-column-of-many-values",
    "hundreds-of-values": "keeps-branches-in-byte",
    "no-gain": "splits-on-rounding-noise",
    "lopsided-weights": "caps-weights-in-byte",
    "far-apart-weights": "finds-last-child-by-subtraction",
    "lone-gaps": "overlooks-gaps-in-last-of-four-columns",
    "deep-limits": "grows-one-level-too-deep",
    "deep-trees": "overflows-stack-past-depth-twelve",
    "heavy-and-light": "drops-light-rows",
    "skewed-weights": "keeps-three-decimals-of-weight",
    "far-from-zero": "sums-midpoint-in-thirty-two-bits",
    "huge-and-tiny": "merges-close-values",
    "overflow": "overflows-midpoint",
    "neighbouring-floats": "rounds-midpoint-up",
    "awkward-names": "reads-names-as-numbers",
    "declared-values": "codes-values-in-six-bits",
    "declared-classes": "codes-classes-in-byte",
    "repeated-rows": "reads-first-thousand-rows",
    "idle-columns": "searches-hundred-columns",
    "long-batches": "repeats-first-block-of-queries",
    "two-oddities": "shares-queries-evenly-among-many-classes",
    "lifelike": "bins-past-five-hundred-values",
}
BY_A_CASE_ALONE = {
    "cuts-surrogates-on-shared-rows",
    "keeps-sixth-surrogate",
    "polls-tied-surrogates",
}
"""Without the tree, no generated table of seed 0 shows these."""


def one_column(values, labels, queries=(), weights=None, **options):
    rows, asked = (tuple((value,) for value in column) for column in (values, queries))
    return Request((Attribute("x"),), ("a", "b"), rows, tuple(labels), weights, options, asked)


@pytest.mark.parametrize("name", FAULTS)
def test_generated_tables_catch_each_fault(name):
    """The fixed cases are left out, since one written for a fault would hide a weaker generator."""
    fault = FAULTS[name]
    # The likeliest checks go first, only to save time.
    checks = sorted(
        all_checks(["generated/*", "invariant/*"]),
        key=lambda c: (CATCHES.get(c.id.partition("/")[2]) != name, fault.clause not in c.clauses),
    )
    for shown in ["tree"] + ["probabilities"] * (fault.shows_in != "tree"):
        tried = case_checks() if name in BY_A_CASE_ALONE and shown != "tree" else checks
        assert fails(session_for(name, visibility=shown), tried), shown


@pytest.mark.parametrize("check", GENERATED, ids=lambda check: check.id)
def test_each_generator_catches_a_fault(check):
    if (name := check.id.partition("/")[2]) in CATCHES:
        assert fails(session_for(CATCHES[name]), [check])
    else:
        learner = next(fault.learner for fault in WRONG.values() if fault.check in (name, check.id))
        assert fails(session_with(learner), [check])


@pytest.mark.parametrize("case", case_checks(), ids=lambda case: case.id)
def test_each_case_catches_a_fault(case):
    own = [fault for fault in FAULTS.values() if fault.profile == case.data["profile"]]
    ordered = sorted(own, key=lambda fault: fault.clause not in case.clauses)
    assert any(fails(session_for(fault.name), [case]) for fault in ordered)


@pytest.mark.parametrize(("profile", "way"), list(product(PROFILES, range(3))))
def test_right_learners_raise_no_alarm(profile, way):
    seed = list(PROFILES).index(profile)
    how = {"ties": list(TIES)[(way + seed) % 3], "visibility": list(VISIBILITIES)[way]}
    report = report_on(profile=profile, seed=seed, budget=0.08, **how)
    assert [cause.trial.finding for cause in report.causes] == []
    verdicts = [trial.verdict for trial in report.trials]
    assert verdicts.count("pass") >= 0.98 * len(verdicts) > 150


def test_surrogates_that_are_not_shown_are_not_blamed_for_rounding():
    class Discreet:
        def handle(self, message):
            reply = make(profile="article-surrogate").handle(message)
            for node in (reply or {}).get("nodes", ()):
                node.pop("surrogates", None)
            return reply

    assert not fails(session_with(Discreet), all_checks(only=["far-apart-weights"]))


@pytest.mark.parametrize("method", METHODS)
def test_the_reference_passes_the_cases_and_the_invariants(method):
    session = Session(Target.of_handler(lambda: partial(reference.handle, missing=method)))
    report = run(session, all_checks(only=["invariant/*", "case/*"]), Sampling(budget=0.2))
    assert set(report.verdicts) == {"pass", "skipped"}


def test_the_literal_learner_passes_what_it_can_afford():
    session = Session(Target.of_handler(lambda: partial(reference.handle, engine="literal")))
    report = run(session, all_checks(), Sampling(budget=0.05))
    assert (report.status, report.hello.name) == (0, "reference-literal")


def test_a_failure_that_needs_an_earlier_request_shows_both():
    (cause,) = report_on("reuses-tree-of-same-shape", only=["earlier-request"]).causes
    session = session_for("reuses-tree-of-same-shape")
    assert session.trial(cause.trial.earlier).verdict == "pass"
    assert session.trial(cause.trial.request).verdict == "fail"


def test_a_seed_reproduces_a_run_and_a_check_runs_alike_alone():
    def tables(only, seed):
        return [t.request for t in report_on(only=only, seed=seed, budget=0.1).results[-1].trials]

    assert tables(["gaps"], 1) == tables(["tiny-tables", "gaps"], 1) != tables(["gaps"], 2)


def test_a_seed_gives_the_same_tables_whatever_else_is_imported(tmp_path):
    (tmp_path / "mine.py").write_text("SIZES = [3, 7, 11, 0.5, 'red']")
    code = (
        "from judging import report_on; report = report_on(only=['gaps'], budget=0.1);"
        "print([trial.request.to_json() for trial in report.trials])"
    )
    first = "import hypothesis, random, mine; random.random();"
    paths = os.pathsep.join([str(tmp_path), os.path.dirname(__file__)])
    runs = [
        subprocess.check_output(
            [sys.executable, "-c", line], env=os.environ | {"PYTHONPATH": paths}
        )
        for line in (code, first + code)
    ]
    assert runs[0] == runs[1]


def test_a_threshold_of_seventeen_digits_is_its_double():
    request = one_column([0.1, 0.5], "ab", [0.3])
    root = {"attribute": "x", "threshold": "0.29999999999999999", "children": [1, 2]}
    reply = read_reply({"labels": ["a"], "nodes": [root, {}, {}]}, request)
    assert judge(request, reply, ARTICLE).passed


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


def test_an_answer_that_is_wrong_in_every_tree_is_named_before_any_tie_is_searched():
    # The root parts b, a, b from the four a. The three then tie, and no tree has both ends pure.
    request = one_column([1, 2, 3, 10, 11, 12, 13], "bab" + "aaaa", [1, 3, 12], max_depth=2)
    pure_b = (0.0, 1.0)
    (finding,) = judge(request, Reply((1, 1, 1), (pure_b,) * 3), ARTICLE).findings
    assert finding.message.startswith("query (12) got [0, 1], but its tree must give [1, 0]")


def test_a_query_within_rounding_of_a_cut_is_undecided():
    # In floats the cut is 0.39999999999999997, so a right learner sends 0.4 to the high side.
    request, high = one_column([0.1, 0.7], "ab", [0.4]), Reply((1,))
    assert "rounding" in str(judge(request, high, ARTICLE).undecided)
    assert judge(one_column([0.25, 0.75], "ab", [0.5]), high, ARTICLE).findings


def test_a_query_on_a_cut_is_not_accused_for_how_it_prints():
    # 2^-24 is the midpoint exactly, but it prints as 5.960464477539063e-08, a little above.
    request = one_column([0, 2**-23], "ab", [2**-24])
    assert not judge(request, Reply(labels=(0,)), ARTICLE).findings


def test_a_limit_has_slack_only_where_weights_are_inexact():
    stump = Reply((0,), ((0.5, 0.5),))
    inexact = one_column([1, 2], "ab", [1], (0.3, 0.3), min_leaf_weight=0.3)
    assert judge(inexact, stump, ARTICLE).passed
    exact = replace(inexact, weights=(0.25, 0.25), options={"min_leaf_weight": 0.25})
    assert judge(exact, stump, ARTICLE).findings


def test_an_enumeration_that_grows_too_large_is_undecided(monkeypatch):
    monkeypatch.setattr(growth, "_BASE_EFFORT", 0)
    monkeypatch.setattr(growth, "_EFFORT_PER_CELL", 1)
    report = report_on(only=["dozens-of-rows"], budget=0.1, visibility="labels", ties="last")
    assert report.results[0].tables["undecided"] > 0
    assert not report.causes


@pytest.mark.parametrize("shown", [{}, {"nodes": None}], ids=["tree", "answers"])
def test_a_chain_deeper_than_the_recursion_limit_is_judged(shown):
    # Weights that grow along the chain leave no tie, and each split peels off one end.
    request = one_column(range(1502), "ab" * 751, [0, 1, 1501], tuple(range(1000, 2502)))
    reply = read_reply(reference.answer(request.to_json()) | shown, request)
    assert judge(request, reply, ARTICLE).passed
