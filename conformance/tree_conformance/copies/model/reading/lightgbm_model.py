"""LightGBM's `Booster` and its wrappers."""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np

from ..aliases import Model
from ..arrays import Floats
from ..links import EXPONENTIAL, IDENTITY, LOGISTIC, SOFTMAX, Link
from ..models import ParsedModel
from ..rows import Rows
from ..trees import Numbers
from .common import forest_of, require_fitted, saved_tree

_ZERO: Final = float(np.float32(1e-35))
"""`kZeroThreshold`: prediction drops smaller values from a row, as if it were sparse."""
_LINKS: Final[dict[str, Link]] = {
    **dict.fromkeys(("binary", "multiclass", "cross_entropy"), SOFTMAX),
    **dict.fromkeys(("poisson", "gamma", "tweedie"), EXPONENTIAL),
    "multiclassova": LOGISTIC,
}


def _booster(model: Model) -> Model:
    import lightgbm

    if isinstance(model, lightgbm.Booster):
        return model
    require_fitted(model)
    return model.booster_


def _blanks(saved_trees: Sequence[dict[str, Any]], width: int) -> Floats:
    """0 in the columns whose splits take it for a gap."""
    blanks = np.full(width, np.nan)
    for tree in saved_trees:
        blanks[tree["column"][tree["blank"] == 0]] = 0
    return blanks


def _categories(booster: Model, head: dict[str, str], rows: Rows | None) -> dict[int, list[object]]:
    """It saves a list for each categorical column of its frame, but not which columns those are."""
    lists = booster.pandas_categorical or []
    if rows is not None and rows.is_frame:
        columns = list(rows.categories)
    else:
        infos = head["feature_infos"].split()
        columns = [j for j, info in enumerate(infos) if info[0] != "[" and info != "none"]
    return dict(zip(columns, lists)) if len(columns) == len(lists) else {}


def read(model: Model, rows: Rows | None) -> ParsedModel:
    from ....adapters.lightgbm_tree import read_booster

    booster = _booster(model)
    saved_trees, head = read_booster(booster)
    objective, *settings = head.get("objective", "custom").split()
    link = _LINKS.get(objective, IDENTITY)
    per_round, averaged = int(head["num_tree_per_iteration"]), "average_output" in head
    outputs = max(per_round, 2) if link is SOFTMAX else per_round
    weight = float(dict(one.partition(":")[::2] for one in settings).get("sigmoid", 1))
    if averaged:
        weight *= per_round / max(len(saved_trees), 1)
    trees = [
        saved_tree(tree, weight, outputs - per_round + k % per_round, listed_low=True)
        for k, tree in enumerate(saved_trees)
    ]
    width = booster.num_feature()
    numbers = Numbers(np.float64, tiny=_ZERO, blank=_blanks(saved_trees, width))
    forest = forest_of(trees, width, numbers, outputs)
    names = booster.feature_name()
    return ParsedModel(
        forest,
        link,
        averaged,
        _categories(booster, head, rows),
        names=None if names[0] == "Column_0" else names,
        classes=range(outputs) if link in (SOFTMAX, LOGISTIC) else None,
    )
