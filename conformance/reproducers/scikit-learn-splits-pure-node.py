# A node of one class is split when the weights are fractions.
# Not meant: the max_depth entry of DecisionTreeClassifier (sklearn/tree/_classes.py) says that
# nodes are expanded "until all leaves are pure".
import sys

from sklearn.tree import DecisionTreeClassifier

model = DecisionTreeClassifier().fit([[1], [2], [3]], [0, 1, 1], sample_weight=[0.7, 0.3, 0.1])
got = model.get_n_leaves()
print(f"expected 2 leaves, got {got}")
sys.exit(0 if got == 2 else 1)
