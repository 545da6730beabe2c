"""Checking one's own model against its copy, before shipping it."""

from collections.abc import Callable
from typing import Any

from reference_tree.errors import InputError

from .comparing import compare
from .differences import CopyComparison
from .models import ModelFailed, read_model
from .pair import TOLERANCE, ModelAndCopy


class CopyDiffers(AssertionError):
    """`comparison` has the figures and the queries."""

    def __init__(self, comparison: CopyComparison) -> None:
        super().__init__(comparison)
        self.comparison = comparison


def check_copy(
    model: Any, predict: Callable[[Any], Any], *, gaps: bool = True, tolerance: float = TOLERANCE
) -> CopyComparison:
    """Raise AssertionError unless `predict` answers as `model` does at every node of every tree.

    `model` is a fitted tree, forest or boosted classifier of scikit-learn, XGBoost or LightGBM.
    `predict` takes a float64 matrix, with NaN for gaps, and gives a row of probabilities per query.
    With `gaps=False` it is sent none. A model that cannot be read raises `InputError`.
    """
    if not callable(predict):
        raise InputError(f"predict must be a function, not a {type(predict).__name__}")
    if not 0 <= tolerance < 1:
        raise InputError(f"tolerance must be at least 0 and below 1, not {tolerance!r}")
    try:
        original = read_model(model)
    except NotImplementedError as reason:
        raise InputError(f"cannot read this {type(model).__name__}: {reason}") from None
    try:
        comparison = compare(ModelAndCopy(original, predict, tolerance), gaps)
    except ModelFailed as reason:
        raise InputError(f"this {type(model).__name__} itself failed: {reason}") from reason
    if comparison.differences:
        raise CopyDiffers(comparison)
    return comparison
