"""Adapter for OpenCV 4's ml.DTrees, unpruned."""

from __future__ import annotations

import json
from typing import Any

import cv2
import numpy as np
from cv2 import ml

Json = dict[str, Any]

HELLO = {
    "protocol": 1,
    "name": "opencv",
    "version": cv2.__version__,
    "profile": "opencv",
    "supports": [
        "gini",
        "squared_error",
        "missing",
        "discrete",
        "seen-values-only",
        "weights",
        "max_depth",
        "tree",
    ],
}
GAP = float(np.finfo(np.float32).max)
"""TrainData::missingValue()."""
GAP_CATEGORY = -1
# The library's own limit.
MOST_DEPTH = 25
# With more values and over two classes, the library clusters the values first.
MOST_VALUES = 15
# A node with less error than this is a leaf. At 0, one with no error would be split.
LEAST_ERROR = float(np.finfo(np.float32).tiny)


def with_gaps_marked(rows: list[list[Any]]) -> Any:
    marked = [[GAP if cell is None else cell for cell in row] for row in rows]
    return np.array(marked, dtype=np.float32)


def responses(request: Json) -> Any:
    if "targets" in request:
        return np.array(request["targets"], dtype=np.float32)
    return np.array(list(map(request["classes"].index, request["labels"])), dtype=np.int32)


def train(request: Json, depth: int) -> Any:
    attributes, weights = request["attributes"], request.get("weights")
    kinds = [ml.VAR_CATEGORICAL if a["kind"] == "discrete" else ml.VAR_ORDERED for a in attributes]
    kinds.append(ml.VAR_ORDERED if "targets" in request else ml.VAR_CATEGORICAL)
    data = ml.TrainData.create(
        with_gaps_marked(request["coded_rows"]),
        ml.ROW_SAMPLE,
        responses(request),
        sampleWeights=None if weights is None else np.array(weights, dtype=np.float32),
        varType=np.array(kinds, dtype=np.uint8),
    )
    model = ml.DTrees.create()
    model.setCVFolds(0)
    model.setMinSampleCount(1)
    model.setMaxDepth(depth)
    model.setMaxCategories(MOST_VALUES)
    model.setRegressionAccuracy(LEAST_ERROR)
    model.train(data)
    return model


def saved(model: Any) -> Any:
    """Python sees the tree only as it is saved."""
    storage = cv2.FileStorage(".json", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    model.write(storage)
    return json.loads(storage.releaseAndGetString())


def question(split: Json, stored: Json, request: Json) -> Json:
    column = split["var"]
    attribute = request["attributes"][column]
    if attribute["kind"] == "continuous":
        return {"attribute": attribute["name"], "threshold": split["le"]}
    # A split lists positions among the column's own categories, of which a gap is one.
    start, end = stored["cat_ofs"][2 * column : 2 * column + 2]
    listed = split["in" if "in" in split else "not_in"]
    sides = {
        code: int((position in listed) != ("in" in split))
        for position, code in enumerate(stored["cat_map"][start:end])
    }
    values = list(enumerate(attribute["values"]))
    return {
        "attribute": attribute["name"],
        "values": [[name for code, name in values if sides.get(code) == side] for side in (0, 1)],
        "missing_to": sides.get(GAP_CATEGORY),
    }


def describe(stored: Json, request: Json) -> list[Json]:
    """The nodes are saved depth first, each with its depth. They hold no weights."""
    nodes: list[Json] = []
    path: list[Json] = []
    for node in stored["nodes"]:
        del path[node["depth"] :]
        if path:
            path[-1].setdefault("children", []).append(len(nodes))
        entry = question(node["splits"][0], stored, request) if "splits" in node else {}
        if "targets" in request:
            entry["prediction"] = node["value"]
        nodes.append(entry)
        path.append(entry)
    return nodes


def fit(request: Json) -> Json:
    depth = (request.get("options") or {}).get("max_depth")
    if depth is not None and depth > MOST_DEPTH:
        return {"refused": f"OpenCV's greatest depth is {MOST_DEPTH}"}
    cells = (cell for row in request["rows"] + request["queries"] for cell in row)
    if any(isinstance(cell, int | float) and abs(cell) >= GAP for cell in cells):
        return {"refused": "a value is not below the largest float32, which marks a gap"}
    if any(abs(target) > GAP for target in request.get("targets", ())):
        return {"refused": "a target is beyond the range of float32"}
    model = train(request, MOST_DEPTH if depth is None else depth)
    queries = with_gaps_marked(request["coded_queries"])
    answers = model.predict(queries)[1].ravel().tolist() if len(queries) else []
    nodes = describe(saved(model), request)
    if "targets" in request:
        return {"predictions": answers, "nodes": nodes}
    return {"labels": [request["classes"][int(code)] for code in answers], "nodes": nodes}
