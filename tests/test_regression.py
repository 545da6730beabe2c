"""Regression, on trees that are worked by hand."""

import json
import re
import statistics
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from judging import (
    ARTICLE,
    REGRESSION,
    AdapterError,
    ClassAdapter,
    Problem,
    Request,
    Session,
    Target,
    as_html,
    drafted,
    judge,
    out_of_scope,
    read_hello,
    read_reply,
    report_of,
    session_with,
    text,
)
from learners.beyond import RIGHT, WRONG
from reference_tree import Attribute, InputError
from test_cases import SPEC, validator
from tree_conformance.checks.comparing import change_in
from tree_conformance.cli import main
from tree_conformance.judge.table.node import Node

PAGE = (SPEC / "beyond.md").read_text("utf-8")
EXAMPLES = re.findall(r"(?m)^\| `(\w+)` \| `([\d: ]+)` \| `([\d/ ]+)` \|$", PAGE)


def column(targets, criterion="squared_error", weights=None, **options):
    rows = tuple((x,) for x in range(1, len(targets) + 1))
    request = Request((Attribute("x"),), (), rows, (), weights, options, rows)
    return request.with_targets(targets, criterion)


def judged(request, predictions):
    return judge(request, read_reply({"predictions": predictions}, request), ARTICLE)


@pytest.mark.parametrize(("criterion", "rows", "answers"), EXAMPLES, ids=REGRESSION)
def test_an_example_is_the_only_right_answer(criterion, rows, answers):
    targets = [int(row.partition(":")[2]) for row in rows.split()]
    request = column(targets, criterion, max_depth=1)
    average = statistics.median if criterion == "absolute_error" else statistics.fmean
    for cut in range(len(targets)):
        got = [average(side) for side in (targets[:cut], targets[cut:]) for _ in side]
        is_the_example = got == [float(Fraction(answer)) for answer in answers.split()]
        assert judged(request, got).passed == is_the_example
    assert judged(request, answers.split()).passed


def test_the_pages_messages_are_valid_and_true():
    sent, answered = map(json.loads, re.findall(r"(?s)```json\n(.*?)```", PAGE))
    validator("protocol.schema.json#/$defs/request").validate(sent)
    validator("protocol.schema.json#/$defs/reply").validate(answered)
    request = Request.from_json(sent)
    assert request.to_json() == sent
    assert judge(request, read_reply(answered, request), ARTICLE).passed


@pytest.mark.parametrize(
    ("answer", "right"), [(1.99, False), (2, True), (4.2, True), (5.01, False)]
)
def test_any_median_is_right(answer, right):
    request = column([1, 2, 5, 9], "absolute_error", max_depth=0)
    judgement = judged(request, [answer] * 4)
    assert judgement.passed if right else judgement.findings[0].message.endswith("give 2 to 5")


def test_the_cut_under_weighted_absolute_error():
    """The three cuts leave errors of 2, 1 and 2. scikit-learn 1.7.2 takes another than the best."""
    request = column([0, 0, 1, 0], "absolute_error", (2, 1, 2, 1), max_depth=1)
    assert judged(request, [0, 0, 1, 1]).passed
    assert judged(request, [0, 0, 0, 0]).findings


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error"])
@pytest.mark.parametrize(
    "targets", [[2**30 + 3, 2**30 + 6], [3 / 2**30, 6 / 2**30], [1e14, 1e14 + 4], [1, 2, 1e9]]
)
def test_no_offset_scale_or_outlier_excuses_a_lost_split(targets, criterion):
    request, mean = column(targets, criterion), statistics.fmean(targets[:2])
    assert judged(request, targets).passed
    assert judged(request, [mean, mean, *targets[2:]]).findings


def test_free_leaves_and_no_tree_leave_nothing_checked_but_the_laws():
    request, profile = column([1, 2]), ARTICLE.but({"leaf": "any"})
    inside, outside = (read_reply({"predictions": [x, x]}, request) for x in (1.2, 2.1))
    assert judge(request, inside, profile).coverage.checks_nothing
    assert "the targets run from 1 to 2" in judge(request, outside, profile).findings[0].message


def test_neighbouring_doubles_for_targets_are_undecided():
    assert judged(column([1, 1 + 2**-52]), [1, 1]).undecided


@pytest.mark.parametrize("criterion", REGRESSION)
def test_a_sweep_gives_each_cut_its_plain_score(criterion):
    for rng in map(Random, range(30)):
        weights = tuple(rng.choice((1, 0.3, 40)) for _ in range(12))
        request = column([rng.randint(1, 9) for _ in weights], criterion, weights)
        root, rows = Node.root(problem := Problem(request, ARTICLE)), list(range(12))
        for at, gain in root.sweep.cuts(rows, rows, 0, float("-inf")):
            sides = [root.rows.tally(side) for side in (rows[: at + 1], rows[at + 1 :])]
            assert gain == pytest.approx(problem.loss.score(sides), abs=1e-12)


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"options": {}}, "targets need a criterion"),
        ({"options": {"criterion": "gini"}}, "targets need a criterion"),
        ({"targets": [1, "a"]}, "a target"),
        ({"targets": [1, None]}, "a target"),
        ({"targets": [1]}, "1"),
    ],
)
def test_a_wrong_request_is_refused(change, says):
    with pytest.raises(InputError, match=says):
        Request.from_json(column([1, 2]).to_json() | change)


def test_poisson_is_sent_no_negative_target_and_not_only_zeros():
    assert out_of_scope(column([-1, 2], "poisson"), ARTICLE)
    assert out_of_scope(column([0, 2], "poisson", (1, 0)), ARTICLE)
    assert not out_of_scope(column([0, 2], "poisson"), ARTICLE)


def test_regression_only_needs_a_criterion():
    with pytest.raises(AdapterError, match="needs a criterion"):
        read_hello({"protocol": 1, "supports": ["regression-only"]})


@pytest.mark.parametrize(
    ("targets", "old", "new", "changed"),
    [
        ([1, 2], 1.5, 1.5 + 1e-12, False),
        ([1, 2], 1.5, 1.501, True),
        ([2**30, 2**30 + 1], 2**30 + 0.5, 2**30 + 0.6, True),
        ([1, 2, 1e9], 1.5, 1.501, True),
        ([1e-9, 2e-9], 1.5e-9, 1.501e-9, True),
    ],
)
def test_a_recording_tells_a_change_from_rounding(targets, old, new, changed):
    request = column(targets).with_queries([(1,)])
    replies = (read_reply({"predictions": [number]}, request) for number in (old, new))
    assert bool(change_in(request, *replies, ARTICLE)) == changed


def test_a_recording_of_a_regressor_notices_what_any_excuses():
    def session(learner):
        return session_with(learner, by={"leaf": "any", "sums": "float32"})

    class Rounding(RIGHT["regressor"]):
        def predict(self, query):
            return round(super().predict(query), 3)

    known = drafted(session(RIGHT["regressor"]), only=["squared-error"])
    assert report_of(session(RIGHT["regressor"]), ["known/*"], known=known).status == 0
    (cause,) = report_of(session(Rounding), ["known/*"], known=known).causes
    assert cause.kind == "changed"


def test_a_report_shrinks_targets_and_speaks_of_them():
    report = report_of(
        session_with(WRONG["answers-median-for-mean"].learner), ["squared-error"], budget=0.2
    )
    cause = report.causes[0]
    assert (cause.clause, sorted(cause.trial.request.targets)) == ("R4", [0, 1])
    assert "target" in text(report) and "class" not in text(report)
    assert "predicts 0" in as_html(report)


def test_audit_takes_the_label_for_targets(tmp_path, monkeypatch, capsys):
    (tmp_path / "sales.csv").write_text("size,price\n1,2.5\n2,4\n3,4.0\n4,9\n")
    (tmp_path / "names.csv").write_text("size,price\n1,low\n2,high\n")
    monkeypatch.chdir(Path(__file__).parent)
    audit = ["test_regression:Mean", "--label", "price"]
    assert main(["audit", str(tmp_path / "sales.csv"), *audit]) == 0
    assert main(["audit", str(tmp_path / "sales.csv"), *audit, "--profile", "article"]) == 1
    assert "got 4.875" in capsys.readouterr().out
    assert main(["audit", str(tmp_path / "names.csv"), *audit]) == 2
    assert "has to hold numbers" in capsys.readouterr().err


class Mean:
    """One leaf, whatever the criterion is called."""

    _estimator_type = "regressor"
    profile = {"base": "article", "max_depth": 0}  # noqa: RUF012

    def __init__(self, criterion="mse"):
        self.criterion = criterion

    def fit(self, X, y):
        self.answer = (statistics.median if self.is_robust() else statistics.fmean)(y)

    def is_robust(self):
        return False

    def predict(self, X):
        return [self.answer] * len(X)


class MeanOrMedian(Mean):
    def is_robust(self):
        return self.criterion in ("mae", "absolute_error")


@pytest.mark.parametrize(
    ("learner", "arguments", "criteria"),
    [
        (Mean, {}, {"squared_error"}),
        (MeanOrMedian, {}, {"squared_error", "absolute_error"}),
        (MeanOrMedian, {"criterion": "mae"}, {"absolute_error"}),
    ],
)
def test_a_class_is_judged_under_the_criteria_that_it_heeds(learner, arguments, criteria):
    session = Session(Target.of_handler(lambda: ClassAdapter(learner, arguments).handle, True))
    assert session.hello.supports == {"regression-only", "missing", *criteria}
    assert report_of(session, ["tiny-tables"], budget=0.2).status == 0


def test_a_regressor_that_does_not_say_so_is_told_how_to():
    unmarked = type("Unmarked", (Mean,), {"_estimator_type": None})
    request = column([1, 2]).with_options(criterion=None)
    assert (
        '_estimator_type = "regressor"' in ClassAdapter(unmarked).answer(request.to_json())["error"]
    )
