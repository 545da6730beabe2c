# Two rows with the targets 0 and 1 get a leaf each. The other tree methods answer 0 and 1.
# Intent unclear: the exact method takes the objective, and never sets its leaves to medians.
import sys

import numpy as np
import xgboost

table = xgboost.DMatrix(np.array([[8], [4]]), [0, 1])
settings = {"tree_method": "exact", "objective": "reg:absoluteerror", "eta": 1, "lambda": 0}
got = xgboost.train(settings, table, 1).predict(table).tolist()
print(f"expected [0, 1], got {got}")
sys.exit(0 if got == [0, 1] else 1)
