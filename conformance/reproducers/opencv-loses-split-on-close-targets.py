# The second column parts the targets perfectly, but the first is chosen. Take 10000 from each
# target, and the second is.
# Intent unclear: findSplitOrdReg (modules/ml/src/tree.cpp) does not centre the targets, and rounds
# a column's quality to float32, so the two columns tie.
import sys

import cv2
import numpy as np

rows, targets = np.float32([[1, 1], [2, 2], [1, 2]]), np.float32([10001, 10000, 10000])
model = cv2.ml.DTrees_create()
model.setCVFolds(0)
model.setMinSampleCount(1)
model.setMaxDepth(1)
model.train(rows, cv2.ml.ROW_SAMPLE, targets)
got = model.predict(rows)[1].ravel().tolist()
print(f"expected {targets.tolist()}, got {got}")
sys.exit(0 if got == targets.tolist() else 1)
