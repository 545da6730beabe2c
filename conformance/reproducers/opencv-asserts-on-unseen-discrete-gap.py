# A query's gap in a categorical column fails an assertion, if training had no gap there.
# Not meant: predictTrees (modules/ml/src/tree.cpp) tests for TrainData::missingValue() in order to
# answer such a query, and then looks up its stand-in, -1, among the training categories.
import sys

import cv2
import numpy as np

rows, labels = np.float32([[0], [1]]), [0, 1]
gap = np.float32([[np.finfo(np.float32).max]])
kinds = np.uint8([cv2.ml.VAR_CATEGORICAL, cv2.ml.VAR_CATEGORICAL])
data = cv2.ml.TrainData_create(rows, cv2.ml.ROW_SAMPLE, np.int32(labels), varType=kinds)
model = cv2.ml.DTrees_create()
model.setCVFolds(0)
model.setMinSampleCount(1)
model.setMaxDepth(5)
try:
    model.train(data)
    got = model.predict(gap)[1].ravel().astype(int).tolist()
except cv2.error as error:
    got = f"a failed assertion: {error.err}"
print(f"expected [0] or [1], got {got}")
sys.exit(0 if got in ([0], [1]) else 1)
