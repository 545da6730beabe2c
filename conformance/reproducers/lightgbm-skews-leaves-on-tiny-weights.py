# A leaf whose only row has the label 1 answers 0.999.
# Intent unclear: FindBestThresholdSequentially (src/treelearner/feature_histogram.hpp) adds
# kEpsilon, 1e-15, to each side's weight, however light that is.
import sys

import lightgbm
import numpy as np

rows, labels = np.array([[1], [2]], float), [0, 1]
settings = {"learning_rate": 1, "boost_from_average": False, "verbosity": -1}
settings |= {"min_data_in_bin": 1, "min_data_in_leaf": 0, "min_sum_hessian_in_leaf": 1e-13}
model = lightgbm.train(settings, lightgbm.Dataset(rows, labels, weight=[1e-12, 1e-12]), 1)
got = model.predict(rows).round(6).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
