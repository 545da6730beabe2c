"""Adapter for one tree of LightGBM, 4.0 or later.

It fits squared error to labels 0 and 1, with no shrinkage and a bin for every value. A leaf's value
is then the second class's share, and a split's fall in loss is proportional to Gini's gain.
Targets are fitted about their mean, as LightGBM does by default. Under absolute error it splits by
the signs of the errors, which only approximates the rule, and then gives each leaf a median.
"""

from __future__ import annotations

from typing import Any

import lightgbm
import numpy as np

Json = dict[str, Any]

HELLO = {
    "protocol": 1,
    "name": "lightgbm",
    "version": lightgbm.__version__,
    "profile": "lightgbm",
    "supports": [
        "gini",
        "squared_error",
        "absolute_error",
        "missing",
        "discrete",
        "weights",
        "max_depth",
        "min_leaf_weight",
        "two-classes-only",
        "no-depth-0",
        "probabilities",
        "tree",
    ],
}
PARAMETERS = {
    "max_cat_to_onehot": 2**16,  # Its way with more categories smooths their scores.
    "learning_rate": 1,
    "min_data_in_bin": 1,
    "min_data_in_leaf": 0,
    "feature_pre_filter": False,
    "enable_bundle": False,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}
# The bits of a split's `decision_type`, as include/LightGBM/tree.h has them.
CATEGORICAL, DEFAULT_LEFT, ZERO_IS_GAP, NAN_IS_GAP = 1, 2, 4, 8


def listed_codes(saved: dict[str, str], index: int) -> list[int]:
    """The codes that go low at a tree's categorical split. They are saved as bits of words."""
    start, end = map(int, saved["cat_boundaries"].split()[index : index + 2])
    words = np.array(saved["cat_threshold"].split()[start:end], dtype="<u4")
    return list(np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little")))


def read_tree(saved: dict[str, str]) -> Json:
    """A saved tree as an array per field, splits first. A value at or below the cut goes low."""

    def field(of_splits: str, of_leaves: str = "", kind: type = float) -> Any:
        leaves = saved.get(of_leaves, "").split() or ["0"] * count
        return np.array([*map(kind, saved.get(of_splits, "").split() + leaves)])

    def children(side: str) -> Any:
        child = field(side, kind=int)
        return np.where(
            np.arange(len(child)) < count - 1, np.where(child < 0, count - 1 + ~child, child), -1
        )

    count = int(saved["num_leaves"])
    kinds, threshold = field("decision_type", kind=int), field("threshold")
    if saved.get("is_linear") == "1":
        raise NotImplementedError("its leaves are linear models")
    categorical = kinds & CATEGORICAL > 0
    # A split that knows of no gaps takes one for 0.
    gap_low = np.where(kinds & (ZERO_IS_GAP | NAN_IS_GAP), kinds & DEFAULT_LEFT > 0, threshold >= 0)
    return {
        "low": children("left_child"),
        "high": children("right_child"),
        "column": field("split_feature", kind=int),
        "threshold": threshold,
        "gap_low": gap_low & ~categorical,
        "blank": np.where((kinds & ZERO_IS_GAP > 0) & ~categorical, 0, np.nan),
        "listed": {i: listed_codes(saved, int(threshold[i])) for i in np.flatnonzero(categorical)},
        "value": field("internal_value", "leaf_value")[:, None],
        "weight": field("internal_weight", "leaf_weight"),
    }


def read_booster(booster: Any) -> tuple[list[Json], dict[str, str]]:
    """The trees that it predicts with, and the head of the saved model."""
    blocks = booster.model_to_string().partition("\nend of trees")[0].split("\nTree=")
    head, *trees = (dict(line.partition("=")[::2] for line in b.splitlines()) for b in blocks)
    return list(map(read_tree, trees)), head


def per_class(share: float, weight: float = 1) -> list[float]:
    return [weight * (1 - share), weight * share]


def describe(i: int, tree: Json, request: Json) -> Json:
    """A split's weight and gain are saved to six digits only, and a lone leaf's not at all."""
    if tree["low"][i] < 0:
        value, weight = tree["value"][i, 0], tree["weight"][i]
        if "targets" in request:
            return {"weight": weight if i else None, "prediction": value}
        return {"weights": per_class(value, weight)} if i else {}
    attribute, question = (
        request["attributes"][tree["column"][i]],
        {"threshold": tree["threshold"][i]},
    )
    if i in tree["listed"]:
        low = [attribute["values"][code] for code in tree["listed"][i]]
        question = {"values": [low, [name for name in attribute["values"] if name not in low]]}
    return question | {
        "attribute": attribute["name"],
        "children": [int(tree["low"][i]), int(tree["high"][i])],
        "missing_to": 0 if tree["gap_low"][i] else 1,
    }


def train(rows: Any, request: Json) -> Any:
    options = request.get("options") or {}
    lightest = min(filter(None, request.get("weights") or [1]))
    limits = {
        "objective": "l1" if options.get("criterion") == "absolute_error" else "l2",
        "max_depth": options.get("max_depth") or -1,
        # At 0 it turns to a limit on rows, which it only estimates. Any row meets this one.
        "min_sum_hessian_in_leaf": options.get("min_leaf_weight") or lightest / 2,
        "num_leaves": len(rows) + 1,
        "boost_from_average": "targets" in request,
        "max_bin": 2 * len(rows) + 8,
    }
    y = request.get("targets") or list(map(request["classes"].index, request["labels"]))
    data = lightgbm.Dataset(
        rows,
        np.array(y, dtype=float),
        weight=request.get("weights"),
        categorical_feature=request["discrete"],
    )
    return lightgbm.train(PARAMETERS | limits, data, num_boost_round=1)


def fit(request: Json) -> Json:
    rows, queries = (np.array(request[key], dtype=float) for key in ("coded_rows", "coded_queries"))
    booster = train(rows, request)
    values = booster.predict(queries, num_threads=1).tolist() if len(queries) else []
    tree = read_booster(booster)[0][0]
    nodes = [describe(i, tree, request) for i in range(len(tree["low"]))]
    if "targets" in request:
        return {"predictions": values, "nodes": nodes}
    return {
        "labels": [request["classes"][share > 0.5] for share in values],
        "probabilities": list(map(per_class, values)),
        "nodes": nodes,
    }
