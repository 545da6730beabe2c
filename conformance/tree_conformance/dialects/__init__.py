"""How real libraries differ from the article on purpose. `spec/dialects.md` is the manual.

Each module holds one decision, and each of its values is one class. To state a value of your own,
subclass one of the classes named here and give it a `name`.
"""

from .gap_query import Fork, QueryRule
from .leaf import LeafRule
from .preparation import Fill
from .pruning import Leaf, Pruning, Terms
from .score import Score
from .stopping import Stopping

__all__ = ["Fill", "Fork", "Leaf", "LeafRule", "Pruning", "QueryRule", "Score", "Stopping", "Terms"]
