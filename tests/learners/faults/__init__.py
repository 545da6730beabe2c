"""Learners that are wrong on purpose, each in one way. Importing a module registers its faults."""

from learners.faults import (
    counting,
    fills,
    fractional,
    reach,
    replies,
    scores,
    state,
    stopping,
    surrogates,
    thresholds,
)
from learners.faults.registry import FAULTS, Fault

__all__ = [
    "FAULTS",
    "Fault",
    "counting",
    "fills",
    "fractional",
    "reach",
    "replies",
    "scores",
    "state",
    "stopping",
    "surrogates",
    "thresholds",
]
