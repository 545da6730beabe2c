"""What `check_copy` costs on 100 trees of 1,000 nodes on 30 columns, besides the predictions.

Run as `python tests/benchmarks/copies.py`. It needs scikit-learn.
"""

import time
import tracemalloc

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from tree_conformance import check_copy


class TimedForest(RandomForestClassifier):
    spent = 0.0

    def predict_proba(self, X):
        start = time.process_time()
        answers = super().predict_proba(X)
        self.spent += time.process_time() - start
        return answers


def forest():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(8000, 30))
    labels = rows[:, :5].sum(axis=1) + 2 * rng.normal(size=len(rows)) > 0
    rows[rng.random(rows.shape) < 0.05] = np.nan
    return TimedForest(100, max_leaf_nodes=501, random_state=0).fit(rows, labels)


def checked(model, predict):
    try:
        return check_copy(model, predict)
    except AssertionError as error:
        return error.comparison


def measure(name, model, predict):
    """Memory is traced in a second run, since tracing slows the first."""
    model.spent, start = 0.0, time.process_time()
    comparison = checked(model, predict)
    own, predicting = time.process_time() - start - model.spent, model.spent
    tracemalloc.start()
    checked(model, predict)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{name}: {str(comparison).splitlines()[0]}")
    print(f"  own work {own:.1f} s, predictions {predicting:.1f} s, peak {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    model = forest()
    measure("a faithful copy", model, model.predict_proba)
    measure("a gap read as 0", model, lambda rows: model.predict_proba(np.nan_to_num(rows)))
