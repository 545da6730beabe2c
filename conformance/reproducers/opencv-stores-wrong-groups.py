# Gini's best split sets category 2 apart, as the only one of class 2. Another split is stored.
# Not meant: findSplitCatClass (modules/ml/src/tree.cpp) scores the subsets in Gray-code order, and
# then reads the best one's categories from the loop's index in place of its Gray code.
import sys

import cv2
import numpy as np

rows, labels = np.float32([[0], [1], [2], [3], [3]]), [0, 1, 2, 0, 1]
kinds = np.uint8([cv2.ml.VAR_CATEGORICAL, cv2.ml.VAR_CATEGORICAL])
data = cv2.ml.TrainData_create(rows, cv2.ml.ROW_SAMPLE, np.int32(labels), varType=kinds)
model = cv2.ml.DTrees_create()
model.setCVFolds(0)
model.setMinSampleCount(1)
model.setMaxDepth(1)
model.train(data)
got = model.predict(np.float32([[2]]))[1].ravel().astype(int).tolist()
print(f"expected [2], got {got}")
sys.exit(0 if got == [2] else 1)
