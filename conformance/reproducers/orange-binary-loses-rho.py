# With binarize=True, a column known in 2 rows of 100 beats one that parts 90 of them rightly.
# Not meant: TreeLearner._select_attr (Orange/classification/tree.py) discounts the score by
# the share of gaps, but reads `cont.unknowns`, which counts only rows that lack the class too.
import sys

from Orange.classification import TreeLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

columns = [ContinuousVariable("x"), DiscreteVariable("z", values=["p", "q", "r"])]
rows = [[1, "p", "a"], [2, "q", "b"]] + [[1, None, "a"], [2, None, "b"]] * 44
rows += [[2, None, "a"], [1, None, "b"]] * 5
data = Table.from_list(Domain(columns, DiscreteVariable("y", values=["a", "b"])), rows)
got = TreeLearner(binarize=True)(data).root.attr.name
print(f"expected a root split on x, got {got}")
sys.exit(0 if got == "x" else 1)
