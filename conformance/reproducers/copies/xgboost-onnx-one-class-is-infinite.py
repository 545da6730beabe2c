# A model that saw one class gets infinite probabilities.
# Intent unclear: it takes the model without a word.
import sys

import numpy as np
import onnxmltools
import onnxruntime
from onnxmltools.convert.common.data_types import FloatTensorType
from xgboost import XGBClassifier

model = XGBClassifier(n_estimators=3, min_child_weight=0)
model.fit(np.array([[1], [2]], float), [0, 0])
query = np.array([[1]], float)
expected = model.predict_proba(query)[0]
copy = onnxmltools.convert_xgboost(model, initial_types=[("x", FloatTensorType([None, 1]))])
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(None, {"x": query.astype(np.float32)})[1][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
