# The midpoint overflows float32, so every row goes left of an infinite threshold.
# Not meant: UpdateEnumeration (src/tree/updater_colmaker.cc) scores a cut between the two values.
import sys

import numpy as np
import xgboost

rows, labels = np.array([[2e38], [3e38]]), [0, 1]
settings = {"tree_method": "exact", "eta": 1, "lambda": 0, "base_score": 0, "min_child_weight": 0}
model = xgboost.train(settings, xgboost.DMatrix(rows, labels), 1)
got = model.predict(xgboost.DMatrix(rows)).round(3).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
