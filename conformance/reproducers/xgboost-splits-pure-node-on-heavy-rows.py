# With weights 3, 2 and 1 the tree has two leaves. Scaled by 1e12, rows of one label are split too.
# Not meant: with no penalty, scaling every weight scales every gain, and this one is zero.
import sys

import numpy as np
import xgboost

rows, labels = np.array([[1], [2], [np.nan]]), [0, 1, 1]
settings = {"tree_method": "exact", "eta": 1, "lambda": 0, "base_score": 0, "min_child_weight": 0}
model = xgboost.train(settings, xgboost.DMatrix(rows, labels, weight=[3e12, 2e12, 1e12]), 1)
got = model.get_dump()[0].count("leaf")
print(f"expected 2 leaves, got {got}")
sys.exit(0 if got == 2 else 1)
