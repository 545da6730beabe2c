"""Gini's cuts in one pass where `Sweep` takes two, at the price of a wider error.

The high side's sum of squares comes by subtraction, and is divided by that side's weight, which
may be tiny. Padding that weight moves a score by at most the padding, and keeps the magnified
rounding below the padding too.
"""

from math import hypot, inf, sqrt
from typing import Final

from .limits import admissible_cuts
from .rows import NodeRows
from .sweeps import EntropySweep, GiniSweep, Scored, Sweep

# The sums, which are at most 2, round by less than this for each row.
_ROUNDING_PER_ROW: Final = 4e-15


class RoughSweep(GiniSweep):
    def __init__(self, node: NodeRows) -> None:
        super().__init__(node)
        self._padding = sqrt(_ROUNDING_PER_ROW * (len(node.parts) + 10))
        self.error, self._least, self._side = 4 * self._padding, 0, 0.0

    def attribute_cuts(self, j: int, least: int, floor: float, margin: float = inf) -> Scored:
        """The hot loop. Its test is `score >= aim`, multiplied out so that it needs only sums."""
        node, labels, padding, known = self.node, self.labels, self._padding, self.totals[:]
        (gaps, rows), weights, rank = node.orders[j], node.floats(), node.table.ranks[j]
        for i in gaps:
            known[labels[i]] -= weights[i]
        if least is not self._least:
            self._least, self._side = least, min(least, node.size) / node.size
        whole = sum(known) + padding
        first, last, aim = self._side - padding, whole - self._side, floor
        if first > last:
            return []
        needed = hypot(*known) ** 2 / whole + aim
        slopes = [(total + total - needed) / whole for total in known]
        low, weight, squares, bar = [0.0] * len(known), 0.0, 0.0, aim
        position, allowed, found = 0, None, []
        for i in rows:
            k, w = labels[i], weights[i]
            count = low[k]
            low[k] = after = count + w
            squares += w * (count + after)
            weight += w
            bar += w * slopes[k]
            if squares >= weight * bar and weight >= first:
                if weight > last:
                    break
                score = aim + (squares / weight - bar) * whole / (whole - weight)
                if score >= floor and i != rows[-1]:
                    position = rows.index(i, position)
                    if rank[i] == rank[rows[position + 1]]:
                        continue
                    if not first + 2 * padding < weight < last - 2 * padding:
                        allowed = allowed or admissible_cuts(node.parts.__getitem__, rows, least)
                        if position not in allowed:
                            continue
                    found.append((position, score))
                    if score - margin > floor:
                        floor = score - margin
        return found


SWEEPS: Final[dict[str, tuple[type[Sweep], ...]]] = {
    "gini": (RoughSweep, GiniSweep),
    "entropy": (EntropySweep,),
}
"""Each criterion's sweeps, from the quickest to the most careful."""
