# A leaf whose only row has the label 1 answers 1.00002, when its sibling weighs 1e12.
# Intent unclear: FindBestThresholdSequentially (src/treelearner/feature_histogram.hpp) takes one
# side's weight as the node's less the other's.
import sys

import lightgbm
import numpy as np

rows, labels = np.array([[4], [8]], float), [0, 1]
settings = {"learning_rate": 1, "boost_from_average": False, "verbosity": -1}
settings |= {"min_data_in_bin": 1, "min_data_in_leaf": 0}
model = lightgbm.train(settings, lightgbm.Dataset(rows, labels, weight=[1e12, 1.1]), 1)
got = model.predict(rows).round(6).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
