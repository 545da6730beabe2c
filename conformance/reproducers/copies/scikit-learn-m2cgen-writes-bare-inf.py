# A split of gaps from values has an infinite threshold, which is written as the bare name inf.
# Not meant: the code that it writes cannot run.
import sys

import m2cgen
from sklearn.tree import DecisionTreeClassifier

model = DecisionTreeClassifier().fit([[1], [float("nan")]], [0, 1])
names = {}
exec(m2cgen.export_to_python(model), names)
try:
    got = names["score"]([1])
except NameError as error:
    got = repr(error)
print(f"expected [1, 0], got {got}")
sys.exit(0 if got == [1, 0] else 1)
