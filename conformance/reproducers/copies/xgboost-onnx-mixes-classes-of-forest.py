# In a forest of three classes, trees vote for the wrong class.
# Not meant: onnxmltools/convert/xgboost/operator_converters/XGBoost.py gives tree i to class i % 3,
# where the model's tree_info keeps each class's trees together.
import sys

import numpy as np
import onnxmltools
import onnxruntime
from onnxmltools.convert.common.data_types import FloatTensorType
from xgboost import XGBRFClassifier

model = XGBRFClassifier(n_estimators=3)
model.fit(np.array([[1], [2], [3]] * 10, float), [0, 1, 2] * 10)
query = np.array([[1]], float)
expected = model.predict_proba(query)[0]
copy = onnxmltools.convert_xgboost(model, initial_types=[("x", FloatTensorType([None, 1]))])
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(["probabilities"], {"x": query.astype(np.float32)})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
