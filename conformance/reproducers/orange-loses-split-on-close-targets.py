# Two rows with different targets are not split. Take 1e9 from each target, and they are.
# Not meant: find_threshold_MSE (Orange/classification/_tree_scorers.pyx) is documented to find the
# threshold that minimizes the error. It subtracts squared sums, which cancel.
import sys

from Orange.data import ContinuousVariable, Domain, Table
from Orange.regression import TreeLearner

domain = Domain([ContinuousVariable("x")], ContinuousVariable("y"))
data = Table.from_list(domain, [[1, 1e9], [2, 1e9 + 1]])
got = TreeLearner()(data).node_count()
print(f"expected 3 nodes, got {got}")
sys.exit(0 if got == 3 else 1)
