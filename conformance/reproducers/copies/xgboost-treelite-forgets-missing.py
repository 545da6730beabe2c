# The model takes -999 for a gap, and its copy for a number.
# Intent unclear: the setting belongs to XGBClassifier, and the converter is given its booster.
import sys

import numpy as np
import treelite
from xgboost import XGBClassifier

model = XGBClassifier(n_estimators=1, min_child_weight=0, missing=-999)
model.fit(np.array([[1], [2]] * 3, float), [0, 1] * 3)
query = np.array([[-999]], float)
expected = model.predict_proba(query)[0, 1]
copy = treelite.frontend.from_xgboost(model.get_booster())
got = treelite.gtil.predict(copy, query)[0, 0, 0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
