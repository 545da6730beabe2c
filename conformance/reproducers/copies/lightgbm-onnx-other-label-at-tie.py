# Where classes tie in the model, the copy's rounding in float32 gives another of them.
# Intent unclear: the probabilities agree, and only the label differs.
import sys

import numpy as np
import onnxmltools
import onnxruntime
from lightgbm import LGBMClassifier
from onnxmltools.convert.common.data_types import FloatTensorType

model = LGBMClassifier(n_estimators=1, min_child_samples=1, min_data_in_bin=1, verbose=-1)
model.fit(np.array([[8], [12], [8], [4], [12]], float), [2, 0, 2, 1, 0])
query = np.array([[4]], float)
expected = model.predict(query)[0]
copy = onnxmltools.convert_lightgbm(
    model, initial_types=[("x", FloatTensorType([None, 1]))], zipmap=False
)
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(None, {"x": query.astype(np.float32)})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
