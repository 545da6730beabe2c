# Histogram boosting compares in float64, and its copy in float32.
# Intent unclear: the usual export takes float32, which cannot hold the query.
import sys

import numpy as np
import onnxruntime
import skl2onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.ensemble import HistGradientBoostingClassifier

model = HistGradientBoostingClassifier(max_iter=2, min_samples_leaf=1)
model.fit(np.array([[1], [2]] * 3, float), [0, 1] * 3)
query = np.array([[1.50000001]], float)
expected = model.predict_proba(query)[0]
copy = skl2onnx.to_onnx(
    model, initial_types=[("x", FloatTensorType([None, 1]))], options={"zipmap": False}
)
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(["probabilities"], {"x": query.astype(np.float32)})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
