# One cut parts the labels, and weights 3, 2 and 1 find it. Beside very heavy rows it takes two.
# Intent unclear: ColMaker (src/tree/updater_colmaker.cc) takes one side's sums as the node's less
# the other's, and compares their gains in float32, where the light row is lost.
import sys

import numpy as np
import xgboost

rows, labels = np.array([[np.nan], [8], [4]]), [1, 0, 1]
weights = [2671621118426797.0, 2367653254609937.5, 2.5256899630656586]
settings = {"tree_method": "exact", "eta": 1, "lambda": 0, "base_score": 0, "min_child_weight": 0}
model = xgboost.train(settings, xgboost.DMatrix(rows, labels, weight=weights), 1)
got = model.get_dump()[0].count("leaf")
print(f"expected 2 leaves, got {got}")
sys.exit(0 if got == 2 else 1)
