# Two rows with different targets are left in one leaf, when the targets are near 2^30.
# Not meant: the max_depth entry of DecisionTreeRegressor (sklearn/tree/_classes.py) says that
# nodes are expanded "until all leaves are pure". But MSE.node_impurity (_criterion.pyx) takes
# the mean square less the squared mean, which cancels.
import sys

from sklearn.tree import DecisionTreeRegressor

targets = [2.0**30 + 3, 2.0**30 + 6]
got = DecisionTreeRegressor().fit([[1], [2]], targets).predict([[1], [2]]).tolist()
print(f"expected {targets}, got {got}")
sys.exit(0 if got == targets else 1)
