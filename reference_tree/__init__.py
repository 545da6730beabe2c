"""How a decision tree handles continuous and missing values, in exact arithmetic."""

from .api import fit
from .errors import InputError
from .table import Attribute, Table, build_table
from .tree import Tree

__all__ = ["Attribute", "InputError", "Table", "Tree", "build_table", "fit"]
