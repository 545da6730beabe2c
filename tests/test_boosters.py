"""XGBoost and LightGBM as learners, and the profile values that they need."""

from fractions import Fraction

import pytest

from judging import Request, Sampling, Session, Target, all_checks, judge, read_profile, read_reply
from reference_tree import Attribute

EDGE = 1.0000000180025095e-35


def findings(profile, rows, labels, nodes, **options):
    rows = tuple(row if isinstance(row, tuple) else (row,) for row in rows)
    attributes = tuple(map(Attribute, "xy"[: len(rows[0])]))
    request = Request(attributes, ("a", "b"), rows, tuple(labels), options=options)
    reply = read_reply({"labels": [], "nodes": nodes}, request)
    return judge(request, reply, read_profile(profile)).findings


def cut(threshold, children=(1, 2), attribute="x", **more):
    return {"attribute": attribute, "threshold": threshold, "children": list(children), **more}


@pytest.mark.parametrize(
    ("rows", "right", "wrong"),
    [
        ([-1, 3], -EDGE, 1),
        ([-1, 3], EDGE, 1),
        ([0, 2], EDGE, 1),
        ([-2, 0], -EDGE, -1),
        ([1, 3], 2, 1.5),
    ],
)
def test_cuts_hug_zero(rows, right, wrong):
    assert not findings("lightgbm", rows, "ab", [cut(right), {}, {}])
    assert [f.fault for f in findings("lightgbm", rows, "ab", [cut(wrong), {}, {}])] == [
        "threshold"
    ]


def test_table_wide_cuts_may_keep_a_run_of_neighbours_together():
    """Where y is 0, x is 1 or 1 + 20 steps. The other rows may fill the steps between."""
    step, nodes = Fraction(1, 2**52), [cut(EDGE, attribute="y"), {}, {}]
    for between, faults in ((range(1, 20), []), ([10] * 19, ["leaf"])):
        rows = [(1, 0), (float(1 + 20 * step), 0), *((float(1 + n * step), 1) for n in between)]
        found = findings("lightgbm", rows, "ba" + "a" * 19, nodes)
        assert [f.fault for f in found if f.node == 1] == faults


@pytest.mark.parametrize(
    ("profile", "gappy", "sides"),
    [
        ("xgboost", False, [0]),
        ("xgboost", True, [1]),
        ("lightgbm", False, [0]),
        ("lightgbm", True, [0, 1]),
    ],
)
def test_the_side_of_a_gap_that_a_node_never_saw(profile, gappy, sides):
    rows = [(1, 1), (3, 1), *[(None if gappy else 1, 3)] * 3, *[(3, 3), (1, 3)] * gappy]
    for side in (0, 1):
        nodes = [cut(2, attribute="y"), cut(2, (3, 4), missing_to=side), {}, {}, {}]
        found = findings(profile, rows, "a" + "b" * (len(rows) - 1), nodes)
        assert any(f.fault == "missing-to" for f in found) == (side not in sides)


@pytest.mark.parametrize(("last", "idle"), [((2, 2), True), ((2, 1), False)])
def test_a_column_is_idle_above_only_if_it_gained_nothing_there(last, idle):
    found = findings("article", [(1, 2), (1, 1), (1, 1), last], "bbaa", [cut(1.5), {}, {}])
    (leaf,) = (f for f in found if f.node == 1)
    assert ("idle-above" in leaf.traits) == idle


@pytest.mark.parametrize(("limit", "just"), [(2, True), (1, False)])
def test_a_lost_split_just_meets_the_limit(limit, just):
    (leaf,) = findings("article", [1, 1, 2, 2], "aabb", [{}], min_leaf_weight=limit)
    assert ("just-meets-limit" in leaf.traits) == just


@pytest.mark.peers
@pytest.mark.parametrize(
    ("name", "check", "said"),
    [("xgboost", "heavy-and-light", "all have one class"), ("lightgbm", "overflow", "is a leaf")],
)
def test_generation_finds_a_boosters_defect(name, check, said):
    with Target.named(name) as target:
        result = all_checks(only=[f"generated/{check}"])[0].run(Session(target), Sampling())
    assert any(said in trial.finding.message for trial in result.failures)
