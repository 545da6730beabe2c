"""Categories by the hundred, criteria that are only approximated, and what a class is sent."""

from collections import Counter
from itertools import accumulate

import pytest

from judging import (
    ClassAdapter,
    Sampling,
    all_checks,
    fails,
    probe_text,
    probed,
    report_of,
    request_from,
    session_with,
)
from learners import FAULTS
from learners.beyond import RIGHT
from learners.learner import Learner
from learners.model import Question, added

MANY = all_checks(["hundreds-of-values"])
OneAgainstRest = FAULTS["splits-one-value-from-rest"].learner


class SortsValues(Learner):
    """For two classes: the values in order of the second's share, cut at each place."""

    profile = {"discrete": "sorted-groups"}  # noqa: RUF012
    most_cuts = 1000

    def key(self, tally):
        return tally[1] / sum(tally)

    def groupings(self, column, values, tallies):
        values, tallies = zip(*sorted(zip(values, tallies), key=lambda pair: self.key(pair[1])))
        below, above = accumulate(tallies, added), list(accumulate(tallies[::-1], added))[-2::-1]
        sides = enumerate(zip(below, above[: self.most_cuts]), start=1)
        return [(Question(column, groups=(values[:n], values[n:])), list(two)) for n, two in sides]


class SortsByCount(SortsValues):
    def key(self, tally):
        return tally[1]


class TriesFewCuts(SortsValues):
    most_cuts = 32


@pytest.mark.proof
@pytest.mark.parametrize("shown", ["tree", "probabilities"])
def test_past_twelve_values_two_groups_are_judged_by_the_sorted_cuts(shown):
    report = report_of(session_with(lambda: SortsValues("last", shown)), ["hundreds-of-values"])
    assert report.tables == {"pass": 12}
    assert max(len(set(trial.request.rows)) for trial in report.trials) > 255
    for wrong in (SortsByCount, TriesFewCuts):
        assert fails(session_with(lambda: wrong("last", shown)), MANY), wrong  # noqa: B023


@pytest.mark.proof
def test_past_twelve_values_one_against_the_rest_is_judged():
    class SkipsHighCodes(OneAgainstRest):
        def groupings(self, column, values, tallies):
            return super().groupings(column, values, tallies)[:256]

    rule = {"discrete": "one-against-rest"}
    assert not fails(session_with(OneAgainstRest, rule), MANY, Sampling(budget=0.2))
    assert fails(session_with(SkipsHighCodes, rule), MANY)


@pytest.mark.parametrize(
    ("rule", "verdict"), [("one-against-rest", "fail"), ("one-against-rest-and-gaps", "pass")]
)
def test_rows_with_a_gap_may_have_to_stay_with_the_rest(rule, verdict):
    # With the gaps beside p, both sides are pure. If the gaps stay with the rest, q is the best to
    # split off: that leaves a Gini of 5/7 x 8/25, where p would leave 5/7 x 12/25.
    table = {"rows": [["p"], ["p"], ["q"], ["q"], ["r"], [None], [None]], "labels": list("aabbbaa")}
    root = {"attribute": "x0", "values": [["q"], ["p", "r"]], "children": [1, 2], "missing_to": 1}
    reply = {"labels": [], "nodes": [root, {"weights": [0, 2]}, {"weights": [4, 1]}]}

    class Replies(Learner):
        def answer(self, request):
            return reply

    profile = {"discrete": rule, "gap_score": "each-side", "gap_training": "learned-side"}
    request = request_from(table | {"queries": [], "max_depth": 1})
    assert session_with(Replies, profile).trial(request).verdict == verdict


class SplitsBySquares(RIGHT["regressor"]):
    """Under absolute error it splits as under squared error, and only its leaves are medians."""

    def impurity(self, weights):
        return (
            self.variance(weights)
            if self.criterion == "absolute_error"
            else super().impurity(weights)
        )


class AnswersMeans(SplitsBySquares):
    def medians(self, weights):
        return [self.mean(weights)]


def test_where_a_criterion_is_only_approximated_its_leaves_are_still_judged():
    checks, few = all_checks(["absolute-error", "squared-error"]), Sampling(budget=0.3)
    approximated = {"approximated": "absolute_error"}
    assert fails(session_with(SplitsBySquares), checks, few)
    assert not fails(session_with(SplitsBySquares, approximated), checks, few)
    assert fails(session_with(AnswersMeans, approximated), checks, few)


class ByName:
    def fit(self, X, y):
        self.labels, self.usual = (
            {x[0]: label for x, label in zip(X, y)},
            Counter(y).most_common()[0][0],
        )

    def predict(self, X):
        return [self.labels.get(x[0], self.usual) for x in X]


class ByOrder(ByName):
    def predict(self, X):
        lowest = min(self.labels)
        return [self.labels[lowest if x[0] <= lowest else max(self.labels)] for x in X]


class NumbersOnly(ByName):
    def fit(self, X, y):
        super().fit([[float(cell) for cell in x] for x in X], y)


class SaysNo(ByName):
    supports = "missing"


@pytest.mark.parametrize("learner", [ByName, ByOrder, NumbersOnly, SaysNo])
def test_a_class_is_sent_categories_if_it_treats_them_as_names(learner):
    assert ("discrete" in ClassAdapter(learner).hello()["supports"]) == (learner is ByName)


@pytest.mark.proof
@pytest.mark.parametrize("side", [0, 1])
def test_a_leaf_limit_that_is_off_by_one_on_one_side_is_a_near_miss(side):
    class OffByOne(Learner):
        def admissible(self, parts):
            return sum(parts[side]) > 5 and sum(parts[1 - side]) >= 5

        def hello(self, message):
            return {"protocol": 1, "supports": ["probabilities", "tree"]}

    report = probed(OffByOne)
    assert not report.fitted.min_split_weight.number
    assert 'Near miss, not written: "min_leaf_weight": 5' in probe_text(report)
