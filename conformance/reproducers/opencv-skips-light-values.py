# Two categories of one class each are not parted when every row weighs 1e-8.
# Intent is unclear: findSplitCatClass (modules/ml/src/tree.cpp) skips a category lighter than
# FLT_EPSILON on purpose, but the same rows are parted if the column is ordered.
import sys

import cv2
import numpy as np

rows, labels = np.float32([[0], [1]]), [0, 1]
kinds = np.uint8([cv2.ml.VAR_CATEGORICAL, cv2.ml.VAR_CATEGORICAL])
data = cv2.ml.TrainData_create(
    rows, cv2.ml.ROW_SAMPLE, np.int32(labels), varType=kinds, sampleWeights=np.float32([1e-8, 1e-8])
)
model = cv2.ml.DTrees_create()
model.setCVFolds(0)
model.setMinSampleCount(1)
model.setMaxDepth(5)
model.train(data)
got = model.predict(rows)[1].ravel().astype(int).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
