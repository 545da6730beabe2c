# Where no leaf is negative, the label is the first class until the score passes 0.5, not 0.
# Not meant: the copy's label disagrees with its own probabilities.
import sys

import numpy as np
import onnxmltools
import onnxruntime
from lightgbm import LGBMClassifier
from onnxmltools.convert.common.data_types import FloatTensorType

model = LGBMClassifier(n_estimators=1, min_child_samples=1, min_data_in_bin=1, verbose=-1)
model.fit(np.array([[8], [4], [4]], float), [0, 1, 1])
query = np.array([[8]], float)
expected = model.predict(query)[0]
copy = onnxmltools.convert_lightgbm(
    model, initial_types=[("x", FloatTensorType([None, 1]))], zipmap=False
)
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(None, {"x": query.astype(np.float32)})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.allclose(got, expected, atol=1e-5) else 1)
