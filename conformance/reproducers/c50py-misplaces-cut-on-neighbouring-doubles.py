# The midpoint rounds up to the higher value, so at depth 1 every row goes left.
# Not meant: C5Classifier._best_split (c50py/tree.py) scores a cut between the two values, and the
# class documents it as a "midpoint between distinct values".
import sys

from c50py import C5Classifier

rows, labels = [[0.3], [0.3], [0.1 + 0.2], [0.1 + 0.2]], [0, 0, 1, 1]
got = C5Classifier(pruning=False, max_depth=1).fit(rows, labels).predict(rows).tolist()
print(f"expected {labels}, got {got}")
sys.exit(0 if got == labels else 1)
