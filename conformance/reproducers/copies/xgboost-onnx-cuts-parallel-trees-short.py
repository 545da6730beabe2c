# After early stopping the copy keeps one tree for each round, though a round has two.
# Not meant: the converter takes the number of the best round for a number of trees.
import sys

import numpy as np
import onnxmltools
import onnxruntime
from onnxmltools.convert.common.data_types import FloatTensorType
from xgboost import XGBClassifier

model = XGBClassifier(num_parallel_tree=2, early_stopping_rounds=1, min_child_weight=0)
rows = np.array([[1], [2]], float)
model.fit(rows, [0, 1], eval_set=[(rows, [1, 0])], verbose=False)
query = np.array([[1]], float)
expected = model.predict_proba(query)[0]
copy = onnxmltools.convert_xgboost(model, initial_types=[("x", FloatTensorType([None, 1]))])
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(["probabilities"], {"x": query.astype(np.float32)})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
