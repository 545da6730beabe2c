# With fewer rows than min_samples_leaf, the tree answers 0, whatever the targets are.
# Intent unclear: TreeLearner.fit_storage (Orange/regression/tree.py) gives such a root the value
# 0, where the classifier's gives it the table's class distribution.
import sys

from Orange.data import ContinuousVariable, Domain, Table
from Orange.regression import TreeLearner

domain = Domain([ContinuousVariable("x")], ContinuousVariable("y"))
data = Table.from_list(domain, [[1, 4], [2, 6]])
got = TreeLearner(min_samples_leaf=3)(data)(data)[0]
print(f"expected 5, got {got}")
sys.exit(0 if got == 5 else 1)
