"""Kinds of real job on which a careless check passes a wrong copy, or accuses a right one."""

from importlib import import_module
from importlib.metadata import version

import numpy as np
import pytest

from reference_tree import InputError
from test_shipped_models import as_read, built, found, own
from tree_conformance import check_copy
from tree_conformance.copies.converters import reload

pytestmark = [pytest.mark.peers, pytest.mark.filterwarnings("ignore")]


def causes(model, predict, **options):
    return [one.cause for one in found(model, predict, **options).differences]


def with_labels(model, change=lambda labels: labels):
    return lambda queries: (change(model.predict(queries)), model.predict_proba(queries))


def saved(folder, model, rows, **options):
    from skl2onnx import to_onnx

    graph = to_onnx(model, rows[:1], options=options or None)
    (path := folder / "model.onnx").write_bytes(graph.SerializeToString())
    return path


def each_tree(change):
    return lambda trees: [change(tree) for tree in trees]


BREAKS = {
    "leaves": each_tree(lambda tree: vars(tree) | {"value": tree.value * 1.05}),
    "thresholds": each_tree(lambda tree: vars(tree) | {"threshold": tree.threshold + 1e-4}),
    "gaps": each_tree(lambda tree: vars(tree) | {"gap_low": tree.gap_low == 0}),
    "columns": each_tree(lambda tree: vars(tree) | {"column": tree.column * 0}),
    "no splits": each_tree(lambda tree: vars(tree) | {"low": tree.low * 0 - 1}),
    "a circle": each_tree(lambda tree: vars(tree) | {"high": tree.high * 0}),
    "a lost tree": lambda trees: list(map(vars, trees[:-1])),
    "a lost field": each_tree(lambda tree: vars(tree)["renamed"]),
}


@pytest.mark.parametrize("name", BREAKS)
@pytest.mark.parametrize(
    ("reader", "code"),
    [
        ("scikit_learn", "ensemble.RandomForestRegressor(**few, max_depth=3).fit(X, z)"),
        ("xgboost", "xgboost.XGBClassifier(**few, max_depth=3).fit(X, two)"),
        ("lightgbm", "lightgbm.LGBMClassifier(**quiet, max_depth=3).fit(X, y)"),
    ],
)
def test_a_broken_reader_yields_no_pass_without_rows(monkeypatch, reader, code, name):
    module = import_module(f"tree_conformance.copies.model.reading.{reader}_model")
    right, model = module.forest_of, built(code)

    def broken(trees, *more):
        return right([type(trees[0])(**fields) for fields in BREAKS[name](trees)], *more)

    monkeypatch.setattr(module, "forest_of", broken)
    with pytest.raises(InputError, match=r"cannot read.*rows="):
        check_copy(model, own(model))


@pytest.mark.parametrize(
    "code",
    [
        "tree.DecisionTreeRegressor(categorical_features=[3], max_depth=4).fit(X, z)",
        "tree.ExtraTreeClassifier(categorical_features='from_dtype', max_depth=5).fit(kinds, y)",
        "ensemble.RandomForestClassifier(**few, categorical_features=['d']).fit(kinds, two)",
        "ensemble.ExtraTreesRegressor(**few, categorical_features=[3], max_depth=4).fit(X, z)",
    ],
)
def test_the_categories_of_scikit_learns_trees_are_read(code):
    if tuple(map(int, version("scikit-learn").split(".")[:2])) < (1, 10):
        pytest.skip("they came with 1.10, and `tox -e newest` runs this")
    model = built(code.replace(").fit", ", random_state=0).fit"))
    predict = as_read(model).predict
    comparison = check_copy(model, predict)
    assert comparison.checked > 0.9 * comparison.nodes
    assert "plain" in causes(model, lambda queries: predict(queries * [1, 1, 1, 0]))


@pytest.mark.parametrize(
    "code",
    [
        "xgboost.XGBRegressor(**few, objective='reg:quantileerror', quantile_alpha=[0.4, 0.5])",
        "xgboost.XGBClassifier(**few, objective='binary:logitraw')",
        "xgboost.XGBClassifier(**few, objective='binary:hinge')",
        "lightgbm.LGBMRegressor(**quiet, reg_sqrt=True)",
    ],
)
def test_a_model_with_an_odd_link_is_read_searched_or_refused(code):
    model, rows = built(f"{code}.fit(X, {'two' if 'Class' in code else 'z'})"), built("X[:30]")
    try:
        comparison = check_copy(model, own(model))
        assert 2 * comparison.checked >= comparison.nodes
    except InputError:
        assert check_copy(model, own(model), rows=rows).jumps
    found(model, lambda queries: own(model)(queries + 0.2), rows=rows)


@pytest.mark.onnx
def test_a_forests_onnx_file_has_other_labels_at_ties(tmp_path):
    rows = built("full.astype('float32')")
    model = built("ensemble.RandomForestClassifier(20, random_state=0).fit(full, two)")
    path = saved(tmp_path, model, rows)
    assert causes(model, path, gaps=False) == ["tie"]
    check_copy(model, path, gaps=False, ties=False)


@pytest.mark.parametrize(
    "code",
    [
        "tree.DecisionTreeClassifier(max_depth=3).fit(X, np.c_[two, y > 1])",
        "xgboost.XGBClassifier(**few).fit(X, np.c_[two, y > 1])",
    ],
)
def test_the_labels_of_every_output_are_compared(code):
    check_copy(model := built(code), with_labels(model))
    for inverted in ([1, 1], [0, 1]):
        wrong = with_labels(model, lambda labels, own=inverted: abs(labels - own))
        assert causes(model, wrong, ties=False) == ["label"]


@pytest.mark.parametrize("name", ["ensemble.RandomForest", "xgboost.XGB", "lightgbm.LGBM"])
def test_a_subclass_may_have_its_own_cut_off(name):
    class Cautious(built(f"{name}Classifier")):
        def predict(self, X):
            return (self.predict_proba(X)[:, 1] > 0.6).astype(int)

    model = Cautious(n_estimators=8, max_depth=3, random_state=0, n_jobs=1).fit(*built("X, two"))
    check_copy(model, with_labels(model))
    uncut = lambda q: (model.predict_proba(q).argmax(axis=1), model.predict_proba(q))  # noqa: E731
    assert "label" in causes(model, uncut)


@pytest.mark.parametrize("steps", ["", "pipeline.make_pipeline"])
@pytest.mark.parametrize("method", ["decision_function", "predict"])
def test_a_copy_of_another_method_differs_unless_that_is_named(steps, method):
    model = built(f"{steps}(ensemble.GradientBoostingClassifier(n_estimators=9)).fit(full, two)")
    predict, rows = getattr(model, method), built("full[:30]")
    assert f'method="{method}"' in str(found(model, predict, rows=rows))
    comparison = check_copy(model, predict, rows=rows, method=method)
    assert bool(comparison.checked) == (method == "decision_function" and not steps)
    found(model, lambda queries: predict(queries + 0.3), rows=rows, method=method)


def test_a_wrong_sign_on_whole_numbers_is_not_accepted_as_rounding():
    rows = built("(full[:60] * 2).round()")
    steps = "preprocessing.FunctionTransformer(np.nan_to_num), xgboost.XGBClassifier(**few)"
    model = built(f"pipeline.make_pipeline({steps})").fit(rows, built("y[:60]"))

    def inclusive(queries):
        return model.predict_proba(np.nextafter(queries.astype("float32"), np.float32(-np.inf)))

    assert "rounding" in causes(model, inclusive, rows=rows, rounding=False, gaps=False)


@pytest.mark.parametrize("steps", ["", "pipeline.make_pipeline"])
@pytest.mark.parametrize("kind", ["int64", "Int64", "polars"])
def test_a_column_of_integers_gets_gaps_as_floats(steps, kind):
    rows = built("pandas.DataFrame({'n': (full[:60, 0] * 9).astype(int), 'x': full[:60, 1]})")
    rows = built("polars").from_pandas(rows) if kind == "polars" else rows.astype({"n": kind})
    model = built(f"{steps}(xgboost.XGBRegressor(**few))").fit(rows, built("z[:60]"))
    kinds = set()

    def fills(frame):
        kinds.add(str(frame["n"].dtype).lower())
        return model.predict(frame.fill_null(0) if kind == "polars" else frame.fillna(0))

    (one,) = found(model, fills, rows=rows).differences
    assert one.cause == "gap" and kinds == {"int64", "float64"}


@pytest.mark.parametrize(
    "code",
    [
        "xgboost.XGBRegressor(**few, enable_categorical=True)",
        "ensemble.HistGradientBoostingRegressor(max_iter=3)",
    ],
)
def test_polars_and_pandas_give_the_same_verdict(code):
    if code.startswith("xgboost") and import_module("xgboost").__version__ < "3.1":
        pytest.skip("it takes no categories from Polars before 3.1")
    polars, order = built("polars"), ["k5", "k0", "k40", "k2", "k1"]
    frame = built("kinds").assign(d=built("kinds")["d"].cat.reorder_categories(order))
    other = polars.from_pandas(frame).cast({"d": polars.Enum(order)})
    model = built(code).fit(frame, built("z"))
    first, second = (check_copy(model, model.predict, rows=rows) for rows in (frame, other))
    assert first == second and first.asked["gap"]
    assert ("never sent an unseen category: d" in first.notes) == (not first.asked["unseen"])


@pytest.mark.onnx
@pytest.mark.parametrize("steps", ["", "pipeline.make_pipeline"])
def test_a_graph_of_integers_gets_no_fraction_and_no_gap(tmp_path, steps):
    rows = built("(full[:60] * 9).astype('int64')")
    model = built(f"{steps}(tree.DecisionTreeRegressor(max_depth=4))").fit(rows, built("z[:60]"))
    path = saved(tmp_path, model, rows)
    assert "never sent a gap: column 0, column 1" in str(check_copy(model, path, rows=rows))
    if not steps:
        assert (comparison := check_copy(model, path)).checked == comparison.nodes
    with pytest.raises(InputError, match="integer cannot hold"):
        check_copy(model, path, rows=rows + 0.7)
    found(model.fit(rows + 1, built("z[:60]")), path, rows=rows)


@pytest.mark.onnx
@pytest.mark.parametrize(
    "options",
    [
        {"zipmap": "columns"},
        {"zipmap": False, "output_class_labels": True},
        {"zipmap": False, "decision_leaf": True, "decision_path": True},
    ],
)
def test_further_outputs_of_a_graph_are_understood(tmp_path, options):
    model = built("tree.DecisionTreeClassifier(max_depth=3).fit(full, y)")
    path = saved(tmp_path, model, built("full.astype('float32')"), **options)
    check_copy(model, path, gaps=False)
    found(model.fit(*built("full, 2 - y")), path, gaps=False)


@pytest.mark.onnx
def test_a_graph_whose_answer_cannot_be_told_is_refused(tmp_path):
    from onnx import helper, load, save

    model = built("tree.DecisionTreeRegressor(max_depth=2).fit(full, z)")
    graph = load(path := saved(tmp_path, model, built("full.astype('float32')")))
    graph.graph.node.append(helper.make_node("Neg", ["variable"], ["spread"]))
    graph.graph.output.append(helper.make_tensor_value_info("spread", 1, [None, 1]))
    save(graph, path)
    with pytest.raises(InputError, match="which output is the answer: variable, spread"):
        check_copy(model, path)


def test_dart_is_read_wherever_its_weights_are_saved():
    model = built("xgboost.XGBRegressor(**few, booster='dart', rate_drop=1).fit(X, z)")
    assert (comparison := check_copy(model, reload(model))).checked > 0.9 * comparison.nodes
