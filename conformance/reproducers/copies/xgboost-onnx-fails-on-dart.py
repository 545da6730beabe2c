# The converter looks for a setting that a DART model keeps elsewhere.
# Intent unclear: it raises a bare KeyError.
import sys

import numpy as np
import onnxmltools
from onnxmltools.convert.common.data_types import FloatTensorType
from xgboost import XGBClassifier

model = XGBClassifier(n_estimators=1, booster="dart")
model.fit(np.array([[1], [2]] * 3, float), [0, 1] * 3)
try:
    onnxmltools.convert_xgboost(model, initial_types=[("x", FloatTensorType([None, 1]))])
except Exception as error:
    print(f"expected a copy, got {error!r}")
    sys.exit(1)
