"""How the scores that a model's trees add up become its answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

import numpy as np

from .arrays import Floats

_SMALLEST: Final = 1e-300
"""What is used in place of a probability of 0, whose logarithm is not finite."""


@dataclass(frozen=True)
class Link:
    name: str
    answers: Callable[[Floats], Floats]
    scores: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]
    """How fast each of some answers follows its score."""

    def moved(self, answers: Floats, change: Floats) -> Floats:
        """What the answers would be if their scores changed by so much."""
        return self.answers(self.scores(answers) + change)

    def change(self, before: Floats, after: Floats) -> Floats:
        return self.scores(after) - self.scores(before)


def _log(values: Floats) -> Floats:
    return np.log(np.maximum(values, _SMALLEST))


def _softmax(scores: Floats) -> Floats:
    powers: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / np.sum(powers, axis=-1, keepdims=True, dtype=np.float64)


def _centred_log(shares: Floats) -> Floats:
    logs = _log(shares)
    centred: Floats = logs - logs.mean(axis=-1, keepdims=True)
    return centred


def _doubt(shares: Floats) -> Floats:
    return shares * (1 - shares)


IDENTITY: Final = Link("no link", lambda scores: scores, lambda answers: answers, np.ones_like)
EXPONENTIAL: Final = Link("the exponential", np.exp, _log, np.abs)
LOGISTIC: Final = Link(
    "the logistic function",
    lambda scores: 1 / (1 + np.exp(-scores)),
    lambda shares: _log(shares) - _log(1 - shares),
    _doubt,
)
SOFTMAX: Final = Link("softmax", _softmax, _centred_log, _doubt)
"""Softmax serves two classes too, where all the trees add to the second one's score."""
