# A gap goes right in the copy, though the tree stores left.
# Intent unclear: the release is older than scikit-learn's support for gaps in trees.
import sys

import m2cgen
import numpy as np
from sklearn.tree import DecisionTreeClassifier

model = DecisionTreeClassifier()
model.fit(np.array([[1], [2], [8], [9], [np.nan]], float), [0, 0, 1, 1, 0])
query = np.array([[np.nan]], float)
expected = model.predict_proba(query)[0]
names = {}
exec(m2cgen.export_to_python(model), names)
got = names["score"](query[0].tolist())
print(f"expected {expected}, got {got}")
sys.exit(0 if np.shape(got) == expected.shape and np.allclose(got, expected, atol=1e-5) else 1)
