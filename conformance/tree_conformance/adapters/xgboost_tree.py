"""Adapter for one tree of XGBoost, 1.5 or later.

It fits squared error to labels 0 and 1, with no shrinkage and no penalty. A node's value is then
the second class's share, and its fall in loss is proportional to Gini's gain.
Targets are fitted about their mean, as XGBoost does by default. Under absolute error it splits by
the signs of the errors, which only approximates the rule, and then gives each leaf a median.
With the argument `hist` it uses that method, with a bin for every value and a budget of leaves.
"""

from __future__ import annotations

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import xgboost

Json = dict[str, Any]

HIST = "hist" in sys.argv
NAME = "xgboost-hist" if HIST else "xgboost"
# Few enough that the budget runs out on small tables.
MOST_LEAVES = 8

HELLO: Json = {
    "protocol": 1,
    "name": NAME,
    "version": xgboost.__version__,
    "profile": NAME,
    "supports": [
        "gini",
        "squared_error",
        "missing",
        "weights",
        "max_depth",
        "min_leaf_weight",
        "two-classes-only",
        "no-depth-0",
        "probabilities",
        "tree",
    ],
}
RELEASE = tuple(map(int, xgboost.__version__.split(".")[:2]))
if HIST and RELEASE >= (1, 7):
    HELLO["supports"].append("discrete")
# Since 3.4 that objective is a smooth approximation, whose leaves are not meant to be medians.
if (1, 7) <= RELEASE < (3, 4):
    HELLO["supports"].append("absolute_error")
PARAMETERS = {
    "tree_method": "exact",
    "eta": 1,
    "reg_lambda": 0,
    "nthread": 1,
    "verbosity": 0,
}


def listed_codes(saved: Json) -> dict[int, list[int]]:
    """By categorical split, the codes that go high."""
    spans = zip(*(saved[f"categories_{part}"] for part in ("nodes", "segments", "sizes")))
    return {node: saved["categories"][start : start + size] for node, start, size in spans}


def read_tree(saved: Json) -> Json:
    """A saved tree as an array per field. A value goes low if, in float32, it is below the cut."""
    low, conditions = np.array(saved["left_children"]), singles(saved["split_conditions"])
    values = singles(saved["base_weights"]).reshape(len(low), -1)
    if values.shape[1] == 1:  # What a leaf adds is kept in place of its threshold.
        values = np.where(low < 0, conditions, values[:, 0])[:, None]
    return {
        "low": low,
        "high": np.array(saved["right_children"]),
        "column": np.array(saved["split_indices"]),
        "threshold": conditions,
        "gap_low": np.array(saved["default_left"], dtype=bool),
        "value": values,
        # Before 3.2, a tree of several outputs is saved without these two.
        "weight": singles(saved.get("sum_hessian", [])),
        "fall": singles(saved.get("loss_changes", [])),
        "listed": listed_codes(saved),
    }


def read_booster(booster: Any) -> tuple[list[Json], Json]:
    """Its trees, and the saved model that they come from."""
    with tempfile.TemporaryDirectory() as folder:
        booster.save_model(path := f"{folder}/model.json")
        learner = json.loads(Path(path).read_bytes())["learner"]
    kind = learner["gradient_booster"]
    if kind["name"] not in ("gbtree", "dart"):
        raise NotImplementedError(f"its booster is {kind['name']}, which has no trees")
    return list(map(read_tree, kind.get("gbtree", kind)["model"]["trees"])), learner


def singles(numbers: list[float]) -> Any:
    """They are saved with just enough digits for float32."""
    return np.array(numbers, dtype=np.float32).astype(float)


def per_class(share: float, weight: float = 1) -> list[float]:
    return [weight * (1 - share), weight * share]


def base_score(request: Json) -> float:
    if "targets" not in request:
        return 0
    return float(np.float32(np.average(request["targets"], weights=request.get("weights"))))


def by_median(request: Json) -> bool:
    return bool(request["options"].get("criterion") == "absolute_error")


def question(i: int, tree: Json, attribute: Json) -> Json:
    if attribute["kind"] == "continuous":
        return {"threshold": tree["threshold"][i]}
    named = list(enumerate(attribute["values"]))
    high = set(tree["listed"][i])
    return {"values": [[name for code, name in named if (code in high) == side] for side in (0, 1)]}


def matrix(cells: Any, request: Json, **given: Any) -> Any:
    if request["discrete"]:
        kinds = ["c" if j in request["discrete"] else "q" for j in range(cells.shape[1])]
        given |= {"feature_types": kinds, "enable_categorical": True}
    return xgboost.DMatrix(cells, nthread=1, **given)


def describe(tree: Json, request: Json) -> list[Json]:
    """From the root down, since the arrays keep the nodes that were pruned."""
    order, nodes, base = [0], [], base_score(request)
    for i in order:
        value, weight = tree["value"][i, 0], tree["weight"][i]
        if "targets" in request:
            node: Json = {"weight": weight, "prediction": base + value}
            gain = tree["fall"][i] / weight
        else:
            node, gain = {"weights": per_class(value, weight)}, 2 * tree["fall"][i] / weight
        if tree["low"][i] >= 0:
            attribute = request["attributes"][tree["column"][i]]
            if by_median(request):  # Only a leaf's value is set to a median afterwards.
                del node["prediction"]
            node |= {
                "attribute": attribute["name"],
                **question(i, tree, attribute),
                "children": [len(order), len(order) + 1],
                "missing_to": 0 if tree["gap_low"][i] else 1,
                "gain": gain,
            }
            order += [tree["low"][i], tree["high"][i]]
        nodes.append(node)
    return nodes


def train(rows: Any, request: Json) -> Any:
    options = request.get("options") or {}
    limits = {
        # The exact method needs a limit, and no tree is as deep as its table is long.
        "max_depth": options.get("max_depth") or len(rows),
        "objective": "reg:absoluteerror" if by_median(request) else "reg:squarederror",
        "base_score": base_score(request),
        "min_child_weight": options.get("min_leaf_weight") or 0,
    }
    if HIST:
        limits |= {
            "tree_method": "hist",
            "grow_policy": "lossguide",
            "max_leaves": MOST_LEAVES,
            "max_depth": options.get("max_depth") or 0,  # 0 is no limit.
            # No more than the default if that is enough, since it decides how bins are stored.
            "max_bin": max(256, 4 * len(rows) * (len(request["discrete"]) < rows.shape[1])),
            # Always sort the categories, and try every cut.
            "max_cat_to_onehot": 1,
            "max_cat_threshold": 2**16,
        }
    y = request.get("targets") or list(map(request["classes"].index, request["labels"]))
    data = matrix(rows, request, label=np.array(y, dtype=float), weight=request.get("weights"))
    return xgboost.train(PARAMETERS | limits, data, num_boost_round=1)


def fit(request: Json) -> Json:
    rows, queries = (np.array(request[key], dtype=float) for key in ("coded_rows", "coded_queries"))
    with np.errstate(over="ignore"):
        if any(np.isinf(table.astype(np.float32)).any() for table in (rows, queries)):
            return {"refused": "a value is beyond the range of float32"}
    try:
        booster = train(rows, request)
    except xgboost.core.XGBoostError as error:
        # The library's messages start with the time of day, and end with a stack trace.
        said = re.sub(r"^\[[\d:]+\] ", "", str(error)).partition("\nStack trace")[0]
        return {"error": f"XGBoostError: {said}"}
    values = booster.predict(matrix(queries, request)).tolist() if len(queries) else []
    nodes = describe(read_booster(booster)[0][0], request)
    if "targets" in request:
        return {"predictions": values, "nodes": nodes}
    return {
        "labels": [request["classes"][share > 0.5] for share in values],
        "probabilities": list(map(per_class, values)),
        "nodes": nodes,
    }
