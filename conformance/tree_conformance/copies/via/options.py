"""Each library's options that can change an answer. A run draws some of them for each model.

A converter has to carry an option over, or cope with the trees that it leads to. So the values are
far enough from the defaults to show on a table of a dozen rows. Options under which a model cannot
be read, such as LightGBM's `linear_tree`, are left out: their tables would only be skipped.
"""

import re
from random import Random
from typing import Final

from .recipes import Recipe, keywords

_OPTIONS: Final[dict[str, dict[str, tuple[object, ...]]]] = {
    "sklearn|xgboost|lightgbm": {"max_depth": (1,)},
    "Boosting|XGB(?!RF)|LGBM": {"learning_rate": (0.7,)},
    "(Tree|Trees|Forest|Hist.*|LGBM)Classifier": {"class_weight": ("balanced",)},
    "sklearn": {"max_leaf_nodes": (3,), "min_samples_leaf": (2,)},
    r"Tree|Forest|\.Gradient": {"ccp_alpha": (0.02,), "max_features": (1,)},
    "(Tree|Trees|Forest)Classifier": {"criterion": ("entropy",)},
    "DecisionTree": {"splitter": ("random",)},
    "RandomForest": {"bootstrap": (False,)},
    "ForestRegressor": {"criterion": ("absolute_error", "poisson")},
    r"\.Gradient": {"init": ("zero",), "subsample": (0.7,)},
    r"\.GradientBoostingRegressor": {"loss": ("absolute_error", "huber", "quantile")},
    "Hist": {"l2_regularization": (1,), "max_bins": (8,)},
    "Hist.*Regressor": {"loss": ("absolute_error", "gamma", "poisson")},
    "xgboost|lightgbm": {"reg_alpha": (0.1,), "max_delta_step": (0.5,), "max_bin": (8,)},
    "xgboost": {
        "base_score": (0.2,),
        "tree_method": ("approx",),
        "subsample": (0.7,),
        "gamma": (0.1,),
    },
    "XGB(?!RF)": {"num_parallel_tree": (2,)},
    "(XGB|XGBRF|LGBM)Classifier": {"scale_pos_weight": (3,)},
    "XGBRegressor": {"objective": ("reg:absoluteerror", "reg:gamma", "reg:tweedie")},
    "lightgbm": {
        "boost_from_average": (False,),
        "boosting_type": ("dart",),
        "extra_trees": (True,),
        "use_missing": (False,),
        "zero_as_missing": (True,),
    },
    "LGBMClassifier": {"sigmoid": (0.5,)},
    "LGBMRegressor": {"objective": ("regression_l1", "quantile", "gamma", "tweedie")},
}
"""By a pattern that is searched for in a class's path, each option with the values to draw."""

_MOST_DRAWN: Final = 4
"""With more options at once, one with a known fault would hide the others on most tables."""


def choices(recipe: Recipe) -> dict[str, dict[str, object]]:
    """The options that a recipe leaves open, by the word for each, such as `base_score=0.2`."""
    return {
        keywords({name: value})[0]: {name: value}
        for pattern, options in _OPTIONS.items()
        if re.search(pattern, recipe.path)
        for name, values in options.items()
        if name not in {**recipe.arguments, **recipe.options}
        for value in values
    }


def drawn(rng: Random, recipe: Recipe, turn: int) -> list[str]:
    """The words for some options. A check's first table gets none, and each next one more."""
    words = list(choices(recipe))
    picked = rng.sample(words, min(len(words), turn % (_MOST_DRAWN + 1)))
    # An option takes one value.
    return sorted({word.partition("=")[0]: word for word in picked}.values())
