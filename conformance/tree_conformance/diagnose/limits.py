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
    """So many rows for each value of one column, whose class changes with every value."""
    values = [x for x, size in enumerate(sizes, start=1) for _ in range(size)]
    rows, labels = tuple(zip(values)), tuple("ab"[x % 2] for x in values)
    return Request((Attribute("x"),), ("a", "b"), rows, labels, queries=tuple(dict.fromkeys(rows)))


def _leaves(reply: Reply | None) -> int:
    """How many leaves a reply shows. Without the tree, each run of equal answers counts as one."""
    if reply and reply.nodes:
        return sum(not node.children for node in reply.nodes)
    return len(list(groupby(reply.numbers or reply.labels))) if reply else 0


def _sizes_to_split(ask: Ask) -> tuple[int, list[int]]:
    """The fewest rows that it splits, and the fewest that it puts on the low side and on
    the high.
    """

    def splits(low: int, high: int) -> bool:
        return _leaves(ask(_stripes([low, high]))) > 1

    def fewest(least: int, most: int, works: Callable[[int], bool]) -> int:
        return bisect_left(range(most), True, lo=least, key=works)

    if splits(1, 1) or not splits(_MOST_ROWS // 2, _MOST_ROWS // 2):
        return 2, [1, 1]
    node = fewest(3, _MOST_ROWS, lambda n: splits(n // 2, n - n // 2))
    low, high = (lambda n: splits(n, node)), (lambda n: splits(node, n))
    return node, [fewest(1, node, low), fewest(1, node, high)]


def unsplit_at_limit(ask: Ask) -> list[Request]:
    """A table that just meets the leaf limit and is not split, if one side needs more rows."""
    node, sides = _sizes_to_split(ask)
    tables = _stripes([min(sides), node]), _stripes([node, min(sides)])
    return [table for table, side in zip(tables, sides) if side > min(sides)]


def _leaf_budget(ask: Ask, size: int) -> int | None:
    """The count at which trees of any shape stop, if any. A depth limit or a cost gives none."""
    chain = ask(_stripes([size] * _STRIPES))
    if not (chain and (chain.nodes or chain.numbers) and 2 < (count := _leaves(chain)) < _STRIPES):
        return None
    two_chains = [2 * size, size] * (_STRIPES // 4) + [size, 2 * size] * (_STRIPES // 4)
    others = (two_chains, [size] * (count + 2))
    return count if all(_leaves(ask(_stripes(sizes))) == count for sizes in others) else None


def depths_of_chain(ask: Ask) -> list[int]:
    """The depth limits that could end a chain where it ends. Each level adds a leaf to it."""
    node, _ = _sizes_to_split(ask)
    count = _leaves(ask(_stripes([(node + 1) // 2] * _STRIPES)))
    # Where only labels are shown, the last two leaves may look like one.
    return [count - 1, count] if 1 < count < _STRIPES - 1 else []


def measured_limits(ask: Ask) -> dict[str, int]:
    """The limits that were seen, by axis.

    A node of twice the leaf limit needs no rule of its own.
    """
    node, sides = _sizes_to_split(ask)
    limits = {"min_leaf_weight": min(sides)} if min(sides) > 1 else {}
    if node > 2 * max(sides):
        limits["min_split_weight"] = node
    if budget := _leaf_budget(ask, (node + 1) // 2):
        limits["max_leaves"] = budget
    return limits
