"""scikit-learn's trees, forests and two kinds of gradient boosting."""

from dataclasses import replace
from functools import partial
from typing import Final

import numpy as np

from ..aliases import Model
from ..arrays import Bools, Floats, Ints
from ..links import EXPONENTIAL, IDENTITY, SOFTMAX
from ..models import ParsedModel
from ..rows import Rows
from ..trees import Listed, Numbers, Tree
from .common import forest_of, require, require_fitted

_SINGLE: Final = Numbers(np.float32)
_BY_BITS: Final = 1
"""The `split_kind` of a split that lists its categories. Extra trees hash them, as kind 2."""

Codes = dict[int, Floats]
"""By categorical column, the codes of its categories, in the order in which the model has them."""


def _bits(words: Ints, count: int) -> Bools:
    """The first so many bits of a set that is kept in words of 32."""
    return np.unpackbits(words.astype("<u4").view(np.uint8), bitorder="little")[:count] > 0


def _hashed(words: Ints, count: int) -> Bools:
    """Which categories a random split sends low: the last bit of the hash called lowbias32."""
    mixed = np.arange(count, dtype=np.uint32) ^ np.uint32(words[0])
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B), (16, 1)):
        mixed = (mixed ^ mixed >> shift) * np.uint32(factor)
    return mixed % 2 > 0


def _listed(codes: Floats, low: Bools, gap_low: bool) -> Listed:
    """An unknown category goes as a gap does, so those that go the other way are listed."""
    return Listed(codes[low != gap_low].tolist(), not gap_low)


def _tree(estimator: Model, weight: float, codes: Codes, output: int = 0) -> Tree:
    tree = estimator.tree_
    value = tree.value[:, :, 0]
    if hasattr(estimator, "classes_"):
        counts = np.atleast_1d(estimator.n_classes_)
        parts = [tree.value[:, k, :count] for k, count in enumerate(counts)]
        value = np.hstack([part / part.sum(axis=1, keepdims=True) for part in parts])
    gap_low, listed = tree.missing_go_to_left > 0, {}
    for node in np.flatnonzero(np.isin(tree.feature, list(codes))).tolist():
        own, side = (
            codes[tree.feature[node]],
            _bits if tree.split_kind[node] == _BY_BITS else _hashed,
        )
        listed[node] = _listed(own, side(tree._left_cat_bitset[node], len(own)), gap_low[node])
    splits = tree.children_left, tree.children_right, tree.feature, tree.threshold
    return Tree(*splits, gap_low, value * weight, output, listed)


def _averaged(model: Model, estimators: list[Model], codes: Codes) -> ParsedModel:
    trees = [_tree(estimator, 1 / len(estimators), codes) for estimator in estimators]
    forest = forest_of(trees, model.n_features_in_, _SINGLE, trees[0].value.shape[1])
    return ParsedModel(forest, averaged=True)


def _outputs(model: Model, per_round: int) -> tuple[int, int]:
    """How many scores there are, and which one a round's first tree adds to."""
    count = max(len(model.classes_), 2) if hasattr(model, "classes_") else 1
    return count, count - per_round


def _boosted(model: Model) -> ParsedModel:
    from sklearn.dummy import DummyClassifier, DummyRegressor

    constant = isinstance(model.init_, str | DummyClassifier | DummyRegressor)
    require(constant, "it starts from another model's answers")
    outputs, first = _outputs(model, model.estimators_.shape[1])
    # Under this loss a score is half the log-odds.
    weight = model.learning_rate * (2 if model.loss == "exponential" else 1)
    trees = [
        _tree(estimator, weight, {}, first + k)
        for round_ in model.estimators_
        for k, estimator in enumerate(round_)
    ]
    forest = forest_of(trees, model.n_features_in_, _SINGLE, outputs)
    return ParsedModel(forest, SOFTMAX if outputs > 1 else IDENTITY)


def _histogram_tree(predictor: Model, output: int, order: Ints, codes: Codes) -> Tree:
    nodes = predictor.nodes
    column, gap_low = order[nodes["feature_idx"]], nodes["missing_go_to_left"] > 0
    listed = {}
    for node in np.flatnonzero(nodes["is_categorical"]).tolist():
        words, own = predictor.raw_left_cat_bitsets[nodes["bitset_idx"][node]], codes[column[node]]
        listed[node] = _listed(own, _bits(words, len(own)), gap_low[node])
    children = np.where(nodes["is_leaf"], -1, nodes["left"].astype(int)), nodes["right"].astype(int)
    value = nodes["value"][:, None]
    return Tree(*children, column, nodes["num_threshold"], gap_low, value, output, listed)


def _known_categories(model: Model) -> dict[int, list[object]]:
    if getattr(model, "is_categorical_", None) is None:
        return {}
    found = model._preprocessor.transformers_[0][1].categories_
    columns = np.flatnonzero(model.is_categorical_).tolist()
    # A gap is among them as None, or as NaN, which is not equal to itself.
    return {j: [c for c in own if c is not None and c == c] for j, own in zip(columns, found)}


def _histogram(model: Model, codes: Codes) -> ParsedModel:
    # It moves the categorical columns to the front.
    order = np.array([*codes, *(j for j in range(model.n_features_in_) if j not in codes)])
    outputs, first = _outputs(model, len(model._predictors[0]))
    trees = [
        _histogram_tree(predictor, first + k, order, codes)
        for round_ in model._predictors
        for k, predictor in enumerate(round_)
    ]
    link = EXPONENTIAL if model.loss in ("poisson", "gamma") else IDENTITY
    forest = forest_of(trees, model.n_features_in_, Numbers(np.float64), outputs)
    return ParsedModel(forest, SOFTMAX if outputs > 1 else link)


def _parsed(model: Model, codes: Codes) -> ParsedModel:
    from sklearn import ensemble as e
    from sklearn.tree import BaseDecisionTree

    if isinstance(model, e.HistGradientBoostingClassifier | e.HistGradientBoostingRegressor):
        return _histogram(model, codes)
    if isinstance(model, e.GradientBoostingClassifier | e.GradientBoostingRegressor):
        return _boosted(model)
    if isinstance(model, BaseDecisionTree):
        return _averaged(model, [model], codes)
    forests = e.RandomForestClassifier | e.RandomForestRegressor
    forests |= e.ExtraTreesClassifier | e.ExtraTreesRegressor
    require(isinstance(model, forests), "it is not a plain tree, forest or gradient-boosted model")
    return _averaged(model, model.estimators_, codes)


def _decoded(categories: dict[int, list[object]], queries: Floats) -> object:
    """The model takes the categories themselves, and an unknown one as it takes a gap."""
    table = queries.astype(object)
    for j, own in categories.items():
        known = (queries[:, j] >= 0) & (queries[:, j] < len(own))
        codes = np.where(known, queries[:, j], -1).astype(int)
        table[:, j] = np.array([*own, np.nan], dtype=object)[codes]
    return table


def read(model: Model, rows: Rows | None) -> ParsedModel:
    require(type(model).__name__ != "Pipeline", "it is a pipeline")
    require_fitted(model)
    known, is_frame = _known_categories(model), rows is not None and rows.is_frame
    # In a matrix, categories that were given as numbers are their own codes.
    by_dtype = is_frame or isinstance(getattr(model, "categorical_features", None), str)
    named = {
        j: own for j, own in known.items() if by_dtype or np.array(own).dtype.kind not in "fiu"
    }
    codes = {j: np.array(range(len(own)) if j in named else own, float) for j, own in known.items()}
    return replace(
        _parsed(model, codes),
        categories=named,
        codes=codes,
        names=getattr(model, "feature_names_in_", None),
        decode=partial(_decoded, named) if named and not is_frame else None,
    )
