# Under exponential loss a score is half the log-odds, and the copy does not double it.
# Intent unclear: it takes the model without a word.
import sys

import numpy as np
import treelite
from sklearn.ensemble import GradientBoostingClassifier

model = GradientBoostingClassifier(n_estimators=1, loss="exponential")
model.fit(np.array([[1], [2]] * 3, float), [0, 1] * 3)
query = np.array([[1]], float)
expected = model.predict_proba(query)[0, 1]
copy = treelite.sklearn.import_model(model)
got = treelite.gtil.predict(copy, query)[0, 0, 0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
