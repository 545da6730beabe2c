# LightGBM's threshold below zero is -1e-35. It reads a query of just that value as 0, and sends it
# right; the copy sends it left.
# Intent unclear: only this one value is affected.
import sys

import m2cgen
import numpy as np
from lightgbm import LGBMClassifier

model = LGBMClassifier(n_estimators=1, min_child_samples=1, min_data_in_bin=1, verbose=-1)
model.fit(np.array([[-1], [0]], float), [0, 1])
query = np.array([[-1.0000000180025095e-35]], float)
expected = model.predict_proba(query)[0]
names = {}
exec(m2cgen.export_to_python(model), names)
got = names["score"](query[0].tolist())
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
