# With two classes and num_parallel_tree=2, a round's trees are taken for two classes' scores.
# Not meant: the converter counts the classes as the trees in a round.
import sys

import numpy as np
import onnxmltools
import onnxruntime
from onnxmltools.convert.common.data_types import FloatTensorType
from xgboost import XGBClassifier

model = XGBClassifier(n_estimators=3, num_parallel_tree=2, min_child_weight=0)
model.fit(np.array([[1], [2]], float), [0, 1])
query = np.array([[1]], float)
expected = model.predict_proba(query)[0]
copy = onnxmltools.convert_xgboost(model, initial_types=[("x", FloatTensorType([None, 1]))])
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(["probabilities"], {"x": query.astype(np.float32)})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
