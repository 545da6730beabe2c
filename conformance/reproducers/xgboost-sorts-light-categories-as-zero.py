# Categories 0 and 2 have the label 1, and category 1 has 0. Each side would have two rows.
# Intent unclear: a category lighter than min_child_weight is sorted as if its value were 0.
import sys

import numpy as np
import xgboost

rows, labels = np.array([[0], [1], [2], [1]]), [1, 0, 1, 0]
table = xgboost.DMatrix(rows, labels, feature_types=["c"], enable_categorical=True)
settings = {"eta": 1, "lambda": 0, "base_score": 0, "min_child_weight": 2, "max_cat_to_onehot": 1}
got = xgboost.train(settings, table, 1).predict(table).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
