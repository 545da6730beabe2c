# Five rows that all have the target 1234.56 are split.
# Not meant: TreeLearner._select_attr (Orange/regression/tree.py) rejects an attribute whose score
# is 0.
import sys

from Orange.data import ContinuousVariable, Domain, Table
from Orange.regression import TreeLearner

domain = Domain([ContinuousVariable("x")], ContinuousVariable("y"))
data = Table.from_list(domain, [[x, 1234.56] for x in (1, 1, 1, 1, 2)])
got = TreeLearner(binarize=True)(data).node_count()
print(f"expected 1 node, got {got}")
sys.exit(0 if got == 1 else 1)
