"""Pictures of trees and of gains, as SVG and DOT text."""

from .boxes import Box, Edge, diagram

__all__ = ["Box", "Edge", "diagram"]
