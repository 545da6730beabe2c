"""The reference as a scikit-learn classifier."""

import subprocess
import sys
from pathlib import Path

import pytest

from reference_tree import fit, predict
from reference_tree.missing import METHODS

pytestmark = pytest.mark.peers
TESTS = Path(__file__).parent
PENGUINS = TESTS / "data" / "penguins.csv"


def classifier(**parameters):
    from reference_tree.estimator import ReferenceTreeClassifier

    return ReferenceTreeClassifier(**parameters)


@pytest.mark.parametrize("method", METHODS)
def test_scikit_learns_own_checks(method):
    from sklearn.utils.estimator_checks import check_estimator

    results = check_estimator(classifier(missing=method), on_skip=None, on_fail=None)
    assert results
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


def test_a_gap_takes_both_paths_and_classes_keep_their_type_and_order():
    model = classifier().fit([[1], [3]], [10, 2], sample_weight=[2, 3])
    assert model.predict_proba([[float("nan")]]).tolist() == [[0.6, 0.4]]
    assert model.predict([[2], [2.5]]).tolist() == [10, 2]


def test_it_answers_as_the_reference_does_and_cross_validates_with_gaps():
    import pandas as pd
    from sklearn.model_selection import cross_val_score

    X = pd.read_csv(PENGUINS)
    y = X.pop("species")
    for name in ("island", "sex"):
        X[name] = X[name].astype("category").cat.codes.where(X[name].notna())
    model = classifier(discrete=["island", 5])
    expected = [
        answer.probabilities for answer in predict(fit(PENGUINS, label="species"), PENGUINS)
    ]
    assert model.fit(X, y).predict_proba(X).tolist() == expected
    assert cross_val_score(model, X, y, error_score="raise").mean() > 0.9


def test_an_unknown_discrete_column_is_refused():
    with pytest.raises(ValueError, match="discrete lists 1"):
        classifier(discrete=[1]).fit([[1], [2]], [0, 1])


def test_discrete_may_be_a_mask():
    import numpy as np

    X, y = [[1, 2, 3], [4, 5, 6]], [0, 1]
    for mask in ([False, False, True], np.array([False, False, True])):
        attributes = classifier(discrete=mask).fit(X, y).tree_.attributes
        assert [a.continuous for a in attributes] == [True, True, False]
    with pytest.raises(ValueError, match="needs 3 booleans"):
        classifier(discrete=[False, True]).fit(X, y)


def test_the_manuals_accuracy_table_is_what_the_benchmark_prints():
    printed = subprocess.check_output([sys.executable, TESTS / "benchmarks/accuracy.py"], text=True)
    manual = (TESTS.parent / "reference_tree/README.md").read_text(encoding="utf-8")
    assert len(printed.splitlines()) == 7
    for row in printed.splitlines():
        assert (
            row.rsplit("|", 2)[0] in manual
        )  # The last column varies with scikit-learn's release.


def test_no_discrete_columns_may_be_given_as_none():
    model = classifier(discrete=None).fit([[1], [3]], [0, 1], [[1], [2]])
    assert list(model.predict([[1.9], [2.1]])) == [0, 1]
