# Where no leaf is negative, the label is the first class until the score passes 0.5, not 0.
# Not meant: the label contradicts the copy's own probabilities, which are right.
import sys

import numpy as np
import onnxmltools
import onnxruntime
from onnxmltools.convert.common.data_types import FloatTensorType
from xgboost import XGBClassifier

model = XGBClassifier(n_estimators=1, base_score=0.45, min_child_weight=0)
model.fit(np.array([[1]] * 8, float), [0] + [1] * 7)
query = np.array([[1]], float)
expected = model.predict(query)[0]
copy = onnxmltools.convert_xgboost(model, initial_types=[("x", FloatTensorType([None, 1]))])
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(["label"], {"x": query.astype(np.float32)})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if got == expected else 1)
