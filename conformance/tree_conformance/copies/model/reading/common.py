"""What the readers share."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..aliases import Model
from ..forest import Forest
from ..models import Unreadable, Unusable
from ..trees import Listed, Numbers, Tree


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Unreadable(otherwise)


def require_fitted(model: Model) -> None:
    """Refuse a model in scikit-learn's style that has not been fitted."""
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(model)
    except NotFittedError:
        raise Unusable(f"this {type(model).__name__} is not fitted") from None


def saved_tree(saved: Mapping[str, Any], weight: float, output: int, listed_low: bool) -> Tree:
    """From what an adapter's `read_booster` gives."""
    splits = saved["low"], saved["high"], saved["column"], saved["threshold"], saved["gap_low"]
    listed = {node: Listed(codes, listed_low) for node, codes in saved["listed"].items()}
    return Tree(*splits, saved["value"] * weight, output, listed)


def forest_of(trees: Sequence[Tree], width: int, numbers: Numbers, outputs: int) -> Forest:
    require(trees, "it has no trees")
    return Forest(trees, width, numbers, outputs)
