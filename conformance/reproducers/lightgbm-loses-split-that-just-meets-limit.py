# A split whose two sides each weigh exactly min_sum_hessian_in_leaf is not made.
# Not meant: docs/Parameters.rst calls it the "minimal sum hessian in one leaf", and other such
# splits are made.
import sys

import lightgbm
import numpy as np

rows, labels = np.array([[2, 1], [1, 1], [1, 2]], float), [0, 1, 0]
settings = {"learning_rate": 1, "boost_from_average": False, "verbosity": -1}
settings |= {"min_data_in_bin": 1, "min_data_in_leaf": 0, "min_sum_hessian_in_leaf": 1}
model = lightgbm.train(settings, lightgbm.Dataset(rows, labels, weight=[9, 1, 1]), 1)
got = model.predict(rows).round(6).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
