"""Pictures of trees and of gains, as SVG and DOT text."""

from .boxes import Box, Edge, diagram
from .gains import gain_svg
from .trees import tree_dot, tree_svg

__all__ = ["Box", "Edge", "diagram", "gain_svg", "tree_dot", "tree_svg"]
