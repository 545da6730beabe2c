# The best cut, at 1.5, is lost though min_data_in_leaf is 0: the rows to its right are estimated
# from their weights, and come to more than all the rows.
# Intent unclear: docs/Parameters.rst says that the count is "an approximation based on the
# Hessian", but warns only of leaves that are too small.
import sys

import lightgbm
import numpy as np

rows, labels = np.array([[1], [1], [2], [3], [4], [5], [6]], float), [0, 0, 1, 0, 0, 1, 0]
settings = {"learning_rate": 1, "boost_from_average": False, "verbosity": -1}
settings |= {"min_data_in_bin": 1, "min_data_in_leaf": 0, "max_depth": 1}
model = lightgbm.train(settings, lightgbm.Dataset(rows, labels, weight=[1, 1, 3, 1, 3, 3, 1]), 1)
got = round(model.dump_model()["tree_info"][0]["tree_structure"]["threshold"], 6)
print(f"expected 1.5, got {got}")
sys.exit(0 if got == 1.5 else 1)
