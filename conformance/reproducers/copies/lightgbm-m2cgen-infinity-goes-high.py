# The threshold that parts values from gaps is infinite, and is written as 1e300. So an infinite
# value goes left in the model, and right in the copy.
# Intent unclear: LightGBM's own `dump_model` writes that number.
import sys

import m2cgen
import numpy as np
from lightgbm import LGBMClassifier

model = LGBMClassifier(n_estimators=1, min_child_samples=1, min_data_in_bin=1, verbose=-1)
model.fit(np.array([[-1], [1], [-1], [1], [np.nan], [np.nan]], float), [0, 0, 0, 0, 1, 1])
query = np.array([[np.inf]], float)
expected = model.predict_proba(query)[0]
names = {}
exec(m2cgen.export_to_python(model), names)
got = names["score"](query[0].tolist())
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
