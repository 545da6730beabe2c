"""The reference as a target. Arguments pick its method and its engine."""

import json
import sys
from functools import cache
from importlib.metadata import version
from typing import Any

from reference_tree import Attribute, InputError, build_table, exact, fit
from reference_tree.api import ENGINES
from reference_tree.fast.collector import collector_paused
from reference_tree.files.model import nodes_to_json
from reference_tree.shared.digits import numeral

# Rows times candidates. It lets in the small tables, and keeps out those that would take seconds.
MOST_LITERAL_WORK = 4_000
SUPPORTS = "gini entropy missing discrete weights max_depth min_leaf_weight probabilities tree"


def hello(missing: str, engine: str) -> dict[str, Any]:
    return {
        "protocol": 1,
        "name": "reference" if engine == "fast" else f"reference-{engine}",
        "version": version("reference-tree"),
        "profile": "article" if missing == "fractional" else f"article-{missing}",
        "supports": SUPPORTS.split(),
    }


def is_affordable(request: dict[str, Any]) -> bool:
    """The literal learner passes over every row for each candidate, and for each class."""
    candidates = sum(len(set(column)) for column in zip(*request["rows"]))
    return len(request["rows"]) * (candidates + len(request["classes"])) <= MOST_LITERAL_WORK


@collector_paused()
def answer(
    request: dict[str, Any], missing: str = "fractional", engine: str = "fast"
) -> dict[str, Any]:
    """[P1] A valid request gets a label for each query, and here all else that a reply can show.

    >>> table = {"attributes": [{"name": "x", "kind": "continuous"}], "rows": [[1], [2]]}
    >>> answer({**table, "classes": ["a", "b"], "labels": ["a", "b"], "queries": [[2]]})["labels"]
    ['b']
    """
    columns = [Attribute(a["name"], a["kind"], a.get("values", ())) for a in request["attributes"]]
    read = cache(lambda cell: cell if cell is None or isinstance(cell, str) else exact(cell))
    rows, queries = ([tuple(map(read, row)) for row in request[key]] for key in ("rows", "queries"))
    table = build_table(
        columns, rows, request["labels"], request.get("weights"), request["classes"]
    )
    options = {name: v for name, v in request.get("options", {}).items() if v is not None}
    tree = fit(table, missing=missing, engine=engine, **options)
    answers = ENGINES[engine].answer(tree, queries)
    return {
        "labels": [label for label, _ in answers],
        "probabilities": [probabilities for _, probabilities in answers],
        "nodes": nodes_to_json(tree),
        "fills": [v if v is None or isinstance(v, str) else numeral(v) for v in tree.fills],
    }


def handle(
    message: dict[str, Any], missing: str = "fractional", engine: str = "fast"
) -> dict[str, Any]:
    if message["op"] == "hello":
        return hello(missing, engine)
    if engine == "literal" and not is_affordable(message):
        return {"refused": "the table is too large for the literal learner"}
    try:
        return answer(message, missing, engine)
    except InputError as error:
        return {"error": str(error)}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        print(json.dumps(handle(json.loads(line), *sys.argv[1:])), flush=True)
