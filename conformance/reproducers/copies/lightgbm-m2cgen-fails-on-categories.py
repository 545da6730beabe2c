# It cannot write a categorical split.
# Intent unclear: it fails an assertion.
import sys

import m2cgen
import numpy as np
from lightgbm import LGBMClassifier

model = LGBMClassifier(
    n_estimators=1, min_child_samples=1, min_data_in_bin=1, verbose=-1, min_data_per_group=1
)
model.fit(np.array([[0], [1], [2]] * 30, float), [0, 1, 0] * 30, categorical_feature=[0])
try:
    m2cgen.export_to_python(model)
except Exception as error:
    print(f"expected a copy, got {error!r}")
    sys.exit(1)
