# The tree rounds a query to float32 before comparing it, and its copy does not.
# Known to its makers: the README says that it "works only with float64".
import sys

import m2cgen
import numpy as np
from sklearn.tree import DecisionTreeClassifier

model = DecisionTreeClassifier()
model.fit(np.array([[1], [2]] * 3, float), [0, 1] * 3)
query = np.array([[1.50000001]], float)
expected = model.predict_proba(query)[0]
names = {}
exec(m2cgen.export_to_python(model), names)
got = names["score"](query[0].tolist())
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
