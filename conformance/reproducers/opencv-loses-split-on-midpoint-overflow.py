# The midpoint overflows float32, so the two values are never parted.
# Not meant: findSplitOrdClass (modules/ml/src/tree.cpp) skips a cut only if its `value_between`
# does not lie between the two values, and 2.5e38 is a float32 that does.
import sys

import cv2
import numpy as np

rows, labels = np.float32([[2e38], [3e38]]), [0, 1]
kinds = np.uint8([cv2.ml.VAR_ORDERED, cv2.ml.VAR_CATEGORICAL])
data = cv2.ml.TrainData_create(rows, cv2.ml.ROW_SAMPLE, np.int32(labels), varType=kinds)
model = cv2.ml.DTrees_create()
model.setCVFolds(0)
model.setMinSampleCount(1)
model.setMaxDepth(5)
model.train(data)
got = model.predict(rows)[1].ravel().astype(int).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
