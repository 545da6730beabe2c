"""`probe` writes the built-in values that fit, and nothing that would let a bug pass."""

import json
import math

import pytest

from judging import ARTICLE, judge, probe_text, probed, report_of, session_with, text
from learners import FAULTS, make
from learners.beyond import RIGHT
from learners.beyond.stops import Stops
from learners.habits import HABITS
from learners.learner import Learner
from learners.lookalikes import LOOKALIKES
from tree_conformance.diagnose.evidence import Evidence
from tree_conformance.diagnose.search import ProfileSearch
from tree_conformance.diagnose.witnesses import gini_or_entropy

pytestmark = pytest.mark.proof


def taking(learner, *supports, tree=True):
    """With few features, which keeps a probe short."""

    class Narrow(learner):
        def hello(self, message):
            return {"protocol": 1, "supports": [*supports, "probabilities", *["tree"] * tree]}

    return Narrow


@pytest.mark.parametrize(
    ("learner", "supports", "stated"),
    [
        (FAULTS["forgets-rho"].learner, ["missing"], {"gap_score": "known-only"}),
        (LOOKALIKES["depth-of-twelve"], [], {"max_depth": 12}),
    ],
)
def test_a_built_in_value_is_written_and_a_run_then_passes(learner, supports, stated):
    fitted = probed(taking(learner, *supports)).fitted
    assert fitted.differences(ARTICLE) == stated
    assert (
        report_of(session_with(taking(learner, *supports), fitted), seed=1, budget=0.3).status == 0
    )


@pytest.mark.parametrize(
    ("learner", "axis"),
    [
        (HABITS["own-threshold"].learner, "threshold"),
        (LOOKALIKES["stops-when-nearly-pure"], "stopping"),
    ],
)
def test_what_no_value_fits_is_shown_with_an_any_that_is_not_written(learner, axis):
    report = probed(taking(learner))
    assert not any(setting.free for setting in report.fitted)
    assert f"If that is meant, add {json.dumps({axis: 'any'})[1:-1]}." in probe_text(report)


@pytest.mark.parametrize(
    ("name", "supports"),
    [
        ("ignores-weights", ["weights"]),
        ("skips-last-cut", []),
        ("copies-gap-rows-whole", ["missing"]),
        ("overflows-midpoint", []),
    ],
)
def test_a_bug_gets_no_value_and_stays_red(name, supports):
    learner = taking(FAULTS[name].learner, *supports)
    report = probed(learner)
    assert report.fitted == ARTICLE
    assert "No value covers this" in probe_text(report)


@pytest.mark.parametrize(
    ("name", "supports"),
    [
        ("thins-cuts-past-twenty-values", []),
        ("reads-queries-in-single-precision", []),
        ("labels-from-rounded-probabilities", ["weights"]),
        ("writes-six-digit-probabilities", []),
        ("merges-values-within-billionth", []),
        ("needs-weight-of-two-to-split", ["weights"]),
        ("takes-lightest-row-as-unit", ["weights", "missing"]),
        ("applies-rho-twice", ["missing", "gini", "entropy"]),  # Under Gini it is `shared-first`.
    ],
)
def test_no_value_stands_in_for_a_bug_that_fits_some_of_its_tables(name, supports):
    learner = taking(FAULTS[name].learner, *supports, tree=False)
    assert probed(lambda: learner("first", "probabilities")).fitted == ARTICLE


class EntropyForManyClasses(Learner):
    def impurity(self, weights):
        return self.entropy(weights) if len(weights) > 2 else self.gini(weights)


class ReadsSevenDigits(Learner):
    def read_number(self, cell):
        return float(f"{cell:.7g}") if abs(cell) < 1e300 else float(cell)


@pytest.mark.parametrize("learner", [EntropyForManyClasses, ReadsSevenDigits])
def test_neither_a_criterion_nor_a_precision_stands_in_for_a_bug(learner):
    narrow = taking(learner, tree=False)
    assert probed(lambda: narrow("first", "probabilities")).fitted == ARTICLE


@pytest.mark.parametrize("shown", ["probabilities", "labels"])
def test_a_depth_limit_is_measured_without_the_tree(shown):
    class Shallow(Learner):
        def is_deep_enough(self, node):
            return node.depth >= 7

        def hello(self, message):
            return {"protocol": 1, "supports": self.shows}

    assert probed(lambda: Shallow("first", shown)).fitted.differences(ARTICLE) == {"max_depth": 7}


@pytest.mark.parametrize(
    ("name", "shown", "seed"),
    [
        ("skips-last-cut", "probabilities", 0),
        ("fills-gap-from-previous-query", "tree", 1),
        ("reads-query-columns-sorted-by-name", "probabilities", 1),
    ],
)
def test_a_value_that_fits_by_chance_is_not_written(name, shown, seed):
    assert probed(lambda: make(name, visibility=shown), seed).fitted == ARTICLE


def test_a_near_miss_is_shown_with_its_counts_and_a_table_and_is_not_written():
    class RoundsRhoUp(Learner):
        def rho(self, known, rows):
            return math.ceil(2 * super().rho(known, rows)) / 2

    report = probed(taking(RoundsRhoUp, "missing"))
    assert report.fitted == ARTICLE
    (miss,), said = report.near_misses, probe_text(report)
    assert miss.cleared > 2 * len(miss.against) > 0
    assert 'Near miss, not written: "gap_score": "known-only"' in said
    assert f"It clears {miss.cleared} tables, and is contradicted by {len(miss.against)}" in said
    near = session_with(RoundsRhoUp, by=miss.changes)
    assert all(near.trial(trial.request).verdict == "fail" for trial in miss.against)


def test_a_faulty_form_of_a_value_is_named_and_gets_no_value():
    report = probed(taking(FAULTS["counts-rows-for-mean"].learner, "missing", "weights"))
    assert report.fitted == ARTICLE
    assert "a mean that ignores weights" in probe_text(report)


def test_entropy_is_told_from_gini_whatever_else_is_still_free():
    free = ARTICLE.but({"min_leaf_weight": "any", "stopping": "any"})
    session = session_with(Learner, by=free)
    for table in gini_or_entropy():
        reply = session.ask(table.with_options(criterion="entropy")).reply
        assert "split" in {finding.fault for finding in judge(table, reply, free).findings}


def test_what_only_rounding_needs_is_not_written_into_the_profile():
    class Rounds(Learner):
        def gain(self, before, parts):
            return super().gain(before, parts) + 1e-17 * (sum(map(sum, parts)) % 3 == 0)

        def least_gain(self, node):
            return 0

    report = probed(taking(Rounds))
    assert report.fitted == ARTICLE and report.causes


class Limited(Stops, min_split_weight=11, max_leaves=13):
    pass


class LimitedRegressor(RIGHT["regressor"], Stops, min_split_weight=5):
    def hello(self, message):
        return {"protocol": 1, "supports": ["squared_error", "regression-only"]}


@pytest.mark.parametrize(
    ("learner", "stated"),
    [
        (taking(Limited), {"min_split_weight": 11, "max_leaves": 13}),
        (LimitedRegressor, {"min_split_weight": 5}),
    ],
)
def test_whole_number_limits_are_found(learner, stated):
    evidence = Evidence(session_with(learner, by="article"))
    search = ProfileSearch(evidence)
    search.fit()
    assert search.profile.differences(ARTICLE) == stated


@pytest.mark.parametrize(
    "learner", [LOOKALIKES["depth-of-twelve"], RIGHT["impurity-pruner"], RIGHT["least-gain"]]
)
def test_no_other_rule_is_taken_for_a_limit(learner):
    assert Evidence(session_with(taking(learner))).limits == {}


def test_a_cost_is_left_for_the_maintainer_to_declare():
    report = report_of(
        session_with(taking(RIGHT["impurity-pruner"])), ["dozens-of-rows"], budget=0.1
    )
    assert report.fitted == ARTICLE
    assert "If it prunes" in probe_text(report) and "If it prunes" in text(report)


def test_a_stated_cost_that_is_wrong_is_blamed_and_its_leaves_are_counted():
    session = session_with(
        taking(RIGHT["impurity-pruner"]), {"pruning": "impurity", "leaf_cost": 0.03}
    )
    report = report_of(session, ["stop-rules"], budget=0.1)
    assert report.causes[0].clause == "T4"
    assert f"decided: {report.clauses['T4']['checked']} by pruning" in text(report)
    assert report.clauses["T4"]["checked"] > 8
