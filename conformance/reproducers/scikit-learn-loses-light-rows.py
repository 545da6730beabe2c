# Two rows of different classes are left in one leaf, when their sibling weighs 2e18.
# Not meant: nodes are expanded "until all leaves are pure" (sklearn/tree/_classes.py). But
# ClassificationCriterion.update (_criterion.pyx) takes the right side as the total less the left.
import sys

from sklearn.tree import DecisionTreeClassifier

rows, labels, weights = [[4], [4], [8], [12]], [0, 1, 1, 0], [1e18, 1e18, 1, 1]
model = DecisionTreeClassifier(criterion="entropy").fit(rows, labels, sample_weight=weights)
got = model.predict([[8], [12]]).tolist()
print(f"expected [1, 0], got {got}")
sys.exit(0 if got == [1, 0] else 1)
