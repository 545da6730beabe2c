# A branch of weight exactly 1 is computed as just under 1 in one row order, and is rejected.
# Intent is unclear: C5Classifier._best_split (c50py/tree.py) allows a weight equal to
# min_samples_leaf, with no tolerance; the docs say nothing of rounding or row order.
import sys
from math import nan

from c50py import C5Classifier

rows = [[3, nan], [1, 3], [2, 2], [nan, 2], [1, 2], [nan, 1], [2, 1]]
labels = [0, 1, 0, 1, 0, 1, 0]
model = C5Classifier(
    pruning=False,
    min_samples_leaf=1,
    mdl_penalty=False,
    gain_ratio_avg_gain=False,
    numeric_min_split=False,
)
forward = model.fit(rows, labels).predict_proba([[1, 3]])[0, 1]
backward = model.fit(rows[::-1], labels[::-1]).predict_proba([[1, 3]])[0, 1]
print(f"expected one probability in both row orders, got {forward} and {backward}")
sys.exit(0 if abs(forward - backward) < 1e-9 else 1)
