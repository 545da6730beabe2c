"""The working behind a split or a prediction, as data that prints as text."""

from .examples import explain_article
from .query import PredictionWorking, explain_prediction
from .split import SplitWorking, explain_split
from .tree_text import outline

__all__ = [
    "PredictionWorking",
    "SplitWorking",
    "explain_article",
    "explain_prediction",
    "explain_split",
    "outline",
]
