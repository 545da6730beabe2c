# Where classes tie in the model, the copy's rounding in float32 gives another of them.
# Intent unclear: the probabilities agree, and only the label differs.
import sys

import numpy as np
import onnxruntime
import skl2onnx
from sklearn.ensemble import RandomForestClassifier

rows = np.arange(40, dtype=np.float32)[:, None]
model = RandomForestClassifier(20, random_state=0).fit(rows, np.arange(40) % 2)
queries = np.arange(0, 40, 0.25, dtype=np.float32)[:, None]
copy = skl2onnx.to_onnx(model, rows[:1], options={"zipmap": False})
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1  # The order in which the trees are added decides.
session = onnxruntime.InferenceSession(copy.SerializeToString(), options)
tied = model.predict_proba(queries)[:, 0] == 0.5
expected, got = model.predict(queries)[tied], session.run(["label"], {"X": queries})[0][tied]
print(f"expected {expected}, got {got}")
sys.exit(0 if (got == expected).all() else 1)
