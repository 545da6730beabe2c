"""Scores in floats, with a bound on their error. They shortlist splits, and never decide.

Call a group's *purity* minus its weight x its impurity, plus any term that is linear in the weight.
A split's score is then (purity of its branches - purity of its known rows) / the node's weight.
One pass up an attribute's sorted rows and one pass down give every cut's score. The passes only
add, so a very light branch is never lost in a subtraction.
"""

from collections.abc import Callable, Iterable, Sequence
from math import log2
from operator import add
from typing import Final

from .impurity import Impurity, entropy, gini
from .sample import Sample

Entries = Iterable[tuple[int, float]]
"""Rows as (class, share of the node's weight)."""

# Rounding moves a score by a few times 1e-16 x log2(classes) per row; this is well above that.
_ERROR_PER_ROW: Final = 1e-13
# A lighter row would underflow when squared. Adding this moves no score visibly.
_LIGHTEST: Final = 1e-100


def _running_gini(entries: Entries, classes: int) -> list[float]:
    counts, weight, squares, purities = [0.0] * classes, 0.0, 0.0, []
    for k, w in entries:
        before = counts[k]
        counts[k] = after = before + w
        squares += w * (before + after)
        weight += w
        purities.append(squares / weight)
    return purities


def _running_entropy(entries: Entries, classes: int) -> list[float]:
    counts, terms, weight, total, purities = [0.0] * classes, [0.0] * classes, 0.0, 0.0, []
    for k, w in entries:
        counts[k] = count = counts[k] + w
        term = count * log2(count)
        total += term - terms[k]
        terms[k] = term
        weight += w
        purities.append(total - weight * log2(weight))
    return purities


_RUNNING: Final[dict[Impurity, Callable[[Entries, int], list[float]]]] = {
    gini: _running_gini,
    entropy: _running_entropy,
}


class Estimator:
    """Float estimates of one node's scores, each within `error` of the exact one."""

    def __init__(self, sample: Sample, impurity: Impurity) -> None:
        labels, whole = sample.table.labels, sample.size()
        # Numbered afresh, so that a node pays only for the classes that it holds.
        present = {k: n for n, k in enumerate(set(map(labels.__getitem__, sample.parts)))}
        # Dividing long integers is slow, and their top 400 bits are more than enough.
        shift = max(whole.bit_length() - 400, 0)
        scale = 1 / (whole >> shift)
        self.entries = {
            i: (present[labels[i]], (part >> shift) * scale + _LIGHTEST)
            for i, part in sample.parts.items()
        }
        self.classes, self.running = len(present), _RUNNING[impurity]
        self.error = _ERROR_PER_ROW * (len(sample.parts) + 10)

    def purity(self, rows: Iterable[int]) -> float:
        """The purity of a group of at least one row."""
        return self.running(map(self.entries.__getitem__, rows), self.classes)[-1]

    def cuts(self, rows: Sequence[int]) -> tuple[list[float], float]:
        """The two sides' purity for a cut after each row but the last, and that of all the rows."""
        entries = list(map(self.entries.__getitem__, rows))
        below = self.running(entries, self.classes)
        above = self.running(entries[:0:-1], self.classes)
        return list(map(add, below, reversed(above))), below[-1]

    def counts(self, rows: Iterable[int]) -> list[float]:
        """These rows' share of the node's weight, for each class that the node holds."""
        counts = [0.0] * self.classes
        for k, weight in map(self.entries.__getitem__, rows):
            counts[k] += weight
        return counts
