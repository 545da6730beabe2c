"""The reference as a scikit-learn classifier. Importing this module needs scikit-learn."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from .api import Prediction, fit, predict
from .errors import InputError
from .shared.building import build_table
from .table import Attribute


class ReferenceTreeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A tree grown in exact arithmetic on a numeric matrix, in which NaN is a gap.

    `discrete` lists the columns, by position, by name or as a mask, whose numbers are codes for
    categories. The other parameters are those of `reference_tree.fit`. The `Tree` is `tree_`.
    """

    def __init__(
        self,
        *,
        criterion: str = "gini",
        missing: str = "fractional",
        max_depth: int | None = None,
        min_leaf_weight: float | None = None,
        discrete: Sequence[int | str] | None = (),
    ) -> None:
        self.criterion = criterion
        self.missing = missing
        self.max_depth = max_depth
        self.min_leaf_weight = min_leaf_weight
        self.discrete = discrete

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "ReferenceTreeClassifier":
        X, y = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        if sample_weight is not None:
            sample_weight = check_array(sample_weight, ensure_2d=False, input_name="sample_weight")
            sample_weight = column_or_1d(sample_weight)
        self.classes_, positions = np.unique(y, return_inverse=True)
        classes = [str(name) for name in self.classes_]
        labels = [classes[k] for k in positions]
        table = build_table(self._attributes(), _numbers(X), labels, sample_weight, classes)
        self.tree_ = fit(
            table,
            criterion=self.criterion,
            missing=self.missing,
            max_depth=self.max_depth,
            min_leaf_weight=self.min_leaf_weight,
        )
        return self

    def _attributes(self) -> list[Attribute]:
        numbered = [f"x{j}" for j in range(self.n_features_in_)]
        names = list(getattr(self, "feature_names_in_", numbered))
        known = {key: j for j, name in enumerate(names) for key in (j, name)}
        listed = self._listed()
        if unknown := [column for column in listed if column not in known]:
            raise InputError(f"discrete lists {unknown[0]!r}, which is not a column")
        discrete = {known[column] for column in listed}
        return [
            Attribute(name, "discrete" if j in discrete else "continuous")
            for j, name in enumerate(names)
        ]

    def _listed(self) -> Sequence[int | str]:
        given = () if self.discrete is None else self.discrete
        columns = [given] if isinstance(given, str | Integral) else list(given)
        flags = [isinstance(column, bool | np.bool_) for column in columns]
        if any(flags) and flags != [True] * self.n_features_in_:
            raise InputError(f"as a mask, discrete needs {self.n_features_in_} booleans")
        return [j for j, chosen in enumerate(columns) if chosen] if any(flags) else columns

    def _answers(self, X: Any) -> list[Prediction]:
        check_is_fitted(self)
        X = validate_data(self, X, ensure_all_finite="allow-nan", reset=False)
        return predict(self.tree_, _numbers(X))

    def predict_proba(self, X: Any) -> Any:
        return np.array([answer.probabilities for answer in self._answers(X)])

    def predict(self, X: Any) -> Any:
        answers = self._answers(X)
        return self.classes_[[self.tree_.classes.index(answer.label) for answer in answers]]


def _numbers(X: Any) -> Any:
    return X.astype(int) if X.dtype == bool else X
