# Rows of either category have the label 1, and rows with a gap have 0. As numbers they are split.
# Intent unclear: sorted categories are cut between neighbours, and never after the last.
import sys

import numpy as np
import xgboost

rows, labels = np.array([[0], [1], [np.nan]]), [1, 1, 0]
table = xgboost.DMatrix(rows, labels, feature_types=["c"], enable_categorical=True)
settings = {"eta": 1, "lambda": 0, "min_child_weight": 0, "max_cat_to_onehot": 1, "max_depth": 1}
got = xgboost.train(settings, table, 1).predict(table).round(3).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
