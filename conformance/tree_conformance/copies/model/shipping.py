"""Checking one's own model against its copy, before shipping it."""

import math
import os
import sys
import time
from numbers import Real
from typing import Final

from reference_tree.errors import InputError

from .aliases import Model, Predict, Table
from .answers import Unanswered
from .differences import SWITCHES, CopyComparison, Difference
from .judging import judged
from .models import ModelFailed, Unusable
from .onnx_copy import OnnxCopy
from .rows import Rows, SparseRows, as_matrix
from .tally import Options

_QUIET_SECONDS: Final = 5
"""About as long as one waits before wondering whether a call hangs."""


class CopyDiffers(AssertionError):
    """The copy does not answer as the model does. `comparison` has the figures and the queries."""

    def __init__(self, comparison: CopyComparison) -> None:
        super().__init__(comparison)
        self.comparison = comparison


class _Progress:
    """A line on stderr every few seconds."""

    def __init__(self) -> None:
        self._start = self._last = time.monotonic()

    def __call__(self, share: float) -> None:
        if (now := time.monotonic()) - self._last >= _QUIET_SECONDS:
            self._last = now
            print(f"check_copy: {share:.0%} after {now - self._start:.0f} s", file=sys.stderr)


def _copy(predict: Predict | str | os.PathLike[str]) -> Predict:
    if callable(predict):
        return predict
    if not isinstance(predict, str | os.PathLike):
        kind = type(predict).__name__
        raise InputError(f"predict must be a function or an ONNX file's path, not a {kind}")
    if not os.path.isfile(predict):
        raise InputError(f"there is no file {os.fspath(predict)}")
    return OnnxCopy(os.fspath(predict))


def _rows(given: Table) -> Rows:
    if hasattr(given, "tocsr"):
        return SparseRows(given.tocsr())
    if not hasattr(given, "columns") and (matrix := as_matrix(given)):
        return matrix
    from .frames import FrameRows

    return FrameRows(given)


def check_copy(
    model: Model,
    predict: Predict | str | os.PathLike[str],
    *,
    rows: object = None,
    gaps: bool = True,
    rounding: bool = True,
    unseen: bool = True,
    ties: bool = True,
    extremes: bool = True,
    method: str | None = None,
    tolerance: float | None = None,
) -> CopyComparison:
    """Raise `CopyDiffers`, an AssertionError, unless the copy answers as `model` does.

    `predict` is the path of an ONNX file, or a function that gives a number or a row per query. It
    is sent a float64 matrix, with NaN for a gap and categories as their codes, or a frame if `rows`
    is one.

    The trees of scikit-learn, XGBoost and LightGBM are read, and every node is asked about. Any
    other model that predicts is searched, starting from `rows`, which are always compared too.

    A classifier is compared by `predict_proba` and any other model by `predict`, unless `method`
    names another. Labels that the copy gives are compared with the model's `predict`.

    `gaps=False` sends no gaps, `unseen=False` no unseen categories, and `extremes=False` no values
    far outside the training range. `rounding=False` accepts differences within float32 rounding of
    a threshold, on up to 5% of `rows`. `ties=False` accepts another label where the model's classes
    tie. `tolerance` is absolute; by default it is what adding in float32 can explain.

    What cannot be checked raises `InputError`, which is not an AssertionError.
    """
    if isinstance(model, str | os.PathLike):
        raise InputError("model must be a fitted model, not a path: load it with its own library")
    if tolerance is not None and not (isinstance(tolerance, Real) and 0 <= tolerance < math.inf):
        raise InputError(f"tolerance must be a finite number, at least 0, not {tolerance!r}")
    if not isinstance(method, str | None):
        raise InputError(f"method must be the name of one of the model's methods, not {method!r}")
    options = Options(
        gaps, rounding, unseen, tolerance, ties, extremes, method, progress=_Progress()
    )
    try:
        comparison = judged(model, _copy(predict), None if rows is None else _rows(rows), options)
    except ModuleNotFoundError as error:
        raise InputError(f"this needs {error.name}: `pip install {error.name}`") from None
    except Unusable as reason:
        raise InputError(str(reason)) from None
    except Unanswered as error:
        notes = (*error.args, *filter(None, [SWITCHES.get(error.cause)]))
        difference = Difference(error.cause, 0, (), "", (), (), reason=error.args[0])
        raise CopyDiffers(CopyComparison({}, 0, [difference], notes=notes)) from error.__cause__
    except ModelFailed as reason:
        raise InputError(f"this {type(model).__name__} itself failed: {reason}") from reason
    if comparison.differences:
        raise CopyDiffers(comparison)
    return comparison
