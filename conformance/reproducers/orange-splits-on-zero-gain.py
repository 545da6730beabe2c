# Both sides hold the classes half and half, yet rounding noise in the gain splits the root.
# Not meant: TreeLearner._select_attr (Orange/classification/tree.py) rejects an attribute whose
# score is 0.
import sys

from Orange.classification import TreeLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

domain = Domain([ContinuousVariable("x")], DiscreteVariable("y", values=["a", "b"]))
data = Table.from_list(domain, [[1, "a"], [1, "b"], [2, "a"], [2, "b"], [2, "a"], [2, "b"]])
got = TreeLearner()(data).node_count()
print(f"expected 1 node, got {got}")
sys.exit(0 if got == 1 else 1)
