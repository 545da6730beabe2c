"""scikit-learn's trees, forests and two kinds of gradient boosting."""

from dataclasses import replace

import numpy as np

from ..aliases import Model
from ..arrays import Floats, Ints
from ..links import EXPONENTIAL, IDENTITY, SOFTMAX
from ..models import Inside, Original
from ..rows import Rows
from ..trees import Listed, Numbers, Tree
from .common import forest_of, require, require_fitted

_SINGLE = Numbers(np.float32)


def _tree(estimator: Model, weight: float, output: int = 0) -> Tree:
    tree = estimator.tree_
    value = tree.value[:, :, 0]
    if hasattr(estimator, "classes_"):
        counts = np.atleast_1d(estimator.n_classes_)
        parts = [tree.value[:, k, :count] for k, count in enumerate(counts)]
        value = np.hstack([part / part.sum(axis=1, keepdims=True) for part in parts])
    # Before 1.3 a tree takes no gaps, and stores no side for them.
    gap_low = getattr(tree, "missing_go_to_left", np.zeros(tree.node_count, dtype=bool))
    splits = tree.children_left, tree.children_right, tree.feature, tree.threshold
    return Tree(*splits, gap_low, value * weight, output)


def _averaged(model: Model, estimators: list[Model]) -> Inside:
    trees = [_tree(estimator, 1 / len(estimators)) for estimator in estimators]
    forest = forest_of(trees, model.n_features_in_, _SINGLE, trees[0].value.shape[1])
    return Inside(forest, averaged=True)


def _outputs(model: Model, per_round: int) -> tuple[int, int]:
    """How many scores there are, and which one a round's first tree adds to."""
    count = max(len(model.classes_), 2) if hasattr(model, "classes_") else 1
    return count, count - per_round


def _boosted(model: Model) -> Inside:
    from sklearn.dummy import DummyClassifier, DummyRegressor

    constant = isinstance(model.init_, str | DummyClassifier | DummyRegressor)
    require(constant, "it starts from another model's answers")
    outputs, first = _outputs(model, model.estimators_.shape[1])
    # Under this loss a score is half the log-odds.
    weight = model.learning_rate * (2 if model.loss == "exponential" else 1)
    trees = [
        _tree(estimator, weight, first + k)
        for round_ in model.estimators_
        for k, estimator in enumerate(round_)
    ]
    forest = forest_of(trees, model.n_features_in_, _SINGLE, outputs)
    return Inside(forest, SOFTMAX if outputs > 1 else IDENTITY)


def _histogram_tree(predictor: Model, output: int, order: Ints, codes: dict[int, Floats]) -> Tree:
    """An unknown category goes as a gap does, so those that go the other way are listed."""
    nodes = predictor.nodes
    column, gap_low = order[nodes["feature_idx"]], nodes["missing_go_to_left"] > 0
    listed = {}
    for node in np.flatnonzero(nodes["is_categorical"]).tolist():
        words = predictor.raw_left_cat_bitsets[nodes["bitset_idx"][node]].astype("<u4")
        own = codes[column[node]]
        low = np.unpackbits(words.view(np.uint8), bitorder="little")[: len(own)] > 0
        listed[node] = Listed(own[low != gap_low[node]].tolist(), not gap_low[node])
    children = np.where(nodes["is_leaf"], -1, nodes["left"].astype(int)), nodes["right"].astype(int)
    value = nodes["value"][:, None]
    return Tree(*children, column, nodes["num_threshold"], gap_low, value, output, listed)


def _known_categories(model: Model) -> dict[int, list[object]]:
    if model.is_categorical_ is None:
        return {}
    require(hasattr(model, "_preprocessor"), "its categories need scikit-learn 1.4 or later")
    found = model._preprocessor.named_transformers_["encoder"].categories_
    columns = np.flatnonzero(model.is_categorical_).tolist()
    # A gap is among them as None, or as NaN, which is not equal to itself.
    return {j: [c for c in own if c is not None and c == c] for j, own in zip(columns, found)}


def _histogram(model: Model, rows: Rows | None) -> Inside:
    """Categories that were given as numbers are their own codes."""
    known = _known_categories(model)
    by_dtype = isinstance(model.categorical_features, str) or (rows is not None and rows.is_frame)
    named = {
        j: own for j, own in known.items() if by_dtype or np.array(own).dtype.kind not in "fiu"
    }
    codes = {j: np.array(range(len(own)) if j in named else own, float) for j, own in known.items()}
    # It moves the categorical columns to the front.
    order = np.array([*known, *(j for j in range(model.n_features_in_) if j not in known)])
    outputs, first = _outputs(model, len(model._predictors[0]))
    trees = [
        _histogram_tree(predictor, first + k, order, codes)
        for round_ in model._predictors
        for k, predictor in enumerate(round_)
    ]
    link = EXPONENTIAL if model.loss in ("poisson", "gamma") else IDENTITY
    forest = forest_of(trees, model.n_features_in_, Numbers(np.float64), outputs)
    return Inside(forest, SOFTMAX if outputs > 1 else link, categories=named, codes=codes)


def _inside(model: Model, rows: Rows | None) -> Inside:
    from sklearn import ensemble as e
    from sklearn.tree import BaseDecisionTree

    if isinstance(model, e.HistGradientBoostingClassifier | e.HistGradientBoostingRegressor):
        return _histogram(model, rows)
    if isinstance(model, e.GradientBoostingClassifier | e.GradientBoostingRegressor):
        return _boosted(model)
    if isinstance(model, BaseDecisionTree):
        return _averaged(model, [model])
    forests = e.RandomForestClassifier | e.RandomForestRegressor
    forests |= e.ExtraTreesClassifier | e.ExtraTreesRegressor
    require(isinstance(model, forests), "it is not a plain tree, forest or gradient-boosted model")
    return _averaged(model, model.estimators_)


def _decoded(queries: Floats, inside: Inside) -> object:
    """The model takes the categories themselves, and an unknown one as it takes a gap."""
    table = queries.astype(object)
    for j, own in inside.categories.items():
        known = (queries[:, j] >= 0) & (queries[:, j] < len(own))
        codes = np.where(known, queries[:, j], -1).astype(int)
        table[:, j] = np.array([*own, np.nan], dtype=object)[codes]
    return table


def read(model: Model, rows: Rows | None) -> Original:
    require(type(model).__name__ != "Pipeline", "it is a pipeline")
    require(hasattr(model, "fit"), "it is not an estimator")
    require_fitted(model)
    inside = _inside(model, rows)
    classes = getattr(model, "classes_", None)
    predict = model.predict if classes is None else model.predict_proba
    original = Original(predict, inside, names=getattr(model, "feature_names_in_", None))
    if isinstance(classes, list):
        original = replace(original, class_counts=list(map(len, classes)))
    elif classes is not None:
        original = replace(original, classes=classes.tolist())
    if inside.categories and not (rows is not None and rows.is_frame):
        return replace(original, predict=lambda queries: predict(_decoded(queries, inside)))
    return original
