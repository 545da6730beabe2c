"""The adapter of a source and a converter: it fits a model, copies it, and compares the two."""

import json
import os
import sys
import traceback
import warnings
from dataclasses import asdict, dataclass
from functools import reduce
from importlib import import_module

import numpy as np

from .. import converters
from ..converters import CONVERTERS
from ..model.aliases import Converter
from ..model.answers import Unanswered
from ..model.judging import judged
from ..model.methods import asked_by
from ..model.models import ModelFailed, Unusable, said
from ..model.rows import Rows
from ..model.tally import Options
from .recipes import Json, Recipe
from .sources import PLAINEST, SOURCES, recipe_for


def _failure(recipe: Recipe, error: BaseException) -> Json:
    """A converter that asks a regressor for probabilities takes only classifiers."""
    asks_probabilities = isinstance(error, AttributeError) and error.name == "predict_proba"
    is_regressor = recipe.method == "predict"
    if isinstance(error, NotImplementedError) or (asks_probabilities and is_regressor):
        return {"refused": f"the converter takes no {recipe.title}: {error}", "declined": True}
    frames = traceback.format_tb(error.__traceback__)[1:][-2:]
    return {"error": f"{said(error)}\n{''.join(frames)}"}


@dataclass(frozen=True)
class Copier:
    source: str
    convert: Converter
    name: str

    def handle(self, message: Json) -> Json:
        if message["op"] == "hello":
            return {"protocol": 1, "name": self.name, "supports": ["missing"]}
        recipe = recipe_for(self.source, message["options"])
        gaps = any(None in row for row in (*message["rows"], *message["queries"]))
        reply = self._reply(recipe, message, gaps)
        if gaps and reply.keys() & {"error", "cause"}:
            # A copy that cannot take a gap is still held to all else.
            without = self._reply(recipe, message, gaps=False)
            return reply | without if "comparison" in without else reply
        return reply

    def _reply(self, recipe: Recipe, request: Json, gaps: bool) -> Json:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return self._compared(recipe, request, gaps)
        except ModelFailed as error:
            return {"refused": f"the source failed: {error}"}
        except Unusable as error:
            return {"refused": str(error)}
        except Unanswered as error:
            if error.__cause__:
                return _failure(recipe, error.__cause__)
            return {"cause": error.cause, "words": error.args[0]}

    def _compared(self, recipe: Recipe, request: Json, gaps: bool) -> Json:
        if len(set(request["labels"])) < 2 and "one-class" not in recipe.aims:
            # A fault on one class alone would hide among the faults of every other model.
            return {"refused": "the table has one class"}
        fitting = recipe.fitting(request)
        rows = np.array([*fitting.rows, *fitting.queries], dtype=float)
        try:
            model = recipe.fitted(fitting)
        except Exception as error:
            return {"refused": f"the source failed: {said(error)}"}
        # A model that cannot answer is not for the converter to copy. It need not take gaps.
        asked_by(model, recipe.method).answers(rows[: len(fitting.rows)])
        try:
            predict = self.convert(model)
        except Exception as error:
            return _failure(recipe, error)
        # Only a pipeline is meant to be searched. Any other model that cannot be read is skipped.
        found = judged(model, predict, Rows(rows), Options(gaps, search=recipe.scaled))
        # As text, since a copy may answer NaN.
        return {"comparison": json.dumps(asdict(found))}


def _versioned(package: str) -> str:
    try:
        return f"{import_module(package).__version__}"
    except ImportError as error:
        if not isinstance(error, ModuleNotFoundError) or "." in str(error.name):
            sys.exit(f"{package} does not work with what else is installed: {error}")
        wanted = {"sklearn": "scikit-learn"}.get(missing := str(error.name), missing)
        sys.exit(f"{wanted} is missing: install it with `pip install {wanted}`")


def _loaded(source: str, via: str) -> tuple[Converter, str]:
    """The converter, and its name in reports."""
    if via in CONVERTERS:
        packages = (f"{package} {_versioned(package)}" for package in CONVERTERS[via][source])
        return getattr(converters, via), " and ".join(packages) or via
    module, _, name = via.partition(":")
    try:
        function = reduce(getattr, name.split("."), import_module(module))
    except Exception as error:
        sys.exit(f"cannot load {via}: {said(error)}")
    return (function, via) if callable(function) else sys.exit(f"{via} is not a function")


def serve(source: str, via: str) -> None:
    # The libraries' own prints go to stderr, even those of compiled code.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    version = _versioned(SOURCES[source][PLAINEST].module.partition(".")[0])
    convert, name = _loaded(source, via)
    copier = Copier(source, convert, f"{source} {version} via {name}")
    for line in sys.stdin.buffer:
        print(json.dumps(copier.handle(json.loads(line))), file=replies, flush=True)
