"""Learners beyond the article, right and wrong. Importing a module registers them."""

from learners.beyond import stop_faults, stops
from learners.beyond.registry import RIGHT, WRONG

__all__ = ["RIGHT", "WRONG", "stop_faults", "stops"]
