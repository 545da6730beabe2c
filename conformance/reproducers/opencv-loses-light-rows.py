# The only cut gains next to nothing, but its saved quality is not a number that JSON can hold.
# Intent unclear: findSplitOrdClass (modules/ml/src/tree.cpp) takes each row's weight from the right
# side's in turn, and divides by what is left, which is 0 once the light row is lost.
import re
import sys

import cv2
import numpy as np

rows, labels = np.float32([[4], [4], [8], [4]]), np.int32([0, 1, 0, 0])
weights = np.float32([3227110193391874.5, 3929194235926449.0, 1, 1896650506254164.0])
model = cv2.ml.DTrees_create()
model.setCVFolds(0)
model.setMinSampleCount(1)
model.setMaxDepth(5)
model.train(cv2.ml.TrainData_create(rows, cv2.ml.ROW_SAMPLE, labels, sampleWeights=weights))
storage = cv2.FileStorage(".yml", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
model.write(storage)
got = re.findall(r"quality: ?([^,\s]+)", storage.releaseAndGetString())
print(f"expected finite qualities, got {got}")
sys.exit(1 if ".Inf" in got else 0)
