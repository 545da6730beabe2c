"""A model and its copy, compared in the way that the model allows."""

from collections.abc import Callable

import numpy as np

from .aliases import Model, Predict
from .arrays import Floats
from .comparing import compare
from .differences import CopyComparison
from .models import Unreadable, Unusable
from .pair import ModelAndCopy
from .reading import read_model, unwrapped
from .rows import Rows
from .searching import search
from .tally import Options
from .unread import paired


def _on_queries(predict: Predict, rows: Rows | None) -> Callable[[Floats], object]:
    """The copy runs under the caller's own settings for floating-point errors."""
    settings = np.geterr()
    as_matrix = getattr(predict, "takes_matrix", False)

    def copy(queries: Floats) -> object:
        table = queries if rows is None or as_matrix else rows.for_copy(queries)
        with np.errstate(**settings):
            return predict(table)

    return copy


def judged(model: Model, predict: Predict, rows: Rows | None, options: Options) -> CopyComparison:
    model, copy = unwrapped(model), _on_queries(predict, rows)
    # The neighbours of huge thresholds overflow, and wrong theories divide by zero.
    with np.errstate(all="ignore"):
        try:
            original = read_model(model, rows)
        except Unreadable as reason:
            if rows is None:
                advice = "give some real rows as rows=, and it will be searched instead"
                name = type(model).__name__
                raise Unusable(f"cannot read this {name}: {reason}; {advice}") from None
            return search(paired(model, copy, rows), rows, options)
        if rows is not None:
            rows.suit(original)
        assert original.inside
        return compare(ModelAndCopy(original, copy, rows), original.inside, options)
