"""The models that each library is asked to fit, for a converter to copy."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace
from typing import Final

from .options import choices
from .recipes import (
    Fitting,
    Recipe,
    Step,
    checked_against_other_targets,
    gaps_as,
    last_column_as_codes,
    targets,
)

PLAINEST: Final = "tree"
"""The model of a request that names none."""

_NO_GAPS: Final = ("thresholds", "decimals", "odd-numbers", "classes")
_LABELS: Final = targets(lambda code: 7 + 3 * code)
"""Labels that are not their classes' positions, so that a copy cannot confuse the two."""
_PRICES: Final = targets(lambda code: 2e5 + 1234.56 * code)
_COUNTS: Final = targets(lambda code: 1 + 4 * code)


def _variant(base: Recipe, name: str, aims: str, *steps: Step, **arguments: object) -> Recipe:
    """A recipe with some option, fitted to the tables on which that option matters."""
    return replace(
        base,
        options=arguments,
        variant=name,
        aims=tuple(aims.split()),
        steps=(*base.steps, *steps),
    )


def _regressor(base: Recipe, name: str, aims: str, step: Step, **arguments: object) -> Recipe:
    regressor = replace(base, path=base.path.replace("Classifier", "Regressor"), steps=())
    return _variant(regressor, name, aims, step, **arguments)


def _one_class(base: Recipe, label: int) -> Recipe:
    return _variant(base, "of one class", "one-class", targets(lambda _: label))


def _categorical(base: Recipe, name: str, declare: Step, **arguments: object) -> Recipe:
    return _variant(base, name, "categories", last_column_as_codes, declare, **arguments)


def _last(fitting: Fitting) -> int:
    return len(fitting.rows[0]) - 1


def _ensemble(name: str, **arguments: object) -> Recipe:
    path = f"sklearn.ensemble.{name}Classifier"
    return Recipe(path, arguments | {"random_state": 0}, steps=(_LABELS,))


def _scikit_learn() -> dict[str, Recipe]:
    def declare(fitting: Fitting) -> Fitting:
        """It passes over a category of fewer than ten rows."""
        repeated = replace(fitting, rows=fitting.rows * 10, targets=[*fitting.targets] * 10)
        return repeated.with_arguments(categorical_features=[_last(fitting)])

    tree = Recipe("sklearn.tree.DecisionTreeClassifier", {"random_state": 0}, steps=(_LABELS,))
    forest = _ensemble("RandomForest", n_estimators=3)
    boosted = replace(_ensemble("GradientBoosting", n_estimators=2), aims=_NO_GAPS)
    histogram = _ensemble("HistGradientBoosting", max_iter=2, min_samples_leaf=1)
    stopping = {"n_estimators": 8, "n_iter_no_change": 1, "validation_fraction": 0.4}
    return {
        "tree": tree,
        "forest": forest,
        "extra-trees": _ensemble("ExtraTrees", n_estimators=3),
        "boosted": boosted,
        "histogram": histogram,
        "regressor": _regressor(forest, "", "decimals gaps", _PRICES),
        "boosted-regressor": _regressor(boosted, "", "decimals", _PRICES),
        "poisson": _regressor(histogram, "under Poisson loss", "gaps", _COUNTS, loss="poisson"),
        "categorical": _categorical(histogram, "with categories", declare),
        "one-class": _one_class(tree, 7),
        "early-stopping": _variant(boosted, "stopped early", "thresholds", **stopping),
        "exponential": _variant(
            boosted, "under exponential loss", "thresholds", loss="exponential"
        ),
        "scaled": replace(_variant(forest, "after a scaler", "thresholds"), scaled=True),
    }


def _xgboost() -> dict[str, Recipe]:
    def declare(fitting: Fitting) -> Fitting:
        kinds = [*["q"] * _last(fitting), "c"]
        return fitting.with_arguments(feature_types=kinds, enable_categorical=True)

    def recipe(name: str, **arguments: object) -> Recipe:
        return Recipe(f"xgboost.{name}Classifier", arguments | {"min_child_weight": 0, "n_jobs": 1})

    boosted = recipe("XGB", n_estimators=3)
    binned = recipe("XGB", n_estimators=3, tree_method="hist")
    stop = checked_against_other_targets(verbose=False)
    return {
        "tree": recipe("XGB", n_estimators=1, tree_method="exact"),
        "forest": recipe("XGBRF", n_estimators=3),
        "boosted": boosted,
        "regressor": _regressor(boosted, "", "decimals gaps", _PRICES),
        "poisson": _regressor(
            boosted, "under Poisson loss", "thresholds", _COUNTS, objective="count:poisson"
        ),
        "categorical": _categorical(binned, "with categories", declare, max_cat_to_onehot=1),
        "one-hot": _categorical(
            binned, "with one category a split", declare, max_cat_to_onehot=999
        ),
        "one-class": _one_class(boosted, 0),
        "dart": _variant(boosted, "with DART", "thresholds classes", booster="dart", rate_drop=1),
        "early-stopping": _variant(
            boosted, "stopped early", "thresholds classes", stop, early_stopping_rounds=1
        ),
        "marked": _variant(boosted, "with -999 for a gap", "gaps", gaps_as(-999), missing=-999),
    }


def _lightgbm() -> dict[str, Recipe]:
    def declare(fitting: Fitting) -> Fitting:
        return replace(fitting, fit_arguments={"categorical_feature": [_last(fitting)]})

    def recipe(**arguments: object) -> Recipe:
        small = {"min_child_samples": 1, "min_data_in_bin": 1, "n_jobs": 1, "verbose": -1}
        return Recipe("lightgbm.LGBMClassifier", arguments | small, steps=(_LABELS,))

    boosted = recipe(n_estimators=3)
    forest = recipe(boosting_type="rf", n_estimators=3, subsample=0.8, subsample_freq=1)
    few_rows = {"min_data_per_group": 1, "cat_smooth": 1, "cat_l2": 0}
    dropping = {"boosting_type": "dart", "drop_rate": 1, "skip_drop": 0}
    stop = checked_against_other_targets()
    return {
        "tree": recipe(n_estimators=1),
        "forest": replace(forest, variant="forest"),
        "boosted": boosted,
        "regressor": _regressor(boosted, "", "decimals gaps", _PRICES),
        "poisson": _regressor(
            boosted, "under Poisson loss", "thresholds", _COUNTS, objective="poisson"
        ),
        "categorical": _categorical(boosted, "with categories", declare, **few_rows),
        "one-class": _one_class(boosted, 7),
        "dart": _variant(boosted, "with DART", "thresholds", **dropping),
        "early-stopping": _variant(
            replace(boosted, steps=()), "stopped early", "thresholds", stop, early_stopping_round=1
        ),
        "zero": _variant(boosted, "with 0 for a gap", "gaps", gaps_as(0), zero_as_missing=True),
        "sigmoid": _variant(boosted, "with another sigmoid", "thresholds", sigmoid=0.5),
        "one-versus-all": _variant(boosted, "one versus all", "classes", objective="multiclassova"),
    }


SOURCES: Final[dict[str, dict[str, Recipe]]] = {
    "scikit-learn": _scikit_learn(),
    "xgboost": _xgboost(),
    "lightgbm": _lightgbm(),
}
"""By library, then by the name that a request gives in its option `model`."""


def model_words(options: Mapping[str, str]) -> list[str]:
    """A request's `model` is a recipe's name and then any options: `boosted base_score=0.2`."""
    return options.get("model", PLAINEST).split(" ")


def recipe_for(source: str, options: Mapping[str, str]) -> Recipe:
    """The recipe that a request names. It raises `KeyError` for a word that it does not know."""
    name, *words = model_words(options)
    recipe = SOURCES[source][name]
    known = choices(recipe)
    return replace(recipe, options=ChainMap(*(known[word] for word in words), {**recipe.options}))
