# With a gap in the column, the midpoint of two neighbouring floats rounds down to the lower one,
# which is then not below the threshold. Without the gap the two are parted.
# Not meant: UpdateEnumeration (src/tree/updater_colmaker.cc) guards against this rounding, but the
# guard suits only the scan from high to low.
import sys

import numpy as np
import xgboost

rows, labels = np.array([[1], [1 + 2**-23], [np.nan]]), [0, 1, 1]
settings = {"tree_method": "exact", "eta": 1, "lambda": 0, "base_score": 0, "min_child_weight": 0}
model = xgboost.train(settings, xgboost.DMatrix(rows, labels), 1)
got = model.predict(xgboost.DMatrix(rows)).round(3).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
