"""A Python class as a target, given as `module:Class` or `module:Class(name=value, ...)`.

It needs `fit(X, y)`, and `predict_proba(X)` or `predict(X)`. What it supports is read from its
signatures, unless the class lists it in `supports`. This file needs the standard library alone, so
that any interpreter can run it.
"""

import ast
import importlib
import inspect
import json
import math
import os
import random
import sys
import traceback
from collections.abc import Mapping
from functools import reduce
from typing import Any

Json = dict[str, Any]

# Stands for no limit, since a class whose default is a number may not take None.
_DEEP = 10**6
_FRAMES_SHOWN = 6


def _parameters(function: Any) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # A compiled class may have no signature.
        return {}


def _from_numpy(value: Any) -> bool:
    name = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
    return str(name).partition(".")[0] == "numpy"


def _crash(error: Exception) -> str:
    """What was raised, then the last of the learner's own frames."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__]
    shown = "".join(traceback.format_list(frames[-_FRAMES_SHOWN:]))
    return f"{type(error).__name__}: {error}\nTraceback (most recent call last):\n{shown}"


class ClassAdapter:
    """A gap is NaN, and the classes that occur are numbered from 0."""

    def __init__(self, learner: Any, arguments: Mapping[str, Any] | None = None) -> None:
        if not hasattr(learner, "fit"):
            raise TypeError(f"{learner!r} has no method fit")
        self.learner, self.arguments = learner, dict(arguments or {})
        self.takes = {n: p for n, p in _parameters(learner).items() if n not in self.arguments}
        modules = (sys.modules.get(base.__module__) for base in learner.__mro__)
        self.uses_numpy = any(_from_numpy(v) for m in modules if m for v in list(vars(m).values()))
        model = learner(**self._keywords({}))
        self.asks = [method for method in ("predict_proba", "predict") if hasattr(model, method)]
        if not self.asks:
            raise TypeError(f"{learner!r} has no method predict or predict_proba")

    def _keywords(self, options: Json) -> Json:
        """An absent option takes the article's default, unless the class declares a profile."""
        defaults = {"criterion": "gini", "random_state": 0, "max_depth": _DEEP}
        defaults = {name: value for name, value in defaults.items() if name in self.takes}
        if "max_depth" in defaults and self.takes["max_depth"].default is None:
            del defaults["max_depth"]
        if isinstance(profile := getattr(self.learner, "profile", None), Mapping):
            defaults = {name: v for name, v in defaults.items() if name not in profile}
        open_ended = any(p.kind is p.VAR_KEYWORD for p in self.takes.values())
        taken = {name: v for name, v in options.items() if open_ended or name in self.takes}
        return {**defaults, **self.arguments, **taken}

    def _matrix(self, rows: list[list[Any]]) -> Any:
        cells = [
            [math.nan if v is None else v if isinstance(v, str) else float(v) for v in row]
            for row in rows
        ]
        named = any(isinstance(v, str) for row in rows for v in row)
        return self._array(cells, object if named else float)

    def _array(self, values: list[Any], kind: type) -> Any:
        """A NumPy array if the learner's own code uses NumPy, else a list."""
        return sys.modules["numpy"].array(values, dtype=kind) if self.uses_numpy else values

    def _fits(self, cell: Any = 2, **options: Any) -> bool:
        try:
            X, y = self._matrix([[0], [1], [cell], [3]]), self._array([0, 0, 1, 1], int)
            self.learner(**self._keywords(options)).fit(X, y)
        except Exception:
            return False
        return True

    def _supports(self) -> list[str]:
        # What a class that fails on any table seems to reject says nothing.
        works = self._fits()
        found = {
            "gini": "criterion" in self.takes,
            "entropy": "criterion" in self.takes,
            "max_depth": "max_depth" in self.takes,
            "no-depth-0": "max_depth" in self.takes and works and not self._fits(max_depth=0),
            "min_leaf_weight": "min_leaf_weight" in self.takes,
            "weights": "sample_weight" in _parameters(self.learner.fit),
            "missing": self._fits(None) or not works,
        }
        return [feature for feature in found if found[feature]]

    def hello(self) -> Json:
        package = sys.modules.get(self.learner.__module__.partition(".")[0])
        supports = getattr(self.learner, "supports", None)
        supports = supports.split() if isinstance(supports, str) else supports
        shows = ["probabilities"] * ("predict_proba" in self.asks)
        return {
            "protocol": 1,
            "name": self.learner.__name__,
            "version": str(getattr(package, "__version__", "")),
            "profile": getattr(self.learner, "profile", "article"),
            "supports": [*(self._supports() if supports is None else supports), *shows],
        }

    def _inputs(self, request: Json, present: list[str]) -> Json:
        weights = [float(weight) for weight in request.get("weights", ())]
        return {
            "X": self._matrix(request["rows"]),
            "y": self._array([present.index(label) for label in request["labels"]], int),
            **({"sample_weight": self._array(weights, float)} if weights else {}),
            "queries": self._matrix(request["queries"]),
        }

    def answer(self, request: Json) -> Json:
        present = [name for name in request["classes"] if name in request["labels"]]
        inputs, model = (
            self._inputs(request, present),
            self.learner(**self._keywords(request["options"])),
        )
        queries = inputs.pop("queries")
        # So that a learner which draws on these gives the same report twice.
        for module in filter(None, (random, sys.modules.get("numpy.random"))):
            module.seed(0)
        model.fit(inputs.pop("X"), inputs.pop("y"), **inputs)
        if not request["queries"]:
            return {"labels": []}
        reply: Json = {}
        if "predict_proba" in self.asks:
            order = getattr(model, "classes_", range(len(present)))
            rows = (
                p if isinstance(p, Mapping) else dict(zip(order, p))
                for p in model.predict_proba(queries)
            )
            named = [{present[int(k)]: float(p) for k, p in row.items()} for row in rows]
            reply["probabilities"] = [
                [row.get(name, 0) for name in request["classes"]] for row in named
            ]
            reply["labels"] = [max(row, key=row.__getitem__) for row in named]
        if "predict" in self.asks:
            reply["labels"] = [present[int(k)] for k in model.predict(queries)]
        return reply

    def script(self, request: Json) -> str:
        """Python that does what `answer` does."""
        present = [name for name in request["classes"] if name in request["labels"]]
        inputs, name = self._inputs(request, present), self.learner.__qualname__
        keywords = ", ".join(f"{k}={v!r}" for k, v in self._keywords(request["options"]).items())
        lines = ["from math import nan"] * any(
            None in r for r in request["rows"] + request["queries"]
        )
        lines += ["from numpy import array"] * self.uses_numpy
        lines += [f"from {self._home()} import {name.partition('.')[0]}"]
        for key, value in inputs.items():
            kind = ", dtype=object" * (str(getattr(value, "dtype", "")) == "object")
            lines += [
                f"{key} = array({value.tolist()}{kind})" if self.uses_numpy else f"{key} = {value}"
            ]
        weights = ", sample_weight=sample_weight" * ("sample_weight" in inputs)
        lines += [f"model = {name}({keywords})", f"model.fit(X, y{weights})"]
        asked = ", ".join(f"model.{method}(queries)" for method in self.asks)
        return "\n".join([*lines, f"print({asked})  # the classes from 0: {present!a}"])

    def _home(self) -> str:
        """The shortest module path that gives the class."""
        parts = self.learner.__module__.split(".")
        homes = (".".join(parts[:count]) for count in range(1, len(parts)))
        found = (
            h
            for h in homes
            if getattr(sys.modules.get(h), self.learner.__name__, None) is self.learner
        )
        return next(found, str(self.learner.__module__))

    def handle(self, message: Json) -> Json:
        if message["op"] != "fit":
            return self.hello() if message["op"] == "hello" else {"script": self.script(message)}
        try:
            return self.answer(message)
        except Exception as error:
            return {"error": _crash(error)}


def _arguments(text: str) -> Json:
    call = ast.parse(f"f({text}", mode="eval").body
    if not isinstance(call, ast.Call) or call.args or not all(k.arg for k in call.keywords):
        raise ValueError("write the arguments as (name=value, ...)")
    return {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}


def main(target: str) -> None:
    # The learner's own prints go to stderr, even those of compiled code.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.path[0] = os.getcwd()
    path, _, arguments = target.partition("(")
    module, _, name = path.partition(":")
    try:
        learner = reduce(getattr, name.split("."), importlib.import_module(module))
        adapter = ClassAdapter(learner, _arguments(arguments or ")"))
    except Exception as error:
        hint = f"; give arguments as '{path}(name=value)'" * (
            isinstance(error, TypeError) and "argument" in str(error)
        )
        sys.exit(f"cannot load {target}: {type(error).__name__}: {error}{hint}")
    for line in sys.stdin.buffer:
        print(json.dumps(adapter.handle(json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
