"""Learners beyond the article, right and wrong. Importing a module registers them."""

from learners.beyond import regression_faults, regressors, stop_faults, stops
from learners.beyond.registry import RIGHT, WRONG

__all__ = ["RIGHT", "WRONG", "regression_faults", "regressors", "stop_faults", "stops"]
