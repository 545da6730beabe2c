"""Adapter for scikit-learn's two decision trees, 1.3 or later."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import sklearn
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

Json = dict[str, Any]

HELLO: Json = {
    "protocol": 1,
    "name": "scikit-learn",
    "version": sklearn.__version__,
    "profile": "scikit-learn",
    "supports": [
        "gini",
        "entropy",
        "squared_error",
        "absolute_error",
        "poisson",
        "missing",
        "weights",
        "max_depth",
        "min_leaf_weight",
        "no-depth-0",
        "probabilities",
        "tree",
    ],
}
RELEASE = tuple(map(int, sklearn.__version__.split(".")[:2]))
# `tree_.value` holds class weights in 1.3, and shares of the node's weight from 1.4 on.
STORES_SHARES = RELEASE >= (1, 4)
if RELEASE >= (1, 10):
    HELLO["supports"] += ["discrete", "sortable-values-only"]
# A split keeps its categories as so many bits.
MOST_VALUES = 255


def per_class(values: Any, model: Any, request: Json) -> list[float]:
    """The library lists only the classes it saw; the reply lists them all."""
    seen = dict(zip(model.classes_, values))
    return [seen.get(code, 0) for code in range(len(request["classes"]))]


def read_tree(tree: Any) -> Json:
    """A `tree_` as an array per field. A value goes low if, in float32, it is at most the cut."""
    return {
        "low": tree.children_left,
        "high": tree.children_right,
        "column": tree.feature,
        "threshold": tree.threshold,
        "gap_low": tree.missing_go_to_left,
        "value": tree.value[:, 0],
        "weight": tree.weighted_n_node_samples,
        "impurity": tree.impurity,
    }


def groups(index: int, column: int, model: Any, request: Json) -> list[list[str]]:
    """The library numbers the values that the table has. Any other goes as a gap does."""
    seen = model._categorical_encoder.categories_[request["discrete"].index(column)]
    words = model.tree_._left_cat_bitset[index].astype("<u4")
    goes_low = np.unpackbits(words.view(np.uint8), bitorder="little")
    names = [request["attributes"][column]["values"][int(code)] for code in seen[~np.isnan(seen)]]
    return [[name for name, low in zip(names, goes_low) if low == side] for side in (1, 0)]


def describe(index: int, tree: Json, model: Any, request: Json) -> Json:
    weight, impurity = tree["weight"], tree["impurity"]
    if "targets" in request:
        node: Json = {"weight": weight[index], "prediction": tree["value"][index, 0]}
    else:
        weights = tree["value"][index] * (weight[index] if STORES_SHARES else 1)
        node = {"weights": per_class(weights, model, request)}
    children = [int(tree["low"][index]), int(tree["high"][index])]
    if children[0] < 0:
        return node
    column = tree["column"][index]
    if column in request["discrete"]:
        node["values"] = groups(index, column, model, request)
    else:
        node["threshold"] = tree["threshold"][index]
    return node | {
        "attribute": request["attributes"][column]["name"],
        "children": children,
        "missing_to": 0 if tree["gap_low"][index] else 1,
        # From the stored impurities, so that a stale one shows.
        "gain": impurity[index] - weight[children] @ impurity[children] / weight[index],
    }


def learner(request: Json) -> Any:
    options = request.get("options") or {}
    kind = DecisionTreeRegressor if "targets" in request else DecisionTreeClassifier
    return kind(
        criterion=options.get("criterion") or "gini",
        max_depth=options.get("max_depth"),
        min_samples_leaf=max(1, math.ceil(options.get("min_leaf_weight") or 0)),
        random_state=0,
        **({"categorical_features": request["discrete"]} if request["discrete"] else {}),
    )


def overflows_float32(table: Any) -> bool:
    with np.errstate(over="ignore"):
        return bool(np.isinf(table.astype(np.float32)).any())


def classify(model: Any, queries: Any, request: Json) -> Json:
    labels = model.predict(queries) if len(queries) else []
    probabilities = model.predict_proba(queries) if len(queries) else []
    return {
        "labels": [request["classes"][code] for code in labels],
        "probabilities": [per_class(row, model, request) for row in probabilities],
    }


def regress(model: Any, queries: Any) -> Json:
    return {"predictions": list(model.predict(queries)) if len(queries) else []}


def fit(request: Json) -> Json:
    rows, queries = (np.array(request[key], dtype=float) for key in ("coded_rows", "coded_queries"))
    if overflows_float32(rows) or overflows_float32(queries):
        return {"refused": "a value is beyond the range of float32"}
    if any(len(np.unique(rows[:, column])) > MOST_VALUES for column in request["discrete"]):
        return {"refused": f"a column has over {MOST_VALUES} values"}
    model, has_gaps = learner(request), np.isnan(rows).any() or np.isnan(queries).any()
    if has_gaps and model.criterion == "absolute_error" and RELEASE < (1, 9):
        return {"refused": "it takes no gaps under absolute_error before 1.9"}
    y = request.get("targets") or list(map(request["classes"].index, request["labels"]))
    model.fit(rows, y, sample_weight=request.get("weights"))
    tree = read_tree(model.tree_)
    nodes = [describe(index, tree, model, request) for index in range(len(tree["low"]))]
    answers = regress(model, queries) if "targets" in request else classify(model, queries, request)
    return answers | {"nodes": nodes}
