"""Adapter for Orange's two TreeLearners. The argument `binary` has them group values."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
import Orange
from Orange.classification import TreeLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.regression import TreeLearner as RegressionLearner

Json = dict[str, Any]

BINARY = "binary" in sys.argv
NAME = "orange-binary" if BINARY else "orange"
HELLO = {
    "protocol": 1,
    "name": NAME,
    "version": Orange.__version__,
    "profile": NAME,
    "supports": [
        "entropy",
        "squared_error",
        "missing",
        "discrete",
        "max_depth",
        "min_leaf_weight",
        "whole-limits-only",
        "probabilities",
        "tree",
    ],
}


def variable(name: str, values: list[str] | None) -> Any:
    """Values and classes go by position."""
    if values is None:
        return ContinuousVariable(name)
    return DiscreteVariable(name, values=[f"v{code}" for code in range(len(values))])


def branches(node: Any, attribute: Json) -> Json:
    if attribute["kind"] == "continuous":
        return {"threshold": node.threshold}
    values = attribute["values"]
    taken = getattr(node, "mapping", range(len(values)))
    made = (branch for branch, child in enumerate(node.children) if child)
    return {"values": [[v for v, to in zip(values, taken) if to == branch] for branch in made]}


def describe(root: Any, request: Json) -> list[Json]:
    """A branch that is under the leaf limit holds None, and is left out."""
    queue, nodes = [root], []
    for node in queue:
        entry: Json = (
            {"weight": len(node.subset), "prediction": node.value[0]}
            if "targets" in request
            else {"weights": list(node.value)}
        )
        if children := [child for child in node.children if child]:
            attribute = request["attributes"][node.attr_idx]
            entry |= {"attribute": attribute["name"], **branches(node, attribute)}
            entry["children"] = list(range(len(queue), len(queue) + len(children)))
            queue += children
        nodes.append(entry)
    return nodes


def learner(request: Json) -> Any:
    options = request.get("options") or {}
    settings = {
        "binarize": BINARY,
        "max_depth": options.get("max_depth"),
        "min_samples_leaf": int(options.get("min_leaf_weight") or 1),
    }
    if "targets" in request:
        return RegressionLearner(**settings)
    return TreeLearner(sufficient_majority=1, **settings)


def classify(model: Any, queries: Any, classes: list[str]) -> Json:
    labels, shares = model(queries, model.ValueProbs) if len(queries) else ([], [])
    return {
        "labels": [classes[int(code)] for code in labels],
        "probabilities": list(map(list, shares)),
    }


def regress(model: Any, queries: Any) -> Json:
    return {"predictions": list(model(queries)) if len(queries) else []}


def fit(request: Json) -> Json:
    declared = [a["values"] if a["kind"] == "discrete" else None for a in request["attributes"]]
    if BINARY and any(len(values or ()) > TreeLearner.MAX_BINARIZATION for values in declared):
        return {"refused": f"Orange groups at most {TreeLearner.MAX_BINARIZATION} values"}
    classes = request.get("classes")
    columns = [variable(f"x{column}", values) for column, values in enumerate(declared)]
    domain = Domain(columns, variable("y", classes))
    rows, queries = (np.array(request[key], dtype=float) for key in ("coded_rows", "coded_queries"))
    y = list(map(classes.index, request["labels"])) if classes else request["targets"]
    model = learner(request)(Table.from_numpy(domain, rows, np.array(y, dtype=float)))
    answers = classify(model, queries, classes) if classes else regress(model, queries)
    return answers | {"nodes": describe(model.root, request)}
