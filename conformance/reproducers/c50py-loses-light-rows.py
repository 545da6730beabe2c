# The high leaf has 2.3 of class 0, 1 of class 1, and 3e12 x 3.3 / (2e12 + 3.3) of the gap's row.
# Intent unclear: _best_split (c50py/tree.py) takes the high side as the known weight less the low.
import math
import sys

from c50py import C5Classifier

rows, labels, weights = [[4], [8], [8], [math.nan]], [0, 0, 1, 0], [2e12, 2.3, 1, 3e12]
model = C5Classifier(pruning=False, mdl_penalty=False, numeric_min_split=False, min_samples_leaf=1)
got = round(float(model.fit(rows, labels, sample_weight=weights).predict_proba([[8]])[0][1]), 9)
expected = round(1 / (3.3 + 3e12 * 3.3 / (2e12 + 3.3)), 9)
print(f"expected {expected}, got {got}")
sys.exit(0 if got == expected else 1)
