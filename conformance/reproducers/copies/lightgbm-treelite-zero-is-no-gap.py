# With zero_as_missing the model takes 0 for a gap, and its copy for a number.
# Intent unclear: it takes the model without a word.
import sys

import numpy as np
import treelite
from lightgbm import LGBMClassifier

model = LGBMClassifier(
    n_estimators=1, min_child_samples=1, min_data_in_bin=1, verbose=-1, zero_as_missing=True
)
model.fit(np.array([[1], [2], [0]], float), [0, 1, 1])
query = np.array([[0]], float)
expected = model.predict_proba(query)[0, 1]
copy = treelite.frontend.from_lightgbm(model.booster_)
got = treelite.gtil.predict(copy, query)[0, 0, 0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
