# Targets of 3e-9 and 6e-9 are left in one leaf, though 3 and 6 are parted.
# Not meant: the max_depth entry of DecisionTreeRegressor (sklearn/tree/_classes.py) says that
# nodes are expanded "until all leaves are pure". But the builders (_tree.pyx) take any
# impurity up to 2.2e-16 for none.
import sys

from sklearn.tree import DecisionTreeRegressor

targets = [3e-9, 6e-9]
got = DecisionTreeRegressor().fit([[1], [2]], targets).predict([[1], [2]]).tolist()
print(f"expected {targets}, got {got}")
sys.exit(0 if got == targets else 1)
