# A forest of three classes gets two probabilities.
# Not meant: onnxmltools/convert/lightgbm/operator_converters/LightGbm.py has a branch for
# boosting_type "rf".
import sys

import numpy as np
import onnxmltools
import onnxruntime
from lightgbm import LGBMClassifier
from onnxmltools.convert.common.data_types import FloatTensorType

model = LGBMClassifier(boosting_type="rf", subsample=0.8, subsample_freq=1, verbose=-1)
model.fit(np.array([[1], [2], [3]] * 50, float), [0, 1, 2] * 50)
query = np.array([[2]], float)
expected = model.predict_proba(query)[0]
copy = onnxmltools.convert_lightgbm(
    model, initial_types=[("x", FloatTensorType([None, 1]))], zipmap=False
)
session = onnxruntime.InferenceSession(copy.SerializeToString())
got = session.run(["probabilities"], {"x": query.astype(np.float32)})[0][0]
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
