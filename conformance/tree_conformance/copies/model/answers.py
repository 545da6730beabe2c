"""The forms in which models and copies give their answers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats

Labels = NDArray[np.object_]


class Misshapen(AssertionError):
    """The copy did not give the model's kind of answer to each query."""


def _is_list(given: object) -> bool:
    return isinstance(given, list | tuple) and len(given) > 0


def without_labels(given: Any, count: int) -> tuple[Labels | None, object]:
    """Parts a pair of labels and numbers, as ONNX gives them. There are more than two queries."""
    if _is_list(given) and len(given) == 1:
        return None, given[0]
    if _is_list(given) and len(given) == 2:
        first = np.asarray(given[0], dtype=object)
        if first.shape in ((count,), (count, 1)) and not _are_two_targets(*given):
            return first.reshape(count), given[1]
        if np.ndim(given[1]) == 3:  # Several outputs, with a label for each.
            return None, given[1]
    return None, given


def _are_two_targets(first: Any, second: Any) -> bool:
    return np.asarray(first).dtype.kind == "f" and np.shape(first) == np.shape(second)


def as_numbers(given: Any, count: int, classes: Sequence[object] | None = None) -> Floats:
    """A row for each query. No other axis is as long as `count`, so any order of axes will do."""
    try:
        if _is_list(given) and isinstance(given[0], Mapping):
            by_class = classes is not None and set(classes) == set(given[0])
            keys = list(classes or ()) if by_class else sorted(given[0])
            given = [[row[key] for key in keys] for row in given]
        elif _is_list(given) and np.ndim(given[0]) == 2 and len(given[0]) == count:
            given = np.column_stack(given)  # An array for each output.
        numbers = np.asarray(given, dtype=float)
    except (TypeError, ValueError, KeyError):
        shown = " ".join(repr(given)[:200].split())
        raise Misshapen(f"the copy gave {shown:.60}, not rows of numbers") from None
    if count not in numbers.shape:
        raise Misshapen(f"the copy gave answers of shape {numbers.shape} to {count} queries")
    return np.moveaxis(numbers, numbers.shape.index(count), 0).reshape(count, -1)
