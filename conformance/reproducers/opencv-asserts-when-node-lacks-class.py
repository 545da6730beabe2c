# Three categories, each of one class: the root's child lacks a class, and an assertion fails.
# Not meant: findSplitCatClass (modules/ml/src/tree.cpp) asserts that every class has weight at the
# node, but to part the classes is what a split is for.
import sys

import cv2
import numpy as np

rows, labels = np.float32([[0], [1], [2]]), [0, 1, 2]
kinds = np.uint8([cv2.ml.VAR_CATEGORICAL, cv2.ml.VAR_CATEGORICAL])
data = cv2.ml.TrainData_create(rows, cv2.ml.ROW_SAMPLE, np.int32(labels), varType=kinds)
model = cv2.ml.DTrees_create()
model.setCVFolds(0)
model.setMinSampleCount(1)
model.setMaxDepth(5)
try:
    model.train(data)
    got = model.predict(rows)[1].ravel().astype(int).tolist()
except cv2.error as error:
    got = f"a failed assertion: {error.err}"
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
