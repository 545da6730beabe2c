# The model sends a category that it never saw where gaps go, and its copy always sends it right.
# Intent unclear: scikit-learn's guide says that such a category is treated as a missing value.
import sys

import numpy as np
import treelite
from sklearn.ensemble import HistGradientBoostingClassifier

model = HistGradientBoostingClassifier(max_iter=1, categorical_features=[0])
model.fit(np.array([[0], [1], [1]] * 30, float), [0, 1, 1] * 30)
query = np.array([[2]], float)
expected = model.predict_proba(query)[0, 1]
got = treelite.gtil.predict(treelite.sklearn.import_model(model), query)[0, 0, 0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
