"""`check_copy` on a toy library, whose copies have planted faults."""

import copy
import math
from itertools import product

import numpy as np
import pytest

import toy_forest
from reference_tree import InputError
from toy_forest import RULES, ToyBooster, ToyForest, copy_by, faithful
from tree_conformance import CopyDiffers, check_copy
from tree_conformance.copies.model.reading import READERS

ROWS = np.random.default_rng(5).normal(size=(300, 4))


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    monkeypatch.setitem(READERS, "toy_forest", toy_forest.read_toy)


def fitted(trees=1, width=3, rows=30, seed=0, whole=False, **more):
    rng = np.random.default_rng(seed)
    table = rng.integers(-4, 5, (rows, width)) if whole else rng.normal(size=(rows, width)).round(2)
    return ToyForest(trees, seed, **more).fit(table, rng.integers(0, 3, rows).tolist())


def found(model, predict, **options):
    with pytest.raises(CopyDiffers) as raised:
        check_copy(model, predict, **options)
    return raised.value.comparison


def causes(model, predict, **options):
    return [one.cause for one in found(model, predict, **options).differences]


def edited(model, field, tree, node, change):
    other = copy.deepcopy(model)
    getattr(other, field)[tree, node] = change(getattr(model, field)[tree, node])
    return other.predict


@pytest.mark.parametrize("trees", [1, 4])
def test_a_faithful_copy_passes_and_every_node_is_reached(trees):
    model, visited = fitted(trees), set()

    def watched(node, x):
        visited.add((id(node), faithful(node, x)))
        return faithful(node, x)

    comparison = check_copy(model, copy_by(watched)(model))
    assert comparison.reached == comparison.nodes == sum(map(len, model.trees))
    assert len(visited) == comparison.nodes - trees


@pytest.mark.parametrize(("name", "trees"), list(product(RULES, [1, 4])))
def test_a_planted_rule_is_put_down_to_its_cause_and_a_node_that_breaks_it(name, trees):
    rule, cause = RULES[name]
    model = fitted(trees, whole=name == "strict")
    (one,) = found(model, predict := copy_by(rule)(model)).differences
    query = np.array([one.query], dtype=float)
    assert one.cause == cause
    assert np.allclose([one.expected, one.got], [model.predict_proba(query)[0], predict(query)[0]])
    _, number, *tree = one.place.split()
    node = model.trees[int(tree[2]) if tree else 0][int(number)]
    x = query[0, node["column"]]
    assert faithful(node, x) == one.goes_low != rule(node, x)


@pytest.mark.parametrize("name", RULES)
def test_rounding_can_be_accepted_and_nothing_else_is(name):
    rule, cause = RULES[name]
    model = fitted(4, whole=name == "strict")
    if cause == "rounding":
        assert "accepted:" in str(check_copy(model, copy_by(rule)(model), rounding=False))
    else:
        assert causes(model, copy_by(rule)(model), rounding=False) == [cause]


@pytest.mark.parametrize("name", ["gap", "threshold"])
def test_a_fault_at_one_node_is_found_whenever_any_query_shows_it(name):
    """Pure leaves often agree on both sides of a split, so the other cells must be well chosen."""
    model, shown = fitted(width=2, rows=40, whole=True), 0
    grid = np.array(list(product([math.nan, *np.arange(-4.5, 5, 0.5)], repeat=2)))
    grid = grid if name == "gap" else grid[~np.isnan(grid).any(axis=1)]
    for wrong in (node for node in model.trees[0] if node["low"] >= 0):

        def rule(node, x, wrong=wrong):
            hit = math.isnan(x) if name == "gap" else x == node["threshold"]
            return faithful(node, x) != (node is wrong and hit)

        predict = copy_by(rule)(model)
        if not np.allclose(predict(grid), model.predict_proba(grid)):
            shown += 1
            assert causes(model, predict) == [name]
    assert shown > 5


def test_the_report_of_a_stump():
    model = ToyForest().fit([[1], [2]], [0, 1])
    model.trees[0][0]["gap_low"] = True
    comparison = found(model, copy_by(lambda node, x: x <= node["threshold"])(model))
    # The threshold 1.5, and its two neighbours at each precision.
    assert (comparison.asked["threshold"], comparison.asked["rounding"]) == (1, 4)
    assert [line.strip() for line in str(comparison).splitlines()[2:]] == [
        "the answers are as if a gap at node 0 goes high in the copy and low in the model",
        "query [nan] gets [0, 1] from the copy, [1, 0] from the model",
        "gaps=False leaves these out",
        "1 with a value within rounding of the threshold:",
        "the answers are as if a value within rounding of the threshold at node 0 goes high"
        " in the copy and low in the model",
        "query [1.5000000000000002] gets [0, 1] from the copy, [1, 0] from the model",
        "rounding=False accepts these, on up to 5% of the given rows",
        "checked 3 of 3 nodes",
    ]


def test_a_wrong_leaf_is_found_where_the_model_is_mostly_sure_and_is_named():
    """Fewer than 1 row in 100 is positive, and rows alone miss some of these leaves."""
    model, missed_by_rows, tried = ToyBooster(base=-22), 0, 0
    assert (model.predict(ROWS) > 0.5).mean() < 0.01
    many = np.random.default_rng(6).normal(size=(20_000, 4))
    for tree in range(0, 30, 3):
        predict = edited(model, "value", tree, leaf := 7 + tree % 8, lambda value: value * 1.1)
        if abs(predict(many) - model.predict(many)).max() > 2e-5:
            tried += 1
            missed_by_rows += abs(predict(ROWS) - model.predict(ROWS)).max() < 1e-5
            (one,) = found(model, predict).differences
            assert f"node {leaf} of tree {tree}" in one.reason
            assert f"off by {model.value[tree, leaf] / 10:+.2g}"[:-1] in one.reason
    assert tried > 2 and missed_by_rows > 0


@pytest.mark.parametrize(
    ("field", "change"),
    [("threshold", lambda t: t + 0.01), ("column", lambda j: (j + 1) % 4), ("gap_low", np.invert)],
)
def test_a_wrong_split_is_named(field, change):
    model = ToyBooster()
    for tree in (3, 17):
        differences = found(
            model, edited(model, field, tree, 0, change), rounding=False
        ).differences
        assert {one.place for one in differences} == {f"node 0 of tree {tree}"}


def test_two_wrong_trees_get_no_innocent_node_blamed():
    model, other = ToyBooster(), ToyBooster()
    other.value[[4, 9]] *= 1.5
    (one,) = found(model, other.predict).differences
    assert one.place is None


def test_a_node_is_not_checked_where_no_fault_could_show():
    model = ToyForest().fit([[1], [2]], [0, 1])
    model.trees[0][2]["value"] = model.trees[0][1]["value"]
    assert "checked 2 of 3 nodes; at the other 1" in str(check_copy(model, model.predict_proba))


def logistic(scores):
    return 1 / (1 + np.exp(-scores))


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (lambda m, q: logistic(m.scores(q) + 0.25), "constant offset of 0.25"),
        (lambda m, q: logistic(m.scores(q) - m.leaves(q)[:, -1]), "is missing tree 29,"),
        (lambda m, q: logistic(m.leaves(q)[:, :20].sum(axis=1)), "is missing trees 20 to 29"),
        (lambda m, q: m.scores(q), "applies no link where the model applies the logistic"),
        (lambda m, q: logistic(2 * m.scores(q)), "before the link function, are 2 times"),
        (lambda m, q: 1 - m.predict(q), "in the order [1, 0]"),
    ],
)
def test_a_usual_reason_is_given_and_no_node(wrong, said):
    model = ToyBooster(scale=0.3)
    (one,) = found(model, lambda queries: wrong(model, queries)).differences
    assert said in one.reason and one.place is None


def test_a_forest_that_lacks_a_tree_averages_the_others():
    model, fewer = fitted(4), fitted(4)
    fewer.trees, fewer.count = fewer.trees[:3], 3
    assert "missing tree 3," in str(found(model, fewer.predict_proba))


def test_a_node_that_only_a_gap_reaches_is_reached_unless_gaps_are_barred():
    model = ToyForest().fit([[1], [2]], [0, 1])
    model.trees[0][0] |= {"threshold": math.inf, "gap_low": False}
    assert check_copy(model, model.predict_proba).checked == 3
    with pytest.raises(InputError, match="only 1 of its 3 nodes"):
        check_copy(model, model.predict_proba, gaps=False)


@pytest.mark.parametrize(("takes_gaps", "gaps"), [(False, True), (True, False)])
def test_no_gap_is_sent_where_none_is_taken(takes_gaps, gaps):
    model = fitted(takes_gaps=takes_gaps)
    strict = fitted(takes_gaps=False).predict_proba
    assert "none for gaps" in str(check_copy(model, strict, gaps=gaps))


@pytest.mark.parametrize(("error", "passes"), [(9e-6, True), (2e-5, False), (math.nan, False)])
def test_probabilities_may_be_off_by_1e_5(error, passes):
    model = fitted()

    def predict(queries):
        return np.array(model.predict_proba(queries)) + error

    if passes:
        check_copy(model, predict)
    else:
        assert causes(model, predict) == ["plain"]


@pytest.mark.parametrize("is_read", [True, False])
@pytest.mark.parametrize(("base", "scale"), [(0, 1e-9), (0, 1), (2e5, 1e3), (0, 1e12)])
def test_the_tolerance_follows_the_size_of_the_answers(base, scale, is_read):
    model = ToyBooster(base=base, scale=scale, is_classifier=False)
    given = model if is_read else model.predict

    def in_float32(queries):
        terms = np.column_stack([np.full(len(queries), base), model.leaves(queries)])
        return terms.astype(np.float32).cumsum(axis=1)[:, -1]

    check_copy(given, in_float32, rows=ROWS[:40])
    found(given, lambda queries: model.predict(queries) * (1 + 1e-4), rows=ROWS[:40])


def test_large_leaves_that_cancel_excuse_only_their_own_queries():
    model = ToyBooster(is_classifier=False)
    for part in (model.column, model.threshold, model.gap_low):
        part[-1] = part[0]
    model.value[[0, -1], 14] = 1e6, -1e6
    check_copy(
        model, lambda queries: model.leaves(queries).astype(np.float32).cumsum(axis=1)[:, -1]
    )
    found(model, lambda queries: model.predict(queries) + 1e-3)


def test_a_given_tolerance_is_absolute():
    model = ToyBooster(base=2e5, scale=500, is_classifier=False)
    check_copy(model, lambda queries: model.predict(queries) + 4, tolerance=5)
    found(model, lambda queries: model.predict(queries) + 0.01, tolerance=0.005)


def test_the_given_rows_are_compared():
    model = ToyBooster()

    def predict(queries):
        return np.where((queries == ROWS[7]).all(axis=1), 2, model.predict(queries))

    check_copy(model, predict)
    assert "of 300 given rows, 1 are answered" in str(found(model, predict, rows=ROWS))


def test_a_model_that_cannot_be_read_is_searched_and_no_coverage_is_claimed():
    model = ToyBooster(trees=5)
    comparison = check_copy(model.predict, model.predict, rows=ROWS)
    assert 20 < comparison.jumps <= 35 and "checked" not in str(comparison)
    with pytest.raises(InputError, match="give some real rows as rows="):
        check_copy(model.predict, model.predict)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (lambda m: lambda queries: m.predict(queries.astype(np.float32)), "rounding"),
        (lambda m: lambda queries: m.predict(np.nan_to_num(queries)), "gap"),
        (lambda m: edited(m, "threshold", 2, 0, lambda t: t + 1e-4), "plain"),
    ],
)
def test_a_search_finds_what_the_rows_alone_do_not(wrong, cause):
    model = ToyBooster(trees=5)
    assert np.allclose(wrong(model)(ROWS), model.predict(ROWS))
    assert cause in causes(model.predict, wrong(model), rows=ROWS)
    if cause == "rounding":
        check_copy(model.predict, wrong(model), rows=ROWS, rounding=False)
    else:
        assert causes(model.predict, wrong(model), rows=ROWS, rounding=False) == [cause]


def test_a_search_blames_no_gap_where_the_copy_is_wrong_without_one():
    model, rows = ToyBooster(trees=5), np.where(ROWS > 1, np.nan, ROWS)
    (one,) = found(model.predict, edited(model, "value", 2, 9, np.negative), rows=rows).differences
    assert one.cause == "plain" and None not in one.query


def test_a_lost_category_is_not_taken_for_rounding():
    rows = np.random.default_rng(0).integers(4, size=(50, 1)).astype(float)

    def one_hot(queries, codes=(0, 1, 2, 3)):
        return sum((code + 1.0) * (queries[:, 0] == code) for code in codes)

    found(one_hot, lambda queries: one_hot(queries, (0, 1, 3)), rows=rows, rounding=False)


def test_queries_go_in_batches_that_a_copy_may_spoil(monkeypatch):
    model, sizes = fitted(4), []
    monkeypatch.setattr("tree_conformance.copies.model.arrays.BATCH_CELLS", 32 * 100)

    def spoiling(queries):
        answers = model.predict_proba(queries)
        sizes.append(len(queries))
        queries[:] = 0
        return answers

    assert check_copy(model, spoiling) == check_copy(model, model.predict_proba)
    assert max(sizes) == 100


@pytest.mark.parametrize(
    "form",
    [
        lambda p: p[:, None, None],
        lambda p: [p[:, None]],
        lambda p: [{1: one, 0: 1 - one} for one in p],
        lambda p: ((p > 0.5).astype(int), np.c_[1 - p, p]),
        lambda p: [(p > 0.5).astype(int), [{0: 1 - one, 1: one} for one in p]],
    ],
)
def test_the_usual_forms_of_answers_are_read(form):
    model = ToyBooster(trees=3)
    check_copy(model, lambda queries: form(model.predict(queries)))
    found(model, lambda queries: form(model.predict(queries) * 0.9))


def test_labels_are_compared_where_the_copy_gives_them():
    model = ToyBooster(trees=3)
    comparison = found(model, lambda q: ((model.predict(q) > 0.7).astype(int), model.predict(q)))
    assert [one.reason for one in comparison.differences] == ["the copy says 0, and the model 1"]


@pytest.mark.parametrize("answer", [None, "yes", [[0.5, 0.5]], [{0: 1}], [[1], [1, 2]]])
def test_answers_of_another_form_fail(answer):
    with pytest.raises(CopyDiffers, match="the copy gave"):
        check_copy(fitted(), lambda queries: answer)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"model": len}, "cannot read this builtin"),
        ({"method": "transform"}, "has no method 'transform'"),
        ({"method": len}, "method must be the name"),
        ({"model": {}, "rows": ROWS}, "no method that predicts"),
        ({"model": "model.json"}, "not a path"),
        ({"predict": 3}, "must be a function"),
        ({"predict": "nowhere.onnx"}, "no file nowhere.onnx"),
        ({"rows": ROWS[:, :3]}, "3 columns, and the model takes 4"),
        ({"rows": ROWS[0]}, "its shape is"),
        ({"rows": ROWS[:0]}, "its shape is"),
        ({"tolerance": -1}, "at least 0"),
        ({"tolerance": 1}, "below 1"),
        ({"model": lambda queries: queries * math.nan, "rows": ROWS}, "itself failed"),
    ],
)
def test_bad_input_is_refused_with_its_cause(given, said):
    model = ToyBooster(trees=2)
    with pytest.raises(InputError, match=said):
        check_copy(**{"model": model, "predict": model.predict} | given)


def test_only_long_work_shows_its_progress(monkeypatch, capsys):
    model = ToyBooster(trees=2)
    check_copy(model, model.predict)
    assert not capsys.readouterr().err
    monkeypatch.setattr("tree_conformance.copies.model.shipping._QUIET_SECONDS", 0)
    check_copy(model, model.predict)
    assert capsys.readouterr().err.splitlines()[-1].startswith("check_copy: 100%")
