# When the first tree is one leaf of value 0, the base score of 0.5 is added as a margin.
# Not meant: for any other model onnxmltools/convert/xgboost/operator_converters/XGBoost.py takes
# its logit.
import sys

import numpy as np
import onnxmltools
import onnxruntime
from onnxmltools.convert.common.data_types import FloatTensorType
from xgboost import XGBClassifier

model = XGBClassifier(n_estimators=1)
model.fit(np.array([[1], [1]], float), [0, 1])
query = np.array([[1]], float)
expected = model.predict_proba(query)[0]
copy = onnxmltools.convert_xgboost(model, initial_types=[("x", FloatTensorType([None, 1]))])
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(["probabilities"], {"x": query.astype(np.float32)})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
