"""`check_copy` on the real libraries' models."""

from functools import cache
from importlib import import_module

import numpy as np
import pytest

from reference_tree import InputError
from tree_conformance import CopyDiffers, check_copy
from tree_conformance.copies.converters import onnx, reload, treelite
from tree_conformance.copies.model.methods import asked_by, default_method
from tree_conformance.copies.model.reading import read_model

pytestmark = [pytest.mark.peers, pytest.mark.filterwarnings("ignore")]


@cache
def names():
    """What the lines of code below may use."""
    parts = "calibration compose ensemble linear_model model_selection pipeline preprocessing tree"
    modules = ["lightgbm", "xgboost", "pandas", "polars", "scipy.sparse"]
    modules.append("sklearn.feature_extraction.text")
    modules += [f"sklearn.{part}" for part in parts.split()]
    found = {name.rpartition(".")[2]: import_module(name) for name in modules}
    rng = np.random.default_rng(1)
    full = rng.normal(size=(240, 4)).round(1)
    full[:, 3] = rng.choice([0, 1, 2, 5, 40], 240)
    z = full[:, 0] + full[:, 1] + 2 * (full[:, 3] % 2) + rng.normal(size=240) - 1
    rows = np.where(rng.random(full.shape) < 0.15, np.nan, full)
    frame = found["pandas"].DataFrame(rows, columns=[*"abcd"])
    few = {"n_estimators": 4, "n_jobs": 1}
    return found | {
        "np": np,
        "X": rows,
        "full": full,
        "frame": frame,
        "few": few,
        "z": z,
        "y": np.digitize(z, [0, 1]),
        "two": (z > 0).astype(int),
        "kinds": frame.assign(d=frame["d"].map("k{:.0f}".format, "ignore").astype("category")),
        "thin": found["sparse"].csr_matrix(np.nan_to_num(rows)),
        "quiet": few | {"verbose": -1, "min_child_samples": 5, "min_data_per_group": 5},
    }


def built(code):
    return eval(code, names())


def own(model):
    return getattr(model, "predict_proba", None) or model.predict


def as_read(model):
    return asked_by(model, default_method(model), read_model(model))


def found(model, predict, **options):
    with pytest.raises(CopyDiffers) as raised:
        check_copy(model, predict, **options)
    return raised.value.comparison


READABLE = [
    "tree.DecisionTreeClassifier(max_leaf_nodes=30).fit(frame, y)",
    "tree.DecisionTreeClassifier().fit(X, y * 0)",
    "tree.DecisionTreeClassifier(ccp_alpha=0.01).fit(X, np.c_[y, two])",
    "tree.DecisionTreeRegressor().fit(thin, z)",
    "ensemble.ExtraTreesClassifier(**few).fit(X, y)",
    "ensemble.RandomForestRegressor(**few).fit(X, np.c_[z, y])",
    "ensemble.GradientBoostingClassifier(n_estimators=4).fit(full, y)",
    "ensemble.GradientBoostingClassifier(n_estimators=4, loss='exponential').fit(full, two)",
    "ensemble.GradientBoostingRegressor(n_estimators=4, loss='huber').fit(full, z)",
    "ensemble.HistGradientBoostingClassifier(max_iter=4).fit(kinds, y)",
    "ensemble.HistGradientBoostingClassifier(max_iter=4, categorical_features=[3]).fit(X, two)",
    "ensemble.HistGradientBoostingRegressor(max_iter=4, loss='poisson').fit(frame, y)",
    "xgboost.XGBClassifier(**few).fit(frame, y)",
    "xgboost.XGBClassifier(**few, tree_method='exact', gamma=3).fit(X, y)",
    "xgboost.XGBClassifier(**few, booster='dart', rate_drop=0.5).fit(X, two)",
    "xgboost.XGBClassifier(**few, missing=0.5).fit(np.nan_to_num(X, nan=0.5), y)",
    "xgboost.XGBClassifier(**few, multi_strategy='multi_output_tree').fit(X, y)",
    "xgboost.XGBClassifier(**few, min_child_weight=999).fit(X, y)",
    "xgboost.XGBClassifier(**few, enable_categorical=True).fit(kinds, y)",
    "xgboost.XGBClassifier(**few).fit(X, np.c_[two, y > 1])",
    "xgboost.XGBClassifier(early_stopping_rounds=2).fit(X, y, eval_set=[(X, y[::-1])], verbose=0)",
    "xgboost.XGBRFClassifier(**few).fit(X, y)",
    "xgboost.XGBRegressor(**few, objective='reg:logistic').fit(X, two)",
    "xgboost.XGBRegressor(**few, objective='reg:tweedie').fit(X, y)",
    "xgboost.XGBRegressor(**few).fit(X, np.c_[z, y])",
    "xgboost.XGBRanker(**few).fit(X, y, qid=np.arange(240) // 10)",
    "xgboost.Booster(model_file=xgboost.train({}, xgboost.DMatrix(frame, z), 3).save_raw())",
    "xgboost.train({'objective': 'binary:logistic'}, xgboost.DMatrix(frame, two), 3)",
    "lightgbm.LGBMClassifier(**quiet).fit(kinds, y)",
    "lightgbm.LGBMClassifier(**quiet, boosting_type='dart', sigmoid=0.5).fit(full, two)",
    "lightgbm.LGBMClassifier(**quiet, boosting_type='rf', colsample_bytree=0.5).fit(X, y)",
    "lightgbm.LGBMClassifier(**quiet, zero_as_missing=True).fit(X, y, categorical_feature=[3])",
    "lightgbm.LGBMClassifier(**quiet, use_missing=False).fit(X, y)",
    "lightgbm.LGBMClassifier(**quiet, objective='multiclassova').fit(X, y)",
    "lightgbm.LGBMClassifier(**quiet, min_child_weight=999).fit(X, y)",
    "lightgbm.LGBMClassifier(verbose=-1, early_stopping_round=2).fit(X, y, eval_set=(X, y[::-1]))",
    "lightgbm.LGBMRegressor(**quiet, objective='poisson').fit(thin, y)",
    "lightgbm.LGBMRanker(**quiet).fit(X, y, group=[10] * 24)",
    "lightgbm.Booster(model_str=lightgbm.LGBMRegressor(**quiet).fit(kinds, z).booster_"
    ".model_to_string())",
]
SEARCHED = {
    "pipeline.make_pipeline(tree.DecisionTreeClassifier()).fit(full, y)": "a pipeline",
    "calibration.CalibratedClassifierCV(tree.DecisionTreeClassifier(), cv=2).fit(full, y)": "plain",
    "ensemble.IsolationForest(n_estimators=3).fit(full)": "not a plain tree",
    "ensemble.GradientBoostingClassifier(n_estimators=2, init=linear_model.LogisticRegression())"
    ".fit(full, y)": "another model",
    "ensemble.VotingClassifier([('t', tree.DecisionTreeClassifier())]).fit(full, y.astype(str))": (
        "plain"
    ),
    "xgboost.XGBClassifier(**few, booster='gblinear', early_stopping_rounds=1)"
    ".fit(X, y, eval_set=[(X, y)], verbose=0)": "no trees",
    "lightgbm.LGBMClassifier(**quiet, linear_tree=True).fit(X, y)": "linear models",
}


@pytest.mark.parametrize("code", READABLE)
def test_the_trees_as_read_give_the_librarys_answers_at_every_leaf(code):
    model, sent = built(code), []
    original = as_read(model)
    comparison = check_copy(model, lambda rows: sent.append(rows) or original.predict(rows))
    forest, link, queries = original.parsed.forest, original.parsed.link, np.concatenate(sent)
    assert set(forest.ends(queries).flat) == set(np.flatnonzero(~forest.is_split))
    answers, sums = original.answers(queries), forest.sums(queries)
    assert np.allclose(link.moved(answers[0], sums - sums[0]), answers, atol=1e-5)
    assert comparison.checked > 0.9 * comparison.nodes or len(forest.splits) == 0


@pytest.mark.parametrize("code", SEARCHED)
def test_a_model_that_cannot_be_read_is_searched(code):
    model, rows = built(code), built("full[:30]")
    with pytest.raises(InputError, match=f"{SEARCHED[code]}.*rows="):
        check_copy(model, own(model))
    assert check_copy(model, own(model), rows=rows).jumps or "gblinear" in code
    found(model, lambda queries: own(model)(queries + 0.1), rows=rows)


@pytest.mark.parametrize("name", ["tree.DecisionTree", "xgboost.XGB", "lightgbm.LGBM"])
def test_a_model_has_to_be_fitted(name):
    with pytest.raises(InputError, match="is not fitted"):
        check_copy(built(f"{name}Regressor()"), np.zeros_like)


def test_a_search_over_settings_is_read_as_its_best_model():
    search = "model_selection.GridSearchCV(tree.DecisionTreeRegressor(), {'max_depth': [2]})"
    model = built(f"{search}.fit(X, z)")
    assert check_copy(model, model.predict).checked == 7


def test_a_booster_that_gives_only_labels_is_searched():
    settings = {"objective": "multi:softmax", "num_class": 3}
    model = built(f"xgboost.train({settings}, xgboost.DMatrix(X, y), 2)")
    with pytest.raises(InputError, match="give some real rows"):
        check_copy(model, reload(model))
    assert check_copy(model, reload(model), rows=built("X[:30]")).jumps


@pytest.mark.onnx
@pytest.mark.parametrize(
    ("code", "convert"),
    [
        ("xgboost.XGBClassifier(**few).fit(frame, y)", onnx),
        ("xgboost.XGBClassifier(**few).fit(frame, two).get_booster()", onnx),
        ("xgboost.XGBRegressor(**few).fit(X, np.c_[z, y]).get_booster()", treelite),
        ("lightgbm.LGBMRegressor(**quiet).fit(kinds, z * 1e4 + 2e5).booster_", onnx),
        ("lightgbm.LGBMClassifier(**quiet).fit(kinds, y).booster_", treelite),
        (next(code for code in READABLE if "early_stopping_rounds" in code), treelite),
    ],
)
def test_a_faithful_export_passes(code, convert):
    check_copy(model := built(code), convert(model), rounding=False)


@pytest.mark.onnx
def test_leaves_that_float32_loses_are_no_difference_and_are_not_checked():
    """The late leaves are below half a float32 step of the sum, so XGBoost loses them."""
    model = built("xgboost.XGBRegressor(n_estimators=500, max_depth=2, eta=0.02).fit(X, z + 132e3)")
    with pytest.raises(InputError, match="a fault would show at only"):
        check_copy(model, onnx(model), rounding=False)


@pytest.mark.parametrize(
    "code", [code for code in READABLE if "missing=0" in code or "as_m" in code]
)
def test_a_copy_must_know_the_number_that_stands_for_a_gap(code):
    model, blank = built(code), 0.5 * code.startswith("xgboost")

    def predict(queries):
        return model.predict_proba(np.where(queries == blank, blank + 1e-6, queries))

    assert [one.cause for one in found(model, predict).differences] == ["gap"]


@pytest.mark.onnx
def test_an_absent_cell_of_a_sparse_matrix_is_a_gap_to_xgboost():
    model, rows = built("xgboost.XGBClassifier(**few).fit(thin, two)"), built("thin")
    assert "give that as rows=" in str(check_copy(model, onnx(model)))
    assert [one.cause for one in found(model, onnx(model), rows=rows).differences] == ["gap"]
    check_copy(model, lambda queries: model.predict_proba(type(rows)(queries)), rows=rows)


@pytest.mark.parametrize("code", [code for code in READABLE if "fit(kinds, y)" in code])
def test_each_category_an_unseen_one_and_a_gap_are_asked(code):
    model = built(code)
    predict = as_read(model).predict
    listed = read_model(model).forest.listed.values[0]

    def taking(wrong, other):
        return lambda rows: predict(
            np.c_[rows[:, :3], np.where(wrong(rows[:, 3]), other, rows[:, 3])]
        )

    assert found(model, taking(lambda codes: codes == listed, 9)).differences[0].cause == "plain"
    assert found(model, taking(np.isnan, listed)).differences[0].cause == "gap"
    unseen = taking(lambda codes: codes > 4, listed)
    assert found(model, unseen).differences[0].cause == "unseen"
    check_copy(model, unseen, unseen=False)


@pytest.mark.parametrize("code", [code for code in READABLE if "fit(kinds, y)" in code])
def test_a_frame_is_sent_where_the_rows_are_one_and_is_printed_with_its_names(code):
    model, rows = built(code), built("kinds")
    comparison = check_copy(model, model.predict_proba, rows=rows)
    assert comparison.checked > 0.9 * comparison.nodes
    comparison = found(model, lambda frame: model.predict_proba(frame.fillna({"a": 9})), rows=rows)
    assert comparison.differences[0].written.startswith("{a: nan, b: ")
    assert "d: 'k" in str(comparison)
    with pytest.raises(InputError, match="in the model's order: a, b, c, d"):
        check_copy(model, model.predict_proba, rows=rows[[*"bacd"]])


def test_a_bundled_copy_gets_codes_though_the_rows_are_a_frame():
    model = built("lightgbm.LGBMRegressor(**quiet).fit(kinds, z)")
    check_copy(model, treelite(model), rows=built("kinds"), rounding=False)


@pytest.mark.parametrize(
    ("rows", "step"),
    [
        (
            "kinds[['b', 'd']].to_numpy(object)",
            "preprocessing.OrdinalEncoder(handle_unknown='use_encoded_value', unknown_value=-1)",
        ),
        ("[f'{a:.0f}x {d:.0f}y' for a, _, _, d in full]", "text.CountVectorizer()"),
    ],
)
def test_rows_may_hold_text(rows, step):
    model = built(f"pipeline.make_pipeline({step}, tree.DecisionTreeRegressor()).fit({rows}, z)")
    check_copy(model, model.predict, rows=built(rows))
    found(model, lambda queries: model.predict(queries) + 1, rows=built(rows))


@pytest.mark.onnx
def test_a_threshold_halfway_between_two_float32_values_differs_by_rounding():
    rows = 1e9 + 64 * np.arange(8.0)[:, None].repeat(5, axis=0)
    model = built("lightgbm.LGBMRegressor(**quiet)").fit(rows, np.arange(40) // 5 % 2)
    assert [one.cause for one in found(model, onnx(model)).differences] == ["rounding"]


def test_a_frame_of_polars_is_sent_as_one():
    rows = built("polars.from_pandas(frame)")
    model = built("lightgbm.LGBMRegressor(**quiet)").fit(rows, built("z"))
    check_copy(model, lambda frame: model.predict(frame.select(*"abcd")), rows=rows)


@pytest.mark.onnx
def test_a_pipeline_differs_from_its_onnx_file_though_its_last_step_would_agree(tmp_path):
    from skl2onnx import to_onnx

    rows = built("pandas.DataFrame({'a b': full[:, 0], 'n': (full[:, 1] * 9).astype(int)})")
    rows = rows.astype({"a b": "float32"}).assign(d=built("full[:, 3].astype(str)"))
    model = built(
        "pipeline.make_pipeline(compose.make_column_transformer("
        "(preprocessing.StandardScaler(), ['a b', 'n']),"
        "(preprocessing.OneHotEncoder(handle_unknown='ignore'), ['d'])),"
        "ensemble.RandomForestClassifier(**few, random_state=0))"
    ).fit(rows := rows.astype({"d": object}), built("y.astype(str)"))
    (path := tmp_path / "model.onnx").write_bytes(to_onnx(model, rows[:1]).SerializeToString())
    comparison = found(model, path, rows=rows[:60], gaps=False)
    assert [one.cause for one in comparison.differences] == ["rounding"]
    assert check_copy(model, path, rows=rows[:60], gaps=False, rounding=False).asked["unseen"]
    with pytest.raises(InputError, match="the graph takes n"):
        check_copy(lambda frame: frame["a b"], path, rows=rows.drop(columns="n"))


@pytest.mark.onnx
def test_an_onnx_file_may_be_made_for_one_row_and_has_to_be_one(tmp_path):
    from skl2onnx import convert_sklearn
    from skl2onnx.common.data_types import FloatTensorType

    model = built("tree.DecisionTreeClassifier(max_depth=2).fit(full, y)")
    graph = convert_sklearn(model, initial_types=[("x", FloatTensorType([1, 4]))])
    (path := tmp_path / "model.onnx").write_bytes(graph.SerializeToString())
    assert check_copy(model, str(path), gaps=False).checked == 7
    path.write_text("not a graph")
    with pytest.raises(InputError, match="cannot load the graph"):
        check_copy(model, path)
