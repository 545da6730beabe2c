# The rows at 1 and those at 2 have the same mean, a third, and are still parted.
# Not meant: FindBestThresholdSequentially (src/treelearner/feature_histogram.hpp) passes over a
# split that gains no more than min_gain_to_split, here 0.
import sys

import lightgbm
import numpy as np

rows, labels = np.array([[1]] * 6 + [[2]] * 6 + [[np.nan]], float), [0, 0, 1] * 4 + [1]
settings = {"learning_rate": 1, "boost_from_average": False, "verbosity": -1}
settings |= {"min_data_in_bin": 1, "min_data_in_leaf": 0}
model = lightgbm.train(settings, lightgbm.Dataset(rows, labels), 1)
got = model.dump_model()["tree_info"][0]["num_leaves"]
print(f"expected 2 leaves, got {got}")
sys.exit(0 if got == 2 else 1)
