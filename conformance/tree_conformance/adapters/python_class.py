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

# Stands for no limit, since a class whose default is a number may not take None.
_DEEP = 10**6


def _parameters(function: Any) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # A compiled class may have no signature.
        return {}


def _from_numpy(value: Any) -> bool:
    name = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
    return str(name).partition(".")[0] == "numpy"


class ClassAdapter:
    """A gap is NaN, and the classes that occur are numbered from 0."""

    def __init__(self, learner: Any) -> None:
        for method in ("fit", "predict_proba"):
            if not hasattr(learner, method):
                raise TypeError(f"{learner!r} has no method {method}")
        self.learner, self.takes = learner, _parameters(learner)
        modules = (sys.modules.get(base.__module__) for base in learner.__mro__)
        self.uses_numpy = any(_from_numpy(v) for m in modules if m for v in list(vars(m).values()))
        self._new({})

    def _new(self, options: dict[str, Any]) -> Any:
        """An absent option takes the article's default, unless the class declares a profile."""
        defaults: dict[str, Any] = {}
        if "max_depth" in self.takes and self.takes["max_depth"].default is not None:
            defaults["max_depth"] = _DEEP
        if "criterion" in self.takes:
            defaults["criterion"] = "gini"
        if isinstance(profile := getattr(self.learner, "profile", None), Mapping):
            defaults = {name: v for name, v in defaults.items() if name not in profile}
        open_ended = any(p.kind is p.VAR_KEYWORD for p in self.takes.values())
        taken = {name: v for name, v in options.items() if open_ended or name in self.takes}
        return self.learner(**{**defaults, **taken})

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
        return sys.modules["numpy"].array(values, dtype=kind) if self.uses_numpy else values

    def _fits(self, cell: Any) -> bool:
        try:
            self._new({}).fit(self._matrix([[0], [1], [cell], [3]]), self._array([0, 0, 1, 1], int))
        except Exception:
            return False
        return True

    def _supports(self) -> list[str]:
        found = {
            "gini": "criterion" in self.takes,
            "entropy": "criterion" in self.takes,
            "max_depth": "max_depth" in self.takes,
            "min_leaf_weight": "min_leaf_weight" in self.takes,
            "weights": "sample_weight" in _parameters(self.learner.fit),
            "missing": self._fits(None) or not self._fits(2),
        }
        return [feature for feature in found if found[feature]]

    def hello(self) -> dict[str, Any]:
        package = sys.modules.get(self.learner.__module__.partition(".")[0])
        supports = getattr(self.learner, "supports", None)
        supports = supports.split() if isinstance(supports, str) else supports
        return {
            "protocol": 1,
            "name": self.learner.__name__,
            "version": str(getattr(package, "__version__", "")),
            "profile": getattr(self.learner, "profile", "article"),
            "supports": [*(self._supports() if supports is None else supports), "probabilities"],
        }

    def _fitted(self, request: dict[str, Any], present: list[str]) -> Any:
        model = self._new(request["options"])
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
    except Exception as error:
        sys.exit(f"cannot load {target}: {type(error).__name__}: {error}")
    for line in sys.stdin.buffer:
        print(json.dumps(adapter.handle(json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
