# The targets 10, 20 and 30 weigh 1, 5 and 1. Only 20 has the least absolute error.
# Intent unclear: the weighted median is interpolated between neighbouring targets.
import sys

import lightgbm
import numpy as np

table = lightgbm.Dataset(np.zeros((3, 1)), [10, 20, 30], weight=[1, 5, 1])
settings = {"objective": "l1", "learning_rate": 1, "verbosity": -1}
got = lightgbm.train(settings, table, 1).predict(np.zeros((1, 1)))[0]
print(f"expected 20, got {got}")
sys.exit(0 if got == 20 else 1)
