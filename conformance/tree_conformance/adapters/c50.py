"""Adapter for c50py's C5Classifier, unpruned and without C4.5's filters."""

from __future__ import annotations

from typing import Any

import c50py
import numpy as np

Json = dict[str, Any]

HELLO = {
    "protocol": 1,
    "name": "c50py",
    "version": c50py.__version__,
    "profile": "c50py",
    "supports": [
        "missing",
        "discrete",
        "weights",
        "max_depth",
        "min_leaf_weight",
        "probabilities",
        "tree",
    ],
}
# The library tries every grouping only up to a set number of values. Each one doubles the work.
MOST_VALUES = 16


def per_class(seen: dict[int, float], request: Json) -> list[float]:
    """The library lists only the classes it saw; the reply lists them all."""
    return [seen.get(code, 0) for code in range(len(request["classes"]))]


def branches(node: Any, attribute: Json) -> Json:
    if node.split_type == "numeric":
        return {"threshold": node.threshold}
    # The library stores the first group, and sends every other value to the second child.
    first = [value for code, value in enumerate(attribute["values"]) if code in node.threshold]
    return {"values": [first, [value for value in attribute["values"] if value not in first]]}


def describe(root: Any, request: Json) -> list[Json]:
    queue, nodes = [root], []
    for node in queue:
        entry: Json = {"weights": per_class(node.class_distribution, request)}
        if not node.is_leaf:
            attribute = request["attributes"][node.feature_index]
            entry |= {"attribute": attribute["name"], "children": [len(queue), len(queue) + 1]}
            entry |= branches(node, attribute)
            queue += [node.children["left"], node.children["right"]]
        nodes.append(entry)
    return nodes


def learner(options: Json, discrete: list[int]) -> Any:
    limit = options.get("min_leaf_weight")
    return c50py.C5Classifier(
        pruning=False,
        mdl_penalty=False,
        gain_ratio_avg_gain=False,
        numeric_min_split=False,
        min_samples_split=0,  # It counts weight, so even 1 would stop a light node.
        min_samples_leaf=1 if limit is None else limit,
        max_depth=options.get("max_depth"),
        categorical_features=discrete,
        max_categories_exhaustive=MOST_VALUES,
    )


def fit(request: Json) -> Json:
    attributes, classes = request["attributes"], request["classes"]
    discrete = [column for column, each in enumerate(attributes) if each["kind"] == "discrete"]
    for column in discrete:
        if len({row[column] for row in request["rows"]} - {None}) > MOST_VALUES:
            return {"refused": f"too many groupings: an attribute has over {MOST_VALUES} values"}
    rows, queries = (np.array(request[key], dtype=float) for key in ("coded_rows", "coded_queries"))
    codes = [classes.index(label) for label in request["labels"]]
    model = learner(request.get("options") or {}, discrete)
    model.fit(rows, codes, sample_weight=request.get("weights"))
    labels = model.predict(queries) if len(queries) else []
    shares = model.predict_proba(queries) if len(queries) else []
    return {
        "labels": [classes[code] for code in labels],
        "probabilities": [per_class(dict(zip(model.classes_, row)), request) for row in shares],
        "nodes": describe(model.tree_, request),
    }
