"""A query as the user knows its columns."""

from collections.abc import Mapping, Sequence
from typing import Final

import numpy as np

from .arrays import Floats

_FEW_CELLS: Final = 12
"""A query of so many cells fits a line with its zeros."""
_MOST_CELLS: Final = 60
"""More would bury the rest of the message. The whole query is a field of its difference."""


def _cell(value: float, categories: Sequence[object] | None) -> str:
    if categories is None or np.isnan(value):
        return repr(value).removesuffix(".0")
    if not 0 <= value < len(categories):
        return "an unseen category"
    category = categories[int(value)]
    return repr(str(category)) if isinstance(category, str) else str(category)


def written(
    query: Floats, names: Sequence[str] | None, categories: Mapping[int, Sequence[object]]
) -> str:
    """A wide query is written without its zeros."""
    cells = [_cell(value, categories.get(j)) for j, value in enumerate(query.tolist())]
    is_wide = len(cells) > _FEW_CELLS
    if names is None and not is_wide:
        return f"[{', '.join(cells)}]"
    keys = range(len(cells)) if names is None else names
    shown = [f"{key}: {cell}" for key, cell in zip(keys, cells) if not is_wide or cell != "0"]
    if len(shown) > _MOST_CELLS:
        return f"{{{', '.join(shown[:_MOST_CELLS])}, ...}}"
    text = f"{{{', '.join(shown)}}}"
    return text if len(shown) == len(cells) else f"{text} (0 elsewhere)"
