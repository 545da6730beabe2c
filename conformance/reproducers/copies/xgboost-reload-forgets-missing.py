# The model takes -999 for a gap, and once saved and loaded, for a number.
# Intent unclear: XGBoost saves no settings of training, but this one decides predictions too.
import sys
import tempfile

import numpy as np
from xgboost import XGBClassifier

model = XGBClassifier(n_estimators=1, min_child_weight=0, missing=-999)
model.fit(np.array([[1], [2]] * 3, float), [0, 1] * 3)
query = np.array([[-999]], float)
expected = model.predict_proba(query)[0]
with tempfile.TemporaryDirectory() as folder:
    model.save_model(f"{folder}/model.json")
    copy = XGBClassifier()
    copy.load_model(f"{folder}/model.json")
got = copy.predict_proba(query)[0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
