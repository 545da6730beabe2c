"""Print how accurate each missing-value method is on the penguins as cells are blanked.

Needs scikit-learn. Every figure is the mean over the same seeded blankings and folds.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from reference_tree import read_table
from reference_tree.estimator import ReferenceTreeClassifier
from reference_tree.missing import METHODS

PENGUINS = Path(__file__).parents[1] / "data" / "penguins.csv"
PERCENTAGES = (0, 10, 20, 30, 40)
FOLDS = 5


def penguins():
    """The matrix, with codes for categories; the labels; the positions of the coded columns."""
    table = read_table(PENGUINS, label="species")
    columns = [
        [np.nan if v is None else float(v) if a.continuous else a.values.index(v) for v in column]
        for a, column in zip(table.attributes, zip(*table.rows))
    ]
    discrete = [j for j, attribute in enumerate(table.attributes) if not attribute.continuous]
    return np.array(columns).T, np.array(table.labels), discrete


def learners(discrete):
    ours = {f"`{m}`": ReferenceTreeClassifier(missing=m, discrete=discrete) for m in METHODS}
    one_hot = (OneHotEncoder(handle_unknown="ignore", sparse_output=False), discrete)
    coded = make_column_transformer(one_hot, remainder="passthrough")
    return ours | {"scikit-learn": make_pipeline(coded, DecisionTreeClassifier(random_state=0))}


def folds(X, y, percentage, repeats):
    for seed in range(repeats):
        blanked = np.where(
            np.random.default_rng(seed).random(X.shape) < percentage / 100, np.nan, X
        )
        for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(X, y):
            yield blanked[train], y[train], blanked[test], y[test]


def accuracy(learner, splits):
    """`delete` cannot train without a complete row; one such fold leaves it no figure."""
    starved = any(np.isnan(X).any(axis=1).all() for X, *_ in splits)
    if starved and getattr(learner, "missing", None) == "delete":
        return "no rows"
    scores = [learner.fit(X, y).score(X_test, y_test) for X, y, X_test, y_test in splits]
    return f"{np.mean(scores):.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    X, y, discrete = penguins()
    named = learners(discrete)
    print("| Blanked | Complete training rows |", " | ".join(named), "|")
    print("|" + "---:|" * (len(named) + 2))
    for percentage in PERCENTAGES:
        splits = list(folds(X, y, percentage, repeats))
        complete = np.mean([(~np.isnan(train).any(axis=1)).sum() for train, *_ in splits])
        figures = [accuracy(learner, splits) for learner in named.values()]
        print(f"| {percentage}% | {complete:.0f} |", " | ".join(figures), "|")


if __name__ == "__main__":
    main()
