# The forest rounds a query to float32 before comparing it, and its copy does not.
# Intent unclear: it takes float64 input without a word. Casting the query to float32 avoids it.
import sys

import numpy as np
import treelite
from sklearn.ensemble import RandomForestClassifier

model = RandomForestClassifier(3, random_state=0)
model.fit(np.array([[1], [2]] * 3, float), [0, 1] * 3)
query = np.array([[1.50000001]], float)
expected = model.predict_proba(query)[0]
got = treelite.gtil.predict(treelite.sklearn.import_model(model), query)[0, 0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
