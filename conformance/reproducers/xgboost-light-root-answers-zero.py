# A root that is lighter than min_child_weight answers 0, whatever its labels.
# Intent unclear: XGBModel (xgboost/sklearn.py) documents it as the weight "needed in a child", and
# a root is not one.
import sys

import numpy as np
import xgboost

rows, labels = np.array([[1.0]]), [1]
settings = {"tree_method": "exact", "eta": 1, "lambda": 0, "base_score": 0, "min_child_weight": 2}
model = xgboost.train(settings, xgboost.DMatrix(rows, labels), 1)
got = model.predict(xgboost.DMatrix(rows)).round(3).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
