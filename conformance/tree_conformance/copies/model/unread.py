"""A model that cannot be read: which of its methods is the copy a copy of?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Final

import numpy as np

from .aliases import Model, Predict
from .answers import Misshapen
from .models import ModelFailed, Original, Unusable
from .pair import ModelAndCopy
from .rows import Rows

_METHODS: Final = ("predict_proba", "decision_function", "score_samples", "predict")


def _coded(predict: Predict, classes: list[str]) -> Predict:
    """Labels that are text, as their positions. Any other answer becomes -1."""
    codes = {name: code for code, name in enumerate(classes)}
    return lambda table: [codes.get(str(one), -1) for one in np.asarray(predict(table)).ravel()]


def _pairs(model: Model, copy: Predict, rows: Rows) -> Iterator[ModelAndCopy]:
    known = getattr(model, "classes_", None)
    classes = known.tolist() if isinstance(known, np.ndarray) else None
    for name in filter(partial(hasattr, model), _METHODS):
        original = Original(getattr(model, name), notes=(f"compared with the model's {name}",))
        if name == "predict_proba":
            original = replace(original, classes=classes)
        if name != "predict":
            original = replace(original, label=getattr(model, "predict", None))
        elif classes and isinstance(classes[0], str):
            original = replace(original, predict=_coded(model.predict, classes))
            copy = _coded(copy, classes)
        yield ModelAndCopy(original, copy, rows)
    if callable(model):
        yield ModelAndCopy(Original(model), copy, rows)


def paired(model: Model, copy: Predict, rows: Rows) -> ModelAndCopy:
    """With the method whose answers to the first rows are nearest to the copy's."""
    queries = rows.take(np.arange(min(rows.count, 256)))
    complete = ~np.isnan(queries).any(axis=1)
    queries = queries[complete] if complete.any() else queries
    fitting: list[tuple[float, ModelAndCopy]] = []
    errors: list[Exception] = []
    for pair in _pairs(model, copy, rows):
        try:
            fitting.append((float(np.minimum(pair.ask(queries).excess, 1e9).mean()), pair))
        except (Misshapen, ModelFailed) as error:
            errors.append(error)
    if fitting:
        return min(fitting, key=lambda one: one[0])[1]
    raise errors[0] if errors else Unusable(f"a {type(model).__name__} has no method that predicts")
