# Two rows that weigh 1e20 each are not parted, though at 1e19 they are.
# Intent unclear: such weights are accepted without a word, but their squares overflow float32.
import sys

import numpy as np
import xgboost

rows, labels = np.array([[1.0], [2.0]]), [0, 1]
settings = {"tree_method": "exact", "eta": 1, "lambda": 0, "base_score": 0, "min_child_weight": 0}
model = xgboost.train(settings, xgboost.DMatrix(rows, labels, weight=[1e20, 1e20]), 1)
got = model.predict(xgboost.DMatrix(rows)).round(3).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
