# The targets 0 and 1 are left in one leaf, when a third row has 16384.
# Intent unclear: a gain is a difference of squares in float32, which is chosen for speed.
import sys

import numpy as np
import xgboost

targets = [0, 1, 16384]
rows = np.arange(len(targets))[:, None]
settings = {"tree_method": "exact", "eta": 1, "lambda": 0, "min_child_weight": 0}
got = xgboost.train(settings, xgboost.DMatrix(rows, targets), 1).get_dump()[0].count("leaf")
print(f"expected 3 leaves, got {got}")
sys.exit(0 if got == 3 else 1)
