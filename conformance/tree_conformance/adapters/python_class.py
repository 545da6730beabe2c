"""A Python class with `fit(X, y)` and `predict_proba(X)` as a target, given as `module:Class`.

What it supports is read from its signatures, unless the class lists it in `supports`.
It needs the standard library alone, so that any interpreter can run it.
"""

import importlib
import inspect
import json
import math
import os
import sys
from collections.abc import Mapping
from functools import reduce
from typing import Any


def _takes(function: Any, name: str) -> bool:
    try:
        return name in inspect.signature(function).parameters
    except ValueError:  # A compiled class may have no signature.
        return False


class ClassAdapter:
    """A gap is NaN, and the classes that occur are numbered from 0."""

    def __init__(self, learner: Any) -> None:
        for method in ("fit", "predict_proba"):
            if not hasattr(learner, method):
                raise TypeError(f"{learner!r} has no method {method}")
        self.learner = learner

    def _matrix(self, rows: list[list[Any]]) -> Any:
        cells = [
            [math.nan if v is None else v if isinstance(v, str) else float(v) for v in row]
            for row in rows
        ]
        return self._array(
            cells, object if any(isinstance(v, str) for r in rows for v in r) else float
        )

    def _array(self, values: list[Any], kind: type) -> Any:
        """A NumPy array if the learner's own code uses NumPy, else a list."""
        numpy = sys.modules.get("numpy")
        modules = [sys.modules.get(base.__module__) for base in self.learner.__mro__]
        if numpy and any(v is numpy for m in modules if m for v in vars(m).values()):
            return numpy.array(values, dtype=kind)
        return values

    def _takes_gaps(self) -> bool:
        rows: list[list[float | None]] = [[0], [1], [None], [3]]
        try:
            self.learner().fit(self._matrix(rows), self._array([0, 0, 1, 1], int))
        except (ValueError, TypeError, NotImplementedError):
            return False
        return True

    def _supports(self) -> list[str]:
        found = {
            "gini": _takes(self.learner, "criterion"),
            "entropy": _takes(self.learner, "criterion"),
            "max_depth": _takes(self.learner, "max_depth"),
            "min_leaf_weight": _takes(self.learner, "min_leaf_weight"),
            "weights": _takes(self.learner.fit, "sample_weight"),
            "missing": self._takes_gaps(),
        }
        return [feature for feature in found if found[feature]]

    def hello(self) -> dict[str, Any]:
        package = sys.modules.get(self.learner.__module__.partition(".")[0])
        supports = getattr(self.learner, "supports", None)
        return {
            "protocol": 1,
            "name": self.learner.__name__,
            "version": str(getattr(package, "__version__", "")),
            "profile": getattr(self.learner, "profile", "article"),
            "supports": [*(self._supports() if supports is None else supports), "probabilities"],
        }

    def _fitted(self, request: dict[str, Any], present: list[str]) -> Any:
        model = self.learner(**request["options"])
        y = self._array([present.index(label) for label in request["labels"]], int)
        weights = [float(weight) for weight in request.get("weights", ())]
        extra = {"sample_weight": self._array(weights, float)} if weights else {}
        model.fit(self._matrix(request["rows"]), y, **extra)
        return model

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        present = [name for name in request["classes"] if name in request["labels"]]
        model, queries = self._fitted(request, present), self._matrix(request["queries"])
        if not request["queries"]:
            return {"labels": []}
        order = getattr(model, "classes_", range(len(present)))
        rows = [
            p if isinstance(p, Mapping) else dict(zip(order, p))
            for p in model.predict_proba(queries)
        ]
        named = [{present[int(k)]: float(p) for k, p in row.items()} for row in rows]
        if hasattr(model, "predict"):
            labels = [present[int(k)] for k in model.predict(queries)]
        else:
            labels = [max(row, key=row.__getitem__) for row in named]
        probabilities = [[row.get(name, 0) for name in request["classes"]] for row in named]
        return {"labels": labels, "probabilities": probabilities}

    def handle(self, message: dict[str, Any]) -> dict[str, Any]:
        if message["op"] == "hello":
            return self.hello()
        try:
            return self.answer(message)
        except Exception as error:
            return {"error": f"{type(error).__name__}: {error}"}


def main(target: str) -> None:
    # The learner's own prints go to stderr, even those of compiled code.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.path[0] = os.getcwd()
    module, _, name = target.partition(":")
    try:
        adapter = ClassAdapter(reduce(getattr, name.split("."), importlib.import_module(module)))
    except (ImportError, AttributeError, TypeError) as error:
        sys.exit(f"cannot load {target}: {error}")
    for line in sys.stdin.buffer:
        print(json.dumps(adapter.handle(json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
