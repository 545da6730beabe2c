"""The bundled converters. Each takes a fitted model, and returns its copy as a function.

One that does not take a kind of model raises `NotImplementedError`.
"""

import copy
import math
import pickle
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from .model.aliases import Model, Predict

CONVERTERS: Final[dict[str, dict[str, tuple[str, ...]]]] = {
    "onnx": {
        "scikit-learn": ("skl2onnx", "onnxruntime"),
        **dict.fromkeys(("xgboost", "lightgbm"), ("onnxmltools", "onnxruntime")),
    },
    "treelite": dict.fromkeys(("scikit-learn", "xgboost", "lightgbm"), ("treelite",)),
    # It raises on every model of XGBoost 2 and later that has no `base_score` of its own.
    "m2cgen": dict.fromkeys(("scikit-learn", "lightgbm"), ("m2cgen",)),
    "reload": dict.fromkeys(("scikit-learn", "xgboost", "lightgbm"), ()),
}
"""By function and source, the packages that it needs."""


@dataclass(frozen=True)
class _OnMatrix:
    """A copy that knows categories by their codes alone, so that `check_copy` sends it no frame."""

    predict: Predict
    takes_matrix = True

    def __call__(self, queries: object) -> object:
        import numpy as np

        return self.predict(np.asarray(queries, float))


def _library(model: Model) -> str:
    from .model.reading import packages_of

    return next((name for name in ("xgboost", "lightgbm") if name in packages_of(model)), "sklearn")


def _xgboost_booster(model: Model) -> Model:
    """The rounds that the model predicts with."""
    if not hasattr(model, "get_booster"):
        return model
    booster = model.get_booster()
    return booster[: booster.best_iteration + 1] if hasattr(booster, "best_iteration") else booster


def _lightgbm_booster(model: Model) -> Model:
    return getattr(model, "booster_", model)


def _as_onnx(model: Model) -> Any:
    if _library(model) == "sklearn":
        from skl2onnx import convert_sklearn
        from skl2onnx.common.data_types import FloatTensorType

        inputs = [("x", FloatTensorType([None, model.n_features_in_]))]
        options = {"zipmap": False} if hasattr(model, "predict_proba") else None
        return convert_sklearn(model, initial_types=inputs, options=options)
    import onnxmltools
    from onnxmltools.convert.common.data_types import FloatTensorType as Floats

    if _library(model) == "lightgbm":
        width = _lightgbm_booster(model).num_feature()
        inputs = [("x", Floats([None, width]))]
        return onnxmltools.convert_lightgbm(model, initial_types=inputs, zipmap=False)
    if (missing := getattr(model, "missing", None)) is not None and not math.isnan(missing):
        raise NotImplementedError("it takes only NaN for a gap")
    # The converter takes no names of columns but XGBoost's own.
    model = copy.deepcopy(model)
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    booster.feature_names = None
    inputs = [("x", Floats([None, booster.num_features()]))]
    return onnxmltools.convert_xgboost(model, initial_types=inputs)


def onnx(model: Model) -> Predict:
    """Through skl2onnx or onnxmltools, with float32 input as their manuals have it."""
    from .model.onnx_copy import OnnxCopy

    return OnnxCopy(_as_onnx(model).SerializeToString())


def treelite(model: Model) -> Predict:
    """Run by Treelite's own interpreter."""
    from treelite import frontend, gtil, sklearn

    if hasattr(model, "tree_") or hasattr(model, "steps"):
        raise NotImplementedError("it takes ensembles only")
    if _library(model) == "xgboost":
        imported = frontend.from_xgboost(_xgboost_booster(model))
    elif _library(model) == "lightgbm":
        imported = frontend.from_lightgbm(_lightgbm_booster(model))
    else:
        imported = sklearn.import_model(model)
    return _OnMatrix(lambda queries: gtil.predict(imported, queries, nthread=1))


def m2cgen(model: Model) -> Predict:
    """m2cgen's copy of a model, as the Python that it writes."""
    from m2cgen import export_to_python

    names: dict[str, Any] = {}
    exec(export_to_python(model), names)
    return _OnMatrix(lambda queries: [names["score"](query) for query in queries.tolist()])


def reload(model: Model) -> Predict:
    """Saved as its library advises and loaded again, and then given a harmless setting."""
    if _library(model) == "lightgbm":
        import lightgbm

        booster = lightgbm.Booster(model_str=_lightgbm_booster(model).model_to_string())
        return lambda queries: booster.predict(queries, num_threads=1)
    if _library(model) == "xgboost":
        loaded = type(model)()
        with tempfile.TemporaryDirectory() as folder:
            model.save_model(path := Path(folder) / "model.json")
            loaded.load_model(path)
        if not hasattr(loaded, "set_params"):
            loaded.set_param("nthread", 1)
            return lambda queries: loaded.inplace_predict(queries, validate_features=False)
    else:
        loaded = pickle.loads(pickle.dumps(model))
    if "n_jobs" in loaded.get_params():
        loaded.set_params(n_jobs=1)
    if not hasattr(loaded, "predict_proba"):
        return lambda queries: loaded.predict(queries)
    return lambda queries: (loaded.predict(queries), loaded.predict_proba(queries))
