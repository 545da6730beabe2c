# The categories hold the two classes as 9:1, 0:2 and 9:3. Gini's best split sets the second apart,
# but findSplitCatClass (modules/ml/src/tree.cpp) sorts them by one class's count, not its share.
# Not meant: the docs of MaxCategories say that with two classes "the optimal split can be found".
import sys

import cv2
import numpy as np

rows = np.float32([[0]] * 10 + [[1]] * 2 + [[2]] * 12)
labels = [0] * 9 + [1] + [1] * 2 + [0] * 9 + [1] * 3
kinds = np.uint8([cv2.ml.VAR_CATEGORICAL, cv2.ml.VAR_CATEGORICAL])
data = cv2.ml.TrainData_create(rows, cv2.ml.ROW_SAMPLE, np.int32(labels), varType=kinds)
model = cv2.ml.DTrees_create()
model.setCVFolds(0)
model.setMinSampleCount(1)
model.setMaxDepth(1)
model.train(data)
got = model.predict(np.float32([[0], [1], [2]]))[1].ravel().astype(int).tolist()
print(f"expected [0, 1, 0], got {got}")
sys.exit(0 if got == [0, 1, 0] else 1)
