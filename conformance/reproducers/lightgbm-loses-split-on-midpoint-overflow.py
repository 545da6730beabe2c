# The midpoint of two huge values overflows, so they are not parted.
# Not meant: GreedyFindBin (src/io/bin.cpp) gives each value a bin when there are enough.
import sys

import lightgbm
import numpy as np

rows, labels = np.array([[1e308], [1.7e308]], float), [0, 1]
settings = {"learning_rate": 1, "boost_from_average": False, "verbosity": -1}
settings |= {"min_data_in_bin": 1, "min_data_in_leaf": 0}
model = lightgbm.train(settings, lightgbm.Dataset(rows, labels), 1)
got = model.predict(rows).round(6).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
