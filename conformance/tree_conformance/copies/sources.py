"""The models that each library is asked to fit, for a converter to copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Final

PLAINEST: Final = "tree"
"""The model of a request that names none."""


@dataclass(frozen=True)
class Recipe:
    """A classifier's class, as `module.Name`, and its arguments."""

    path: str
    arguments: Mapping[str, Any]
    takes_gaps: bool = True

    @property
    def module(self) -> str:
        return self.path.rpartition(".")[0]

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def title(self) -> str:
        """In messages, by which known failures tell the models apart."""
        return self.name + " forest" * (self.arguments.get("boosting_type") == "rf")

    def unfitted(self) -> Any:
        return getattr(import_module(self.module), self.name)(**self.arguments)

    def __str__(self) -> str:
        return f"{self.name}({', '.join(f'{k}={v!r}' for k, v in self.arguments.items())})"


def codes_of(labels: Sequence[str], classes: Sequence[str]) -> list[int]:
    """The classes that occur, numbered from 0, as XGBoost needs them."""
    present = [name for name in classes if name in labels]
    return list(map(present.index, labels))


def _ensemble(name: str, takes_gaps: bool = True, **arguments: Any) -> Recipe:
    return Recipe(f"sklearn.ensemble.{name}Classifier", arguments | {"random_state": 0}, takes_gaps)


def _xgboost(name: str, **arguments: Any) -> Recipe:
    return Recipe(f"xgboost.{name}Classifier", arguments | {"min_child_weight": 0, "n_jobs": 1})


def _lightgbm(**arguments: Any) -> Recipe:
    small = {"min_child_samples": 1, "min_data_in_bin": 1, "n_jobs": 1, "verbose": -1}
    return Recipe("lightgbm.LGBMClassifier", arguments | small)


SOURCES: Final[dict[str, dict[str, Recipe]]] = {
    "scikit-learn": {
        "tree": Recipe("sklearn.tree.DecisionTreeClassifier", {"random_state": 0}),
        "forest": _ensemble("RandomForest", n_estimators=3),
        "extra-trees": _ensemble("ExtraTrees", n_estimators=3),
        "boosted": _ensemble("GradientBoosting", takes_gaps=False, n_estimators=2),
        "histogram": _ensemble("HistGradientBoosting", max_iter=2, min_samples_leaf=1),
    },
    "xgboost": {
        "tree": _xgboost("XGB", n_estimators=1, tree_method="exact"),
        "forest": _xgboost("XGBRF", n_estimators=3),
        "boosted": _xgboost("XGB", n_estimators=3),
    },
    "lightgbm": {
        "tree": _lightgbm(n_estimators=1),
        "forest": _lightgbm(boosting_type="rf", n_estimators=3, subsample=0.8, subsample_freq=1),
        "boosted": _lightgbm(n_estimators=3),
    },
}
"""By library, then by the name that a request gives in its option `model`."""
