# Under Poisson loss the copy gives the logarithm of the model's answer.
# Intent unclear: it takes the model without a word.
import sys

import numpy as np
import onnxruntime
from skl2onnx import to_onnx
from sklearn.ensemble import HistGradientBoostingRegressor

model = HistGradientBoostingRegressor(loss="poisson", max_iter=1)
model.fit(np.array([[1], [1]], float), [1, 5])
query = np.array([[1]], float)
expected = model.predict(query)[0]
copy = to_onnx(model, query.astype(np.float32))
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(None, {"X": query.astype(np.float32)})[0][0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
