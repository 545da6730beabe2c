"""The reference as a target. An argument picks its missing-value method: `reference.py median`."""

import json
import sys
from importlib.metadata import version
from typing import Any

from reference_tree import Attribute, InputError, build_table, fit
from reference_tree.files.numeral import numeral
from reference_tree.files.model import nodes_to_json
from reference_tree.fast.prediction import bulk
from reference_tree.files.building import read_row

SUPPORTS = "gini entropy missing discrete weights max_depth min_leaf_weight probabilities tree"


def hello(missing: str) -> dict[str, Any]:
    return {
        "protocol": 1,
        "name": "reference",
        "version": version("reference-tree"),
        "profile": "article" if missing == "fractional" else f"article-{missing}",
        "supports": SUPPORTS.split(),
    }


def answer(request: dict[str, Any], missing: str = "fractional") -> dict[str, Any]:
    """[P1] A valid request gets a label for each query, and here all else that a reply can show.

    >>> table = {"attributes": [{"name": "x", "kind": "continuous"}], "rows": [[1], [2]]}
    >>> answer({**table, "classes": ["a", "b"], "labels": ["a", "b"], "queries": [[2]]})["labels"]
    ['b']
    """
    columns = [Attribute(a["name"], a["kind"], a.get("values", ())) for a in request["attributes"]]
    rows, labels, classes = request["rows"], request["labels"], request["classes"]
    table = build_table(columns, rows, labels, request.get("weights"), classes)
    options = {name: v for name, v in request.get("options", {}).items() if v is not None}
    tree = fit(table, missing=missing, **options)
    answers = list(bulk(tree, [read_row(columns, query) for query in request["queries"]]))
    return {
        "labels": [label for label, _ in answers],
        "probabilities": [probabilities for _, probabilities in answers],
        "nodes": nodes_to_json(tree),
        "fills": [v if v is None or isinstance(v, str) else numeral(v) for v in tree.fills],
    }


def handle(message: dict[str, Any], missing: str = "fractional") -> dict[str, Any]:
    try:
        return hello(missing) if message["op"] == "hello" else answer(message, missing)
    except InputError as error:
        return {"error": str(error)}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        print(json.dumps(handle(json.loads(line), *sys.argv[1:])), flush=True)
