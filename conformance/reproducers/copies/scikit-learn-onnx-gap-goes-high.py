# A gap goes right in the copy, though the tree stores left.
# Not meant: skl2onnx/common/tree_ensemble.py exports that side for histogram boosting.
import sys

import numpy as np
import onnxruntime
import skl2onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.tree import DecisionTreeClassifier

model = DecisionTreeClassifier()
model.fit(np.array([[1], [2], [8], [9], [np.nan]], float), [0, 0, 1, 1, 0])
query = np.array([[np.nan]], float)
expected = model.predict_proba(query)[0]
copy = skl2onnx.to_onnx(
    model, initial_types=[("x", FloatTensorType([None, 1]))], options={"zipmap": False}
)
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(["probabilities"], {"x": query.astype(np.float32)})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
