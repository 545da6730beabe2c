# The second column gains nothing at the root, so it is not tried in the child, where it would.
# Intent unclear: SerialTreeLearner::FindBestSplits (src/treelearner/serial_tree_learner.cpp) skips
# it on purpose, but takes a column with no gain for one that cannot be split.
import sys

import lightgbm
import numpy as np

rows, labels = np.array([[1, 2], [1, 1], [1, 1], [2, 2]], float), [1, 1, 0, 0]
settings = {"learning_rate": 1, "boost_from_average": False, "verbosity": -1}
settings |= {"min_data_in_bin": 1, "min_data_in_leaf": 0}
model = lightgbm.train(settings, lightgbm.Dataset(rows, labels), 1)
got = model.predict(rows).round(6).tolist()
print(f"expected [1, 0.5, 0.5, 0], got {got}")
sys.exit(0 if got == [1, 0.5, 0.5, 0] else 1)
