"""The bundled converters. Each takes a fitted model and returns its copy's `predict_proba`.

One that does not take a kind of model raises `NotImplementedError`.
"""

from collections.abc import Callable
from typing import Any, Final

Predictor = Callable[[Any], Any]
Converter = Callable[[Any], Predictor]

CONVERTERS: Final[dict[str, dict[str, tuple[str, ...]]]] = {
    "onnx": {
        "scikit-learn": ("skl2onnx", "onnxruntime"),
        **dict.fromkeys(("xgboost", "lightgbm"), ("onnxmltools", "onnxruntime")),
    },
    "treelite": dict.fromkeys(("scikit-learn", "xgboost", "lightgbm"), ("treelite",)),
    # It raises on every model of XGBoost 2 and later that has no `base_score` of its own.
    "m2cgen": dict.fromkeys(("scikit-learn", "lightgbm"), ("m2cgen",)),
}
"""By function and source, the packages that it needs."""


def _as_onnx(model: Any) -> Any:
    shape = [None, model.n_features_in_]
    if not hasattr(model, "get_booster") and not hasattr(model, "booster_"):
        from skl2onnx import convert_sklearn
        from skl2onnx.common.data_types import FloatTensorType

        inputs = [("x", FloatTensorType(shape))]
        return convert_sklearn(model, initial_types=inputs, options={"zipmap": False})
    import onnxmltools

    inputs = [("x", onnxmltools.convert.common.data_types.FloatTensorType(shape))]
    if hasattr(model, "get_booster"):
        return onnxmltools.convert_xgboost(model, initial_types=inputs)
    return onnxmltools.convert_lightgbm(model, initial_types=inputs, zipmap=False)


def onnx(model: Any) -> Predictor:
    """Through skl2onnx or onnxmltools, with float32 input as their manuals have it."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    graph = _as_onnx(model).SerializeToString()
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    return lambda queries: session.run(["probabilities"], {"x": queries.astype("float32")})[0]


def treelite(model: Any) -> Predictor:
    """Run by Treelite's own interpreter."""
    from treelite import frontend, gtil, sklearn

    if hasattr(model, "tree_"):
        raise NotImplementedError("it takes ensembles only")
    if hasattr(model, "get_booster"):
        copy = frontend.from_xgboost(model.get_booster())
    elif hasattr(model, "booster_"):
        copy = frontend.from_lightgbm(model.booster_)
    else:
        copy = sklearn.import_model(model)
    return lambda queries: gtil.predict(copy, queries, nthread=1)[:, 0]


def m2cgen(model: Any) -> Predictor:
    """As the Python that it writes."""
    from m2cgen import export_to_python

    names: dict[str, Any] = {}
    exec(export_to_python(model), names)
    return lambda queries: [names["score"](query) for query in queries.tolist()]
