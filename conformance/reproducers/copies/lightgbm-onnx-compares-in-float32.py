# LightGBM compares in float64, and its copy in float32.
# Intent unclear: the usual export takes float32, which cannot hold the query.
import sys

import numpy as np
import onnxmltools
import onnxruntime
from lightgbm import LGBMClassifier
from onnxmltools.convert.common.data_types import FloatTensorType

model = LGBMClassifier(n_estimators=1, min_child_samples=1, min_data_in_bin=1, verbose=-1)
model.fit(np.array([[1], [2]] * 3, float), [0, 1] * 3)
query = np.array([[1.50000001]], float)
expected = model.predict_proba(query)[0]
copy = onnxmltools.convert_lightgbm(
    model, initial_types=[("x", FloatTensorType([None, 1]))], zipmap=False
)
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(["probabilities"], {"x": query.astype(np.float32)})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
