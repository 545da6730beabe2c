# Three rows that all have the target 6.97 are split.
# Not meant: the max_depth entry of DecisionTreeRegressor (sklearn/tree/_classes.py) says that
# nodes are expanded "until all leaves are pure".
import sys

from sklearn.tree import DecisionTreeRegressor

got = DecisionTreeRegressor().fit([[1], [2], [3]], [6.97] * 3).get_n_leaves()
print(f"expected 1 leaf, got {got}")
sys.exit(0 if got == 1 else 1)
