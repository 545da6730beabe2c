"""The forms in which models and copies give their answers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats

Labels = NDArray[np.object_]


class Unanswered(Exception):
    """The copy raised this error's `__cause__`, or gave another kind of answer than the model."""

    cause = "shape"
    """What the queries held, if that is anything special."""


def _is_list(given: object) -> bool:
    return isinstance(given, list | tuple) and len(given) > 0


def without_labels(given: Any, count: int, width: int) -> tuple[Labels | None, object]:
    """Parts a pair of labels and numbers, as ONNX gives them. Any other answer has no labels.

    Two arrays of floats may as well be two outputs. They are a pair only if the second alone holds
    the `width` numbers that the model gives to each of the `count` queries.
    """
    if not _is_list(given) or len(given) != 2 or not np.ndim(first := np.asarray(given[0])):
        return None, given
    if first.dtype.kind == "f" and as_numbers(given[1], count).shape[1] < width:
        return None, given
    return as_labels(first, count), given[1]


def _by_query(answers: NDArray[Any], count: int) -> NDArray[Any]:
    """A row for each query. No other axis is as long as `count`, so any order of axes will do."""
    if count == 1:
        return answers.reshape(1, -1)
    if count not in answers.shape:
        raise Unanswered(f"the copy gave answers of shape {answers.shape} to {count} queries")
    return np.moveaxis(answers, answers.shape.index(count), 0).reshape(count, -1)


def as_labels(given: object, count: int) -> Labels:
    """A row for each query, with a label for each output."""
    return _by_query(np.asarray(given, dtype=object), count)


def same_labels(first: Labels, second: Labels) -> Bools:
    """A converter may write the label 7 as 7.0, or as the text "7"."""
    return np.asarray((first == second) | (first.astype(str) == second.astype(str)))


def as_numbers(given: Any, count: int, classes: Sequence[Labels] = ()) -> Floats:
    """A row of numbers for each query. `classes` puts those of a dictionary in order."""
    try:
        if _is_list(given) and isinstance(given[0], Mapping):
            keys = next((own for own in classes if set(own) == set(given[0])), sorted(given[0]))
            given = [[row[key] for key in keys] for row in given]
        elif _is_list(given) and np.ndim(given[0]) == 2 and len(given[0]) == count:
            given = np.column_stack(given)  # An array for each output.
        numbers = np.asarray(given, dtype=float)
    except (TypeError, ValueError, KeyError):
        shown = " ".join(repr(given)[:200].split())
        raise Unanswered(f"the copy gave {shown:.60}, not rows of numbers") from None
    return _by_query(numbers, count)
