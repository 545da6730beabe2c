# Both sides of a cut have the mean 1000.9, yet it is made.
# Not meant: with no penalty that split gains nothing, and a split has to gain 1e-6.
import sys

import numpy as np
import xgboost

targets = [0, 999.9, 1001.9, 999.9, 1001.9, 999.9, 1001.9]
rows = np.array([[0], [1], [1], [2], [2], [2], [2]])
settings = {"tree_method": "exact", "eta": 1, "lambda": 0, "min_child_weight": 0}
got = xgboost.train(settings, xgboost.DMatrix(rows, targets), 1).get_dump()[0].count("leaf")
print(f"expected 2 leaves, got {got}")
sys.exit(0 if got == 2 else 1)
