"""Reading a fitted classifier. What cannot be read raises `NotImplementedError`, with the reason.

The trees themselves are read by the libraries' adapters.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

import numpy as np

from .forest import Array, Forest, Numbers

Predict = Callable[[Array], Any]

_LIGHTGBM_ZERO: Final = float(np.float32(1e-35))
"""`kZeroThreshold`: prediction drops smaller values from a row, as if it were sparse."""


class ModelFailed(Exception):
    """The model itself gave no answer, which is not its copy's fault."""


@dataclass(frozen=True)
class Original:
    """The model that was copied."""

    forest: Forest
    predict: Predict

    def answers(self, queries: Array) -> Array:
        """A row of probabilities for each query."""
        with warnings.catch_warnings():
            # A model that was fitted to named columns warns of every plain matrix.
            warnings.filterwarnings("ignore", "X does not have valid feature names")
            try:
                found = as_rows(np.asarray(self.predict(queries), dtype=float))
            except Exception as error:
                raise ModelFailed(said(error)) from error
        if not np.isfinite(found).all():
            raise ModelFailed("its probabilities are not finite")
        return found

    def takes_gaps(self) -> bool:
        try:
            self.answers(np.full((1, self.forest.width), np.nan))
        except ModelFailed:
            return False
        return True


def said(error: BaseException) -> str:
    """An exception in one line."""
    first = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first:.200}"


def as_rows(answers: Array) -> Array:
    """Of two classes, a booster gives only the second's probability."""
    if answers.ndim == 1 or answers.shape[1:] == (1,):
        return np.column_stack([1 - answers, answers])
    return answers


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise NotImplementedError(otherwise)


def _forest(trees: list[dict[str, Array]], width: int, numbers: Numbers) -> Forest:
    _require(trees, "it has no trees")
    _require(not any(tree.get("listed") for tree in trees), "it has a categorical split")
    forest = Forest(trees, width, numbers)
    _require(not np.isnan(forest.threshold[forest.splits]).any(), "a threshold is not a number")
    return forest


def _estimators(model: Any) -> list[Any]:
    """The lone trees within a model of scikit-learn."""
    from sklearn import dummy, ensemble, tree

    if isinstance(model, ensemble.GradientBoostingClassifier):
        constant = isinstance(model.init_, str | dummy.DummyClassifier)
        _require(constant, "it starts from another model's answers")
        return list(model.estimators_.flat)
    forests = ensemble.RandomForestClassifier | ensemble.ExtraTreesClassifier
    known = isinstance(model, tree.DecisionTreeClassifier | forests)
    _require(known, "it is not a tree, forest or gradient-boosted classifier")
    _require(model.n_outputs_ == 1, "it has several outputs")
    return list(model.estimators_) if isinstance(model, forests) else [model]


def read_histogram_tree(nodes: Any) -> dict[str, Array]:
    """A tree of HistGradientBoostingClassifier, which compares in float64."""
    return {
        "low": np.where(nodes["is_leaf"], -1, nodes["left"].astype(int)),
        "high": nodes["right"].astype(int),
        "column": nodes["feature_idx"],
        "threshold": nodes["num_threshold"],
        "gap_low": nodes["missing_go_to_left"],
        "value": nodes["value"][:, None],
    }


def _of_scikit_learn(model: Any) -> Original:
    from sklearn.ensemble import HistGradientBoostingClassifier

    from ..adapters.scikit_learn import read_tree

    _require(not hasattr(model, "steps"), "give its last step, and a copy of that step alone")
    _require(hasattr(model, "classes_"), "it is not a fitted classifier")
    if isinstance(model, HistGradientBoostingClassifier):
        _require(model.is_categorical_ is None, "it has categorical columns")
        trees = [read_histogram_tree(one.nodes) for round_ in model._predictors for one in round_]
        numbers = Numbers(np.float64)
    else:
        trees, numbers = [read_tree(one.tree_) for one in _estimators(model)], Numbers(np.float32)
    return Original(_forest(trees, model.n_features_in_, numbers), model.predict_proba)


def _of_xgboost(model: Any) -> Original:
    import xgboost

    from ..adapters.xgboost_tree import read_booster

    native = isinstance(model, xgboost.Booster)
    fitted = native or (isinstance(model, xgboost.XGBClassifier) and model.__sklearn_is_fitted__())
    _require(fitted, "it is not a fitted classifier")
    booster = model if native else model.get_booster()
    # After early stopping the wrapper predicts with the best rounds, and a Booster with them all.
    stopped = not native and hasattr(booster, "best_iteration")
    trees, saved = read_booster(booster[: booster.best_iteration + 1] if stopped else booster)
    objective, sizes = saved["objective"]["name"], saved["learner_model_param"]
    known = objective in ("binary:logistic", "multi:softprob", *["multi:softmax"] * (not native))
    _require(known, f"its objective, {objective}, gives no probabilities of classes")
    _require(sizes.get("num_target", "1") == "1", "it has several outputs")
    _require("c" not in saved.get("feature_types", ()), "it has categorical columns")
    blank = np.nan if native or model.missing is None else float(np.float32(model.missing))
    trees = [tree | {"blank": np.full(len(tree["low"]), blank)} for tree in trees]
    predict = model.inplace_predict if native else model.predict_proba
    forest = _forest(trees, booster.num_features(), Numbers(np.float32, strict=True))
    return Original(forest, lambda queries: predict(queries, validate_features=False))


def _of_lightgbm(model: Any) -> Original:
    import lightgbm

    from ..adapters.lightgbm_tree import read_booster

    native = isinstance(model, lightgbm.Booster)
    fitted = native or (isinstance(model, lightgbm.LGBMClassifier) and hasattr(model, "classes_"))
    _require(fitted, "it is not a fitted classifier")
    trees, saved = read_booster(booster := model if native else model.booster_)
    objective = saved.get("objective", "custom").split()[0]
    known = objective in ("binary", "multiclass", "multiclassova", "cross_entropy")
    _require(known, f"its objective, {objective}, gives no probabilities of classes")
    forest = _forest(trees, booster.num_feature(), Numbers(np.float64, tiny=_LIGHTGBM_ZERO))
    return Original(forest, model.predict if native else model.predict_proba)


READERS: Final[dict[str, Callable[[Any], Original]]] = {
    "xgboost": _of_xgboost,
    "lightgbm": _of_lightgbm,
    "sklearn": _of_scikit_learn,
}
"""By package. The others' wrappers derive from scikit-learn's classes too, so it comes last."""


def read_model(model: Any) -> Original:
    packages = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    readers = [reader for package, reader in READERS.items() if package in packages]
    _require(readers, "it is not a model of scikit-learn, XGBoost or LightGBM")
    with np.errstate(over="ignore"):
        return readers[0](model)
