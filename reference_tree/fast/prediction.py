"""Many queries at once: they go down the tree together, so each node is read once."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf
from typing import Any

from ..prediction import LABEL_TOLERANCE
from ..routing import Rule
from ..table import Row
from ..thresholds import Cut, Split
from ..tree import Tree
from .collector import collector_paused
from .parts import in_parts
from .preparation import filled

Travellers = list[tuple[int, float]]
"""The queries at a node: each one's position, and the weight of its path."""


def _nearest(number: Fraction) -> float:
    top, bottom = number.as_integer_ratio()
    try:
        return top / bottom
    except OverflowError:
        return inf if top > 0 else -inf


class QueryColumns:
    """Queries by column. Rounding keeps order, so floats settle all but equal values."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows: Sequence[Any] = rows
        self._floats: dict[int, list[float | None]] = {}

    def _column(self, j: int) -> list[float | None]:
        if j not in self._floats:
            cells = [row[j] for row in self.rows]
            self._floats[j] = [None if cell is None else _nearest(cell) for cell in cells]
        return self._floats[j]

    def is_low(self, value: Fraction, cut: Cut) -> bool:
        return value <= cut.threshold

    def divide(self, split: Split, here: Travellers) -> tuple[list[Travellers], Travellers]:
        """Those that each branch takes, and those that the split cannot place."""
        j = split.attribute
        unplaced: Travellers = []
        if not isinstance(split, Cut):
            branches: dict[object, Travellers] = {value: [] for value in split.values}
            for one in here:
                branches.get(self.rows[one[0]][j], unplaced).append(one)
            return list(branches.values()), unplaced
        column, near, low, high = self._column(j), _nearest(split.threshold), [], []
        for one in here:
            if (value := column[one[0]]) is None:
                unplaced.append(one)
            elif value < near or (value == near and self.is_low(self.rows[one[0]][j], split)):
                low.append(one)
            else:
                high.append(one)
        return [low, high], unplaced

    def route(self, rule: Rule, here: Travellers) -> tuple[list[Travellers], Travellers]:
        """[S5] Those that go whole to each child, and those that take every branch."""
        children, unplaced = self.divide(rule.split, here)
        for surrogate in rule.surrogates:
            if unplaced:
                branches, unplaced = self.divide(surrogate.split, unplaced)
                for child, placed in zip(surrogate.to, branches):
                    children[child] += placed
        if rule.missing_to is None:
            return children, unplaced
        children[rule.missing_to] += unplaced
        return children, []


def _path_shares(tree: Tree, children: Sequence[int]) -> list[float]:
    parts, _ = in_parts([w for child in children for w in tree.nodes[child].weights])
    classes, whole = len(tree.classes), sum(parts)
    return [sum(parts[at : at + classes]) / whole for at in range(0, len(parts), classes)]


def _add_answer(sums: list[list[float]], weights: Sequence[Fraction], here: Travellers) -> None:
    parts, _ = in_parts(weights)
    whole = sum(parts)
    for column, part in zip(sums, parts):
        if part:
            probability = part / whole
            for query, weight in here:
                column[query] += weight * probability


def _sums(tree: Tree, rows: Sequence[Row]) -> list[list[float]]:
    """By class, each query's probability."""
    queries, sums = QueryColumns(rows), [[0.0] * len(rows) for _ in tree.classes]
    # A child's part of the shared queries is listed when its turn comes: there may be thousands.
    waiting: list[tuple[int, Travellers, Travellers, float]]
    waiting = [(0, [(query, 1.0) for query in range(len(rows))], [], 0.0)]
    while waiting:
        index, here, shared, share = waiting.pop()
        here += [(query, weight * share) for query, weight in shared]
        if (node := tree.nodes[index]).rule is None:
            _add_answer(sums, node.weights, here)
            continue
        own, shared = queries.route(node.rule, here)
        shares = _path_shares(tree, node.children) if shared else [0.0] * len(own)
        ways = zip(node.children, own, shares)
        waiting += [(c, whole, shared, share) for c, whole, share in ways if whole or shared][::-1]
    return sums


@collector_paused()
def bulk(tree: Tree, rows: Sequence[Row]) -> list[tuple[str, list[float]]]:
    """[A4] Labels and probabilities by the same sum in float64. Thresholds still compare exactly.

    >>> from reference_tree import article, fit
    >>> bulk(fit(article.FRUITS), [(None,)])
    [('apple', [0.6, 0.4])]
    """
    if any(value is not None for value in tree.fills):
        rows = [filled(row, tree.fills) for row in rows]
    answers = []
    for probabilities in zip(*_sums(tree, rows)):
        least = max(probabilities) - LABEL_TOLERANCE
        label = next(name for name, p in zip(tree.classes, probabilities) if p >= least)
        answers.append((label, list(probabilities)))
    return answers
