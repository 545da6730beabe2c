# It cannot write a split that takes 0 for a gap.
# Intent unclear: it calls the kind of gap unknown.
import sys

import m2cgen
import numpy as np
from lightgbm import LGBMClassifier

model = LGBMClassifier(
    n_estimators=1, min_child_samples=1, min_data_in_bin=1, verbose=-1, zero_as_missing=True
)
model.fit(np.array([[1], [2], [0]], float), [0, 1, 1])
try:
    m2cgen.export_to_python(model)
except Exception as error:
    print(f"expected a copy, got {error!r}")
    sys.exit(1)
