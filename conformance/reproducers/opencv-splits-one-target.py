# Two rows with the same target are split, with the default regression accuracy.
# Not meant: the docs of setRegressionAccuracy say that a node is not split if all its targets are
# that close to its value. calcValue (modules/ml/src/tree.cpp) subtracts two rounded sums, which
# here leaves an error below zero, whose square root is NaN.
import sys

import cv2
import numpy as np

rows, targets, weights = np.float32([[1], [2]]), np.float32([7.53, 7.53]), np.float32([1, 1000])
model = cv2.ml.DTrees_create()
model.setCVFolds(0)
model.setMinSampleCount(1)
model.setMaxDepth(1)
model.train(cv2.ml.TrainData_create(rows, cv2.ml.ROW_SAMPLE, targets, sampleWeights=weights))
storage = cv2.FileStorage(".yml", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
model.write(storage)
got = storage.releaseAndGetString().count("splits:")
print(f"expected 0 splits, got {got}")
sys.exit(0 if got == 0 else 1)
