"""The values that the learner passes around."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

TOLERANCE = 1e-12  # always relative, so that the scale of the weights never matters


class Row(NamedTuple):
    values: tuple
    label: int
    weight: float


class Question(NamedTuple):
    """Asks a column for its side of `threshold`, or for the group of values that holds it."""

    column: int
    threshold: float | None = None
    groups: tuple[tuple, ...] | None = None


class Split(NamedTuple):
    question: Question
    parts: list[list[float]]  # for each branch, the class weights of the known rows
    gain: float

    @property
    def sizes(self):
        return [sum(part) for part in self.parts]


class Surrogate(NamedTuple):
    question: Question
    to: list[int]
    agreement: float


@dataclass(eq=False)
class Node:
    weights: list[float]
    depth: int
    parent: Node | None = field(default=None, repr=False)
    split: Split | None = None
    children: list[int] = field(default_factory=list)
    surrogates: list[Surrogate] = field(default_factory=list)
    heaviest: int = 0


def reaches(weight, limit):
    return weight >= limit * (1 - TOLERANCE)


def largest(numbers):
    """The positions of the largest number and of those within rounding of it."""
    top = max(numbers)
    return [at for at, number in enumerate(numbers) if reaches(number, top)]


def proportions(weights):
    total = sum(weights)
    return [weight / total for weight in weights]


def added(first, second):
    return [a + b for a, b in zip(first, second)]


def total_weight(rows):
    return sum(row.weight for row in rows)
