"""Which of the model's methods is asked. That depends on the model and the caller, never the copy.

A copy that left out the sigmoid is a perfect copy of `decision_function`. If the nearest method
were compared, it would pass. So the other methods serve only to suggest one, after a mismatch.
"""

from collections.abc import Iterator
from typing import Final

import numpy as np

from .aliases import Model, Predict
from .models import Original, ParsedModel, Unusable

_METHODS: Final = ("predict_proba", "predict", "decision_function", "score_samples")


def default_method(model: Model) -> str:
    """A classifier is asked for probabilities, another model to predict; a function is called."""
    for name in ("predict_proba", "predict", "__call__"):
        if hasattr(model, name):
            return name
    raise Unusable(f"a {type(model).__name__} has no method that predicts")


def _bound(model: Model, name: str, parsed: ParsedModel | None) -> Predict | None:
    """One of the model's methods, if it has it, as a function of queries."""
    if name == "predict" and hasattr(model, "inplace_predict"):
        name = "inplace_predict"  # XGBoost's Booster takes only its own kind of matrix otherwise.
    method: Predict | None = getattr(model, name, None)
    if method and parsed and (decode := parsed.decode):
        return lambda queries: method(decode(queries))
    return method


def asked_by(model: Model, method: str, parsed: ParsedModel | None = None) -> Original:
    """The model, to be compared by the method of this name."""
    if not callable(predict := _bound(model, method, parsed)):
        raise Unusable(f"this {type(model).__name__} has no method {method!r}")
    # Without `fit` it is a bare booster or a function, whose `predict` gives no labels.
    label = _bound(model, "predict", parsed) if hasattr(model, "fit") else None
    shares = _bound(model, "predict_proba", parsed)
    classes = getattr(model, "classes_", None)
    if parsed and parsed.classes and not shares:
        classes, shares = parsed.classes, _bound(model, "predict", parsed)
    per_output = [] if classes is None else classes if np.ndim(classes[0]) else [classes]
    classes = [np.array(own, dtype=object) for own in per_output]
    return Original(model, method, predict, label, shares, classes, parsed)


def by_other_methods(original: Original) -> Iterator[Original]:
    for name in _METHODS:
        if name != original.method and hasattr(original.model, name):
            yield asked_by(original.model, name, original.parsed)
