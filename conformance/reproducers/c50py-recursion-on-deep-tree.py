# A tree deeper than Python's recursion limit cannot be grown.
# Intent is unclear: C5Classifier (c50py/tree.py) calls max_depth=None "unbounded", but also advises
# a limit against "extremely deep trees".
import sys

from c50py import C5Classifier

rows = [[i // 2] for i in range(3000)]
labels = [i // 2 % 2 for i in range(3000)]
model = C5Classifier(pruning=False, mdl_penalty=False, numeric_min_split=False)
try:
    got = model.fit(rows, labels).score(rows, labels)
except RecursionError as error:
    got = repr(error)
print(f"expected a training accuracy of 1.0, got {got}")
sys.exit(0 if got == 1 else 1)
