# It reads n_estimators trees, though early stopping left n_estimators_ of them.
# Not meant: the process crashes, so the copy is made in another.
import pickle
import subprocess
import sys

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier

model = GradientBoostingClassifier(n_iter_no_change=1, random_state=0)
model.fit(np.array([[1]] * 20, float), [0, 1] * 10)
code = "import pickle, sys, treelite; treelite.sklearn.import_model(pickle.load(sys.stdin.buffer))"
status = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(model)).returncode
print(f"expected a copy of {model.n_estimators_} trees, got the exit status {status}")
sys.exit(1 if status else 0)
