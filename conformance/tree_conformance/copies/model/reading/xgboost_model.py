"""XGBoost's `Booster` and its wrappers."""

from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any, Final

import numpy as np

from ..aliases import Model
from ..links import EXPONENTIAL, IDENTITY, LOGISTIC, SOFTMAX, Link
from ..methods import default_method
from ..models import ParsedModel
from ..rows import Rows
from ..trees import Numbers
from .common import forest_of, require_fitted, saved_tree

_LINKS: Final[dict[str, Link]] = {
    **dict.fromkeys(("binary:logistic", "reg:logistic"), LOGISTIC),
    **dict.fromkeys(("multi:softprob", "multi:softmax"), SOFTMAX),
    **dict.fromkeys(("count:poisson", "reg:gamma", "reg:tweedie"), EXPONENTIAL),
    **dict.fromkeys(("survival:cox", "survival:aft"), EXPONENTIAL),
}
_IF_SPARSE: Final = (
    "if this model was fitted to a sparse matrix, give that as rows=: an absent cell is a gap to it"
)


def _categories(saved: dict[str, Any]) -> dict[int, list[object]]:
    """Saved from 3.1 on. Text that is not ASCII is cut at the wrong bytes, and is left out."""
    found: dict[int, list[object]] = {}
    for j, column in enumerate(saved.get("cats", {}).get("enc", [])):
        if "offsets" not in column:
            found[j] = column["values"]
        elif column["offsets"]:
            with suppress(ValueError):
                text = bytes(column["values"]).decode("ascii")
                found[j] = [text[start:end] for start, end in pairwise(column["offsets"])]
    return found


def _classes(model: Model, objective: str, scores: int) -> range | None:
    """The classes, or None where the answers are not the probabilities of one label."""
    if objective == "multi:softprob" or (objective == "multi:softmax" and hasattr(model, "fit")):
        return range(scores)
    is_regressor = hasattr(model, "fit") and not hasattr(model, "predict_proba")
    return range(2) if objective == "binary:logistic" and scores == 1 and not is_regressor else None


def _booster(model: Model) -> Model:
    import xgboost

    if isinstance(model, xgboost.Booster):
        return model
    require_fitted(model)
    return model.get_booster()


def _numbers(model: Model, is_sparse: bool) -> Numbers:
    missing = 0 if is_sparse else getattr(model, "missing", None)
    blank = np.nan if missing is None else float(np.float32(missing))
    return Numbers(np.float32, strict=True, blank=blank)


def read(model: Model, rows: Rows | None) -> ParsedModel:
    from ....adapters.xgboost_tree import read_booster

    booster = _booster(model)
    saved_trees, learner = read_booster(booster)
    kind, sizes = learner["gradient_booster"], learner["learner_model_param"]
    saved, objective = kind.get("gbtree", kind)["model"], learner["objective"]["name"]
    scores = max(int(sizes["num_class"]), int(sizes.get("num_target", 1)))
    classes = _classes(model, objective, scores)
    outputs = len(classes) if classes else scores
    # From 3.4 on, the weights of DART are kept with the trees.
    weights = (kind | saved).get("weight_drop") or [1] * len(saved_trees)
    trees = [
        saved_tree(tree, weight, outputs - scores + output, listed_low=False)
        for tree, weight, output in zip(saved_trees, weights, saved["tree_info"])
    ]
    is_sparse = rows is not None and rows.is_sparse
    unstopped = None
    # After early stopping a wrapper predicts with the best rounds, and a Booster with them all.
    if model is not booster and hasattr(booster, "best_iteration"):
        rounds = booster.num_boosted_rounds()
        trees = trees[: len(trees) // rounds * (booster.best_iteration + 1)]
        unstopped = partial(getattr(model, default_method(model)), iteration_range=(0, rounds))
    forest = forest_of(trees, booster.num_features(), _numbers(model, is_sparse), outputs)
    link = SOFTMAX if classes else _LINKS.get(objective, IDENTITY)
    return ParsedModel(
        forest,
        link,
        categories=_categories(saved),
        unstopped=unstopped,
        names=booster.feature_names,
        classes=classes,
        notes=(_IF_SPARSE,) if rows is None and not booster.feature_names else (),
    )
