"""Measuring a learner's whole-number limits, on tables that any score would part perfectly.

What is found here is tried first by the search, which keeps it unless the judge contradicts it.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Final

from reference_tree.table import Attribute

from ..protocol.reply import Reply
from ..protocol.request import Request

Ask = Callable[[Request], Reply | None]

_MOST_ROWS: Final = 256
"""Past law 4's 200 rows, and past any library's default limit."""
_STRIPES: Final = 72
"""Over twice the commonest budgets, of 31 and 32 leaves. A larger one is not found."""


def _stripes(sizes: Sequence[int]) -> Request:
    """A table of one column, with so many rows for each value. Each value changes the class."""
    values = [x for x, size in enumerate(sizes, start=1) for _ in range(size)]
    rows, labels = tuple(zip(values)), tuple("ab"[x % 2] for x in values)
    return Request((Attribute("x"),), ("a", "b"), rows, labels, queries=tuple(dict.fromkeys(rows)))


def _leaves(reply: Reply | None) -> int:
    """How many leaves a reply shows. Without the tree, each run of equal answers counts as one."""
    if reply and reply.nodes:
        return sum(not node.children for node in reply.nodes)
    return len(list(groupby(reply.numbers or reply.labels))) if reply else 0


def _fewest(least: int, most: int, works: Callable[[int], bool]) -> int:
    return bisect_left(range(most), True, lo=least, key=works)


class Limits:
    """One learner's limits. They are all told from the smallest tables that it splits."""

    def __init__(self, ask: Ask) -> None:
        self.ask = ask
        self.node = 2
        """The fewest rows that it splits."""
        self.sides = [1, 1]
        """The fewest rows that it puts on the low side, and on the high."""
        splits = self._splits
        if not splits(1, 1) and splits(_MOST_ROWS // 2, _MOST_ROWS // 2):
            self.node = _fewest(3, _MOST_ROWS, lambda n: splits(n // 2, n - n // 2))
            self.sides = [
                _fewest(1, self.node, lambda n: splits(n, self.node)),
                _fewest(1, self.node, lambda n: splits(self.node, n)),
            ]
        self.stripe = (self.node + 1) // 2
        """The rows in a stripe, such that any two neighbouring ones can be parted."""

    def _splits(self, low: int, high: int) -> bool:
        return _leaves(self.ask(_stripes([low, high]))) > 1

    def _chain(self) -> Reply | None:
        """Its tree for equal stripes, which each level takes one stripe off."""
        return self.ask(_stripes([self.stripe] * _STRIPES))

    def _leaf_budget(self) -> int | None:
        """The count at which trees of any shape stop, if any.

        A depth limit or a cost gives none.
        """
        chain, size = self._chain(), self.stripe
        count = _leaves(chain)
        if not (chain and (chain.nodes or chain.numbers) and 2 < count < _STRIPES):
            return None
        two_chains = [2 * size, size] * (_STRIPES // 4) + [size, 2 * size] * (_STRIPES // 4)
        others = (self.ask(_stripes(sizes)) for sizes in (two_chains, [size] * (count + 2)))
        return count if all(_leaves(reply) == count for reply in others) else None

    def by_axis(self) -> dict[str, int]:
        """The limits that were seen. A node of twice the leaf limit needs no rule of its own."""
        limits = {"min_leaf_weight": min(self.sides)} if min(self.sides) > 1 else {}
        if self.node > 2 * max(self.sides):
            limits["min_split_weight"] = self.node
        if budget := self._leaf_budget():
            limits["max_leaves"] = budget
        return limits

    def depths(self) -> list[int]:
        """The depth limits that could end a chain where it ends. Each level adds a leaf to it."""
        count = _leaves(self._chain())
        # Where only labels are shown, the last two leaves may look like one.
        return [count - 1, count] if 1 < count < _STRIPES - 1 else []

    def unsplit_at_limit(self) -> list[Request]:
        """A table that just meets the leaf limit and is not split, if one side needs more rows."""
        least = min(self.sides)
        tables = _stripes([least, self.node]), _stripes([self.node, least])
        return [table for table, side in zip(tables, self.sides) if side > least]
