# A categorical split is exported as a threshold.
# Intent unclear: it takes the model without a word.
import sys

import numpy as np
import onnxruntime
from skl2onnx import to_onnx
from sklearn.ensemble import HistGradientBoostingClassifier

model = HistGradientBoostingClassifier(max_iter=1, categorical_features=[0])
model.fit(np.array([[0], [1], [2]] * 30, float), [0, 1, 0] * 30)
query = np.array([[1]], float)
expected = model.predict_proba(query)[0]
copy = to_onnx(model, query.astype(np.float32), options={"zipmap": False})
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(None, {"X": query.astype(np.float32)})[1][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
