"""A Python class as a target, given as `module:Class` or `module:Class(name=value, ...)`.

It needs `fit(X, y)`, and `predict_proba(X)` or `predict(X)`. What it supports is read from its
signatures, unless the class lists it in `supports`. A regressor is told as scikit-learn tells it.
This file needs the standard library alone, so that any interpreter can run it.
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
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import reduce
from numbers import Real
from typing import Any

Json = dict[str, Any]

# Stands for no limit, since a class whose default is a number may not take None.
_DEEP = 10**6
# Enough to get from a library's own helper back to `fit`.
_FRAMES_SHOWN = 6
_OPTIONS = ("criterion", "max_depth", "min_leaf_weight")
_LOSSES = ("squared_error", "absolute_error", "poisson")
_OTHER_NAMES = {"mae": "absolute_error"}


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
    frames = traceback.extract_tb(error.__traceback__, limit=-_FRAMES_SHOWN)
    shown = "".join(traceback.format_list([f for f in frames if f.filename != __file__]))
    return f"{type(error).__name__}: {error}\nTraceback (most recent call last):\n{shown}"


@contextmanager
def _seeded() -> Iterator[None]:
    """Seed the global generators, so that a learner which draws on them replies alike twice.

    Their states are put back afterwards, since in a test they are the caller's too.
    """
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        random.seed(0)
        if of_numpy := sys.modules.get("numpy.random"):
            stack.callback(of_numpy.set_state, of_numpy.get_state())
            of_numpy.seed(0)
        yield


class _Unreadable(Exception):
    """The learner returned something other than classes, probabilities or numbers."""


def _class_at(code: Any, names: list[str], method: str) -> str:
    if code not in range(len(names)):
        said = f"{method} gave the class {code}, but y ran from 0 to {len(names) - 1}"
        hint = '; if it is a regressor, give the class: _estimator_type = "regressor"'
        raise _Unreadable(said + hint if isinstance(code, float) and code % 1 else said)
    return names[int(code)]


def _finite(prediction: Any) -> float:
    if not math.isfinite(prediction):
        raise _Unreadable(f"predict gave {prediction}")
    return float(prediction)


def _in_code_order(request: Json) -> list[str]:
    """The classes that occur, then the others, for which a learner may keep a column."""
    return sorted(request["classes"], key=lambda name: name not in request["labels"])


def _unit(request: Json) -> float:
    """[D7] The article's default leaf limit."""
    weights = [weight for weight in request.get("weights", [1]) if weight]
    return min(1, math.fsum(weights) / len(weights))


def _is_regressor(model: Any) -> bool:
    if getattr(model, "_estimator_type", None) == "regressor":
        return True
    try:
        return bool(model.__sklearn_tags__().estimator_type == "regressor")
    except AttributeError:
        return False


class ClassAdapter:
    """A gap is NaN, and the classes that occur are numbered from 0."""

    @_seeded()
    def __init__(self, learner: Any, arguments: Mapping[str, Any] | None = None) -> None:
        if not hasattr(learner, "fit"):
            raise TypeError(f"{learner!r} has no method fit")
        self.learner, self.arguments = learner, dict(arguments or {})
        self.takes = {n: p for n, p in _parameters(learner).items() if n not in self.arguments}
        modules = (sys.modules.get(base.__module__) for base in learner.__mro__)
        self.uses_numpy = any(_from_numpy(v) for m in modules if m for v in list(vars(m).values()))
        self.criteria: list[str] = []
        listed = getattr(learner, "supports", None)
        self.listed = listed.split() if isinstance(listed, str) else listed
        model = learner(**self._keywords({}))
        self.regresses = _is_regressor(model) or not {*_LOSSES}.isdisjoint(self.listed or ())
        self.criteria = self._losses() if self.regresses else self._criteria()
        self.gapless = [name for name in self.criteria if self._fails_on_gaps_only_under(name)]
        methods = ("predict",) if self.regresses else ("predict_proba", "predict")
        self.asks = [method for method in methods if hasattr(model, method)]
        if not self.asks:
            raise TypeError(f"{learner!r} has no method predict or predict_proba")

    def _criteria(self) -> list[str]:
        """The article's criteria that it takes. A booster's `criterion` means something else."""
        if "criterion" not in self.takes:
            return []
        taken = [name for name in ("gini", "entropy") if self._fits(criterion=name)]
        # What a class that fails on any table seems to reject says nothing.
        return taken if taken or self._fits() else ["gini", "entropy"]

    def _losses(self) -> list[str]:
        """The losses that it can be asked for.

        One that it ignores answers as a made-up name does.
        """
        if "criterion" not in self.takes:
            return []
        ignored = self._tried(criterion="no such criterion")
        answers = {name: self._tried(criterion=name) for name in _LOSSES}
        return [name for name in _LOSSES if answers[name] not in (None, ignored)]

    def _fails_on_gaps_only_under(self, criterion: str) -> bool:
        """Whether it takes gaps, but not under this criterion, as scikit-learn did before 1.9."""
        return self.regresses and not self._fits(None, criterion=criterion) and self._fits(None)

    def _own_loss(self) -> str:
        """What a regressor goes by unless it is asked for another criterion."""
        default = self.takes["criterion"].default if "criterion" in self.takes else None
        name = str(self.arguments.get("criterion", default))
        return name if name in _LOSSES else _OTHER_NAMES.get(name, "squared_error")

    def _defaults(self, request: Json) -> Json:
        """The article's defaults, in place of the class's own, unless its profile states those."""
        profile = getattr(self.learner, "profile", "article")
        stated = profile if isinstance(profile, Mapping) else {"base": profile}
        defaults: Json = {"random_state": 0, "max_depth": _DEEP}
        if "gini" in self.criteria:
            defaults["criterion"] = "gini"
        if stated.get("base", "article") == "article":
            defaults["min_leaf_weight"] = _unit(request)
        # A limit whose default is None is taken to be the article's already.
        for limit in {"max_depth", "min_leaf_weight"} & self.takes.keys():
            if self.takes[limit].default is None:
                defaults.pop(limit, None)
        return {n: v for n, v in defaults.items() if n in self.takes and n not in stated}

    def _own_defaults(self) -> Json:
        """The class's own defaults. No reply shows them, since the article's are passed instead."""
        own = {name: self.takes[name].default for name in _OPTIONS if name in self.takes}
        return {n: str(v) for n, v in own.items() if v is None or isinstance(v, (str, Real))}

    def _keywords(self, request: Json) -> Json:
        open_ended = any(p.kind is p.VAR_KEYWORD for p in self.takes.values())
        options = request.get("options", {})
        taken = {name: v for name, v in options.items() if open_ended or name in self.takes}
        if "targets" in request and taken.get("criterion") not in self.criteria:
            taken.pop("criterion", None)
        return {**self._defaults(request), **self.arguments, **taken}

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

    def _tried(self, **options: Any) -> list[float] | None:
        """A regressor's answers to a table on which the three criteria differ, unless it fails."""
        X, y = (
            self._matrix([[0], [1]] * 30),
            self._array([0.0, 1.0, 0.0, 1.0, 0.0, 7.0] * 10, float),
        )
        try:
            model = self.learner(**self._keywords({"options": options}))
            model.fit(X, y)
            return list(model.predict(X[:2]))
        except Exception:
            return None

    def _fits(self, cell: Any = 2, **options: Any) -> bool:
        try:
            X = self._matrix([[0], [1], [cell], [3]])
            y = (
                self._array([1.0, 1.0, 2.0, 2.0], float)
                if self.regresses
                else self._array([0, 0, 1, 1], int)
            )
            self.learner(**self._keywords({"options": options})).fit(X, y)
        except Exception:
            return False
        return True

    def _takes_names(self) -> bool:
        """Whether it learns a column of text, and treats it as names and not as a sorted list."""
        outcomes = (
            self._array([1.0, 2.0] * 100, float)
            if self.regresses
            else self._array([0, 1] * 100, int)
        )
        try:
            model = self.learner(**self._keywords({}))
            model.fit(self._matrix([["f"], ["t"]] * 100), outcomes)
            asked = getattr(model, self.asks[0])
            if len({repr(answer) for answer in asked(self._matrix([["f"], ["t"]]))}) == 1:
                return False
        except Exception:
            return False
        try:
            # Names have no order, so one that sorts before both is as unseen as one after.
            return len({repr(answer) for answer in asked(self._matrix([["a"], ["z"]]))}) == 1
        except Exception:
            return True

    def _supports(self) -> list[str]:
        # What a class that fails on any table seems to reject says nothing.
        works = self._fits()
        found = {
            "gini": "gini" in self.criteria,
            "entropy": "entropy" in self.criteria,
            "max_depth": "max_depth" in self.takes,
            "no-depth-0": "max_depth" in self.takes and works and not self._fits(max_depth=0),
            "min_leaf_weight": "min_leaf_weight" in self.takes,
            "weights": "sample_weight" in _parameters(self.learner.fit),
            "missing": self._fits(None) or not works,
            "discrete": self._takes_names(),
        }
        return [feature for feature in found if found[feature]]

    @_seeded()
    def hello(self) -> Json:
        package = sys.modules.get(self.learner.__module__.partition(".")[0])
        supports = self._supports() if self.listed is None else list(self.listed)
        if "predict_proba" in self.asks:
            supports.append("probabilities")
        if self.regresses:
            listed = [name for name in _LOSSES if name in supports]
            supports += ["regression-only", *(listed or [self._own_loss(), *self.criteria])]
        return {
            "protocol": 1,
            "name": self.learner.__name__,
            "version": str(getattr(package, "__version__", "")),
            "profile": getattr(self.learner, "profile", "article"),
            "supports": list(dict.fromkeys(supports)),
            "defaults": self._own_defaults(),
        }

    def _outcomes(self, request: Json) -> Any:
        if self.regresses:
            return self._array(list(map(float, request["targets"])), float)
        return self._array(list(map(_in_code_order(request).index, request["labels"])), int)

    def _inputs(self, request: Json) -> Json:
        weights = [float(weight) for weight in request.get("weights", ())]
        return {
            "X": self._matrix(request["rows"]),
            "y": self._outcomes(request),
            **({"sample_weight": self._array(weights, float)} if weights else {}),
            "queries": self._matrix(request["queries"]),
        }

    @_seeded()
    def _fitted_answers(self, request: Json, inputs: Json) -> Json:
        """What each of its methods returns. Only the learner's own code runs here."""
        model, queries = self.learner(**self._keywords(request)), inputs.pop("queries")
        model.fit(inputs.pop("X"), inputs.pop("y"), **inputs)
        asks = self.asks if request["queries"] else []
        answers = {method: list(getattr(model, method)(queries)) for method in asks}
        return answers | {"classes_": getattr(model, "classes_", None)}

    def _reply(self, request: Json, answers: Json) -> Json:
        if self.regresses:
            return {"predictions": list(map(_finite, answers.get("predict", ())))}
        names, order = _in_code_order(request), answers["classes_"]
        reply: Json = {"labels": []}
        if "predict_proba" in answers:
            reply["probabilities"] = []
            for row in answers["predict_proba"]:
                codes = range(len(row)) if order is None else order
                pairs = row.items() if isinstance(row, Mapping) else zip(codes, row)
                named = {_class_at(k, names, "predict_proba"): float(p) for k, p in pairs if p}
                reply["probabilities"].append([named.get(name, 0) for name in request["classes"]])
                reply["labels"].append(max(names, key=lambda name: named.get(name, 0)))
        if "predict" in answers:
            reply["labels"] = [_class_at(k, names, "predict") for k in answers["predict"]]
        return reply

    def answer(self, request: Json) -> Json:
        criterion = request.get("options", {}).get("criterion")
        if criterion in self.gapless and any(
            None in r for r in request["rows"] + request["queries"]
        ):
            return {"refused": f"it takes no gaps under {criterion}"}
        inputs = self._inputs(request)
        try:
            answers = self._fitted_answers(request, inputs)
        except Exception as error:
            return {"error": _crash(error)}
        try:
            return self._reply(request, answers)
        except _Unreadable as error:
            return {"error": str(error)}
        except (TypeError, ValueError):
            asked = " or ".join(self.asks)
            due = "a number" if self.regresses else "a class, or a row of numbers,"
            return {"error": f"{asked} did not give {due} for each query"}

    def script(self, request: Json) -> str:
        """Python that does what `answer` does."""
        present = [name for name in request.get("classes", ()) if name in request["labels"]]
        inputs, name = self._inputs(request), self.learner.__qualname__
        keywords = ", ".join(f"{k}={v!r}" for k, v in self._keywords(request).items())
        lines = []
        if any(None in row for row in request["rows"] + request["queries"]):
            lines.append("from math import nan")
        if self.uses_numpy:
            lines.append("from numpy import array")
        lines += [f"from {self._home()} import {name.partition('.')[0]}"]
        for key, value in inputs.items():
            kind = ", dtype=object" if str(getattr(value, "dtype", "")) == "object" else ""
            lines += [
                f"{key} = array({value.tolist()}{kind})" if self.uses_numpy else f"{key} = {value}"
            ]
        weights = ", sample_weight=sample_weight" if "sample_weight" in inputs else ""
        lines += [f"model = {name}({keywords})", f"model.fit(X, y{weights})"]
        asked = ", ".join(f"model.{method}(queries)" for method in self.asks)
        note = f"  # the classes from 0: {present!a}" if present else ""
        return "\n".join([*lines, f"print({asked}){note}"])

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
        if message["op"] == "fit":
            return self.answer(message)
        return self.hello() if message["op"] == "hello" else {"script": self.script(message)}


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
        lacks_arguments = isinstance(error, TypeError) and "argument" in str(error)
        hint = f'; give arguments as "{path}(name=value)"' if lacks_arguments else ""
        sys.exit(f"cannot load {target}: {type(error).__name__}: {error}{hint}")
    for line in sys.stdin.buffer:
        print(json.dumps(adapter.handle(json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
