"""How far a copy's answer may lie from the model's: as far as adding in float32 can take it."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from .arrays import Floats, batches
from .forest import Forest
from .links import EXPONENTIAL, LOGISTIC, Link
from .models import Original, ParsedModel, Unusable

OF_PROBABILITIES: Final = 1e-5
"""About 80 steps of float32 at 1, which covers a sum of some hundred trees."""
_UNKNOWN_SHARE: Final = 2e-5
"""The relative error of a sum of unknown length: that of about 700 trees at their worst."""
_EPSILON: Final = float(np.finfo(np.float32).eps)
_SMALLEST: Final = 1e-300
"""It keeps a tolerance above 0, so that errors can be divided by it."""


@dataclass(frozen=True)
class Tolerance:
    """A share of each answer's size, but no less than `least`."""

    least: Floats | float
    share: float = 0

    def usual(self, expected: Floats) -> Floats:
        return np.maximum(self.share * abs(expected), self.least) + _SMALLEST

    def allowed(self, queries: Floats, expected: Floats, got: Floats) -> Floats:
        return self.usual(expected)


@dataclass(frozen=True, kw_only=True)
class _OfSums(Tolerance):
    """Rounding errs by a share of the partial sums, which may be far larger than the total.

    Here `least` is the size of an ordinary query's scores.
    """

    forest: Forest
    link: Link
    ceiling: float
    """No partial sum of leaves is larger."""

    def usual(self, expected: Floats) -> Floats:
        size = np.maximum(abs(self.link.scores(expected)), self.least)
        return self.share * self.link.slope(expected) * size + _SMALLEST

    def allowed(self, queries: Floats, expected: Floats, got: Floats) -> Floats:
        """The trees are walked only where that decides."""
        allowed, error = self.usual(expected), abs(got - expected)
        scores, slopes = self.link.scores(expected), self.link.slope(expected)
        worst = self.share + _EPSILON * len(self.forest.roots) / 2
        most = worst * slopes * (abs(scores) + self.ceiling)
        if (rows := (error > allowed).any(axis=1) & (error <= most + allowed).all(axis=1)).any():
            size, drift = _partial_sums(self.forest, queries[rows], scores[rows])
            own = slopes[rows] * (self.share * size + drift)
            allowed[rows] = np.maximum(allowed[rows], own)
        return allowed


def _partial_sums(forest: Forest, queries: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """How large they get, and what float32 loses on the way: all of each leaf that is too small."""
    size, drift = np.empty_like(scores), np.empty_like(scores)
    for rows in batches(len(queries), len(forest.roots) * forest.outputs):
        terms = forest.added(forest.ends(queries[rows]))
        size[rows] = abs(scores[rows]) + abs(terms.cumsum(axis=1)).max(axis=1)
        terms[:, 0] += scores[rows] - terms.sum(axis=1)  # The base score.
        drift[rows] = abs(terms.astype(np.float32).cumsum(axis=1)[:, -1] - scores[rows])
    return size, drift


def _share(parsed: ParsedModel) -> float:
    """Errors of either sign grow as a root. A forest adds like terms, whose errors are alike."""
    terms = int(np.bincount(parsed.forest.output).max())
    return _EPSILON * max(8 + 3 * float(np.sqrt(terms)), terms / 4 if parsed.averaged else 0)


def _of_sums(parsed: ParsedModel, link: Link, queries: Floats, expected: Floats) -> Tolerance:
    forest = parsed.forest
    typical = np.median(_partial_sums(forest, queries, link.scores(expected))[0], axis=0)
    if link is EXPONENTIAL:
        typical = np.maximum(typical, 1)  # The exponential itself is rounded, too.
    sizes = np.where(forest.is_split, 0, abs(forest.value).max(axis=1))
    ceiling = float(np.maximum.reduceat(sizes, forest.roots).sum())
    return _OfSums(typical, _share(parsed), forest=forest, link=link, ceiling=ceiling)


def tolerance_for(
    original: Original, queries: Floats, expected: Floats, given: float | None
) -> Tolerance:
    """The tolerance that was `given`, or the default for ordinary queries with such answers."""
    parsed = original.parsed
    are_shares = original.gives_shares or (parsed is not None and parsed.link is LOGISTIC)
    if original.gives_labels and original.classes:
        return Tolerance(0)
    if given is not None:
        if are_shares and given >= 1:
            raise Unusable(f"tolerance must be below 1 for probabilities, not {given!r}")
        return Tolerance(given)
    if are_shares:
        return Tolerance(max(OF_PROBABILITIES, _share(parsed)) if parsed else _UNKNOWN_SHARE)
    if parsed:
        return _of_sums(parsed, parsed.link, queries, expected)
    return Tolerance(_UNKNOWN_SHARE * np.sqrt(np.mean(expected**2, axis=0)), _UNKNOWN_SHARE)
