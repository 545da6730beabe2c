# Where no leaf is negative, the label is the first class until the score passes 0.5, not 0.
# Not meant: the copy's label disagrees with its own probabilities.
import sys

import numpy as np
import onnxruntime
from skl2onnx import to_onnx
from sklearn.ensemble import GradientBoostingClassifier

model = GradientBoostingClassifier(n_estimators=2)
model.fit(np.array([[4]] * 5, float), [1, 0, 1, 1, 0])
query = np.array([[4]], np.float32)
expected = model.predict(query)[0]
session = onnxruntime.InferenceSession(to_onnx(model, query).SerializeToString())
got = session.run(None, {"X": query})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if got == expected else 1)
