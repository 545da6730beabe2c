"""Reading a fitted model's trees. A model that has none to read raises `Unreadable`."""

from collections.abc import Callable
from typing import Final

import numpy as np

from ..aliases import Model
from ..models import ParsedModel, Unreadable, Unusable, said
from ..rows import Rows
from . import lightgbm_model, scikit_learn_model, xgboost_model

READERS: Final[dict[str, Callable[[Model, Rows | None], ParsedModel]]] = {
    "xgboost": xgboost_model.read,
    "lightgbm": lightgbm_model.read,
    "sklearn": scikit_learn_model.read,
}
"""By package. The others' wrappers derive from scikit-learn's classes too, so it comes last."""


def unwrapped(model: Model) -> Model:
    """A search over settings answers as its best model does."""
    while hasattr(model, "best_estimator_"):
        model = model.best_estimator_
    return model


def packages_of(model: Model) -> set[str]:
    return {kind.__module__.partition(".")[0] for kind in type(model).__mro__}


def read_model(model: Model, rows: Rows | None = None) -> ParsedModel:
    """The form of the rows tells how the model is used: on a frame, or on a sparse matrix."""
    for package, read in READERS.items():
        if package in packages_of(model):
            try:
                with np.errstate(over="ignore"):
                    return read(model, rows)
            except (Unreadable, Unusable):
                raise
            except NotImplementedError as reason:
                raise Unreadable(reason) from None
            except Exception as error:  # Most likely the library has changed its format.
                raise Unreadable(f"its saved form is not as expected ({said(error)})") from error
    raise Unreadable("it is not a model of scikit-learn, XGBoost or LightGBM")
