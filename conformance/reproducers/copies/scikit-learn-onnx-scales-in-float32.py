# The pipeline scales a query in float64 and then rounds it to float32, and its copy rounds first.
# Intent unclear: the usual export takes float32, which cannot hold the query.
import sys

import numpy as np
import onnxruntime
from skl2onnx import to_onnx
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

model = make_pipeline(StandardScaler(), RandomForestClassifier(3, random_state=0))
model.fit(np.array([[1], [2]] * 3, float), [0, 1] * 3)
query = np.array([[1.50000001]], float)
expected = model.predict_proba(query)[0]
copy = to_onnx(model, query.astype(np.float32), options={"zipmap": False})
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(None, {"X": query.astype(np.float32)})[1][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
