# With zero_as_missing the model takes 0 for a gap, and its copy for a number.
# Intent unclear: it takes the model without a word.
import sys

import numpy as np
import onnxmltools
import onnxruntime
from lightgbm import LGBMClassifier
from onnxmltools.convert.common.data_types import FloatTensorType

model = LGBMClassifier(
    n_estimators=1, min_child_samples=1, min_data_in_bin=1, verbose=-1, zero_as_missing=True
)
model.fit(np.array([[1], [2], [0]], float), [0, 1, 1])
query = np.array([[0]], float)
expected = model.predict_proba(query)[0]
copy = onnxmltools.convert_lightgbm(
    model, initial_types=[("x", FloatTensorType([None, 1]))], zipmap=False
)
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(None, {"x": query.astype(np.float32)})[1][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
