"""How a decision tree handles continuous and missing values, in exact arithmetic.

`gain` and `grow` name modules here, so their functions are imported from them:
`from reference_tree.gain import gain`.
"""

from . import article
from .api import Prediction, fit, predict, probabilities, to_table
from .arithmetic import exact
from .errors import InputError
from .files.loading import load
from .files.model import save
from .files.summary import Summary
from .files.tables import read_table, summarise
from .gain import rho, score, weighted_impurity
from .impurity import entropy, gini
from .missing.filling import mean, median, mode
from .missing.surrogates import agreement
from .pictures import gain_svg, tree_dot, tree_svg
from .prediction import likeliest, mix
from .routing import shares
from .shared.building import build_table
from .table import Attribute, Table
from .thresholds import midpoints
from .tree import Options, Tree
from .working import (
    PredictionWorking,
    SplitWorking,
    explain_article,
    explain_prediction,
    explain_split,
    outline,
)

# A notebook shows a tree as its picture. Set here, since the learner knows nothing of pictures.
Tree._repr_svg_ = lambda tree: str(tree_svg(tree))  # type: ignore[attr-defined]

__all__ = [
    "Attribute",
    "InputError",
    "Options",
    "Prediction",
    "PredictionWorking",
    "SplitWorking",
    "Summary",
    "Table",
    "Tree",
    "agreement",
    "article",
    "build_table",
    "entropy",
    "exact",
    "explain_article",
    "explain_prediction",
    "explain_split",
    "fit",
    "gain_svg",
    "gini",
    "likeliest",
    "load",
    "mean",
    "median",
    "midpoints",
    "mix",
    "mode",
    "outline",
    "predict",
    "probabilities",
    "read_table",
    "rho",
    "save",
    "score",
    "shares",
    "summarise",
    "to_table",
    "tree_dot",
    "tree_svg",
    "weighted_impurity",
]
