# Values within 1e-35 of zero are never parted.
# Meant in the source (kZeroThreshold in src/io/bin.cpp), but no profile states it.
import sys

import lightgbm
import numpy as np

rows, labels = np.array([[1e-300], [3e-300]], float), [0, 1]
settings = {"learning_rate": 1, "boost_from_average": False, "verbosity": -1}
settings |= {"min_data_in_bin": 1, "min_data_in_leaf": 0}
model = lightgbm.train(settings, lightgbm.Dataset(rows, labels), 1)
got = model.predict(rows).round(6).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
