"""Finding the node at which a copy goes wrong, from its answers alone.

Variations of a query that differs are asked. A node is suspected only while a wrong leaf or a wrong
turn there predicts every difference among them, and each suspect gets trials that could clear it.
"""

from typing import Final, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..links import SOFTMAX
from ..pair import Trials
from ..queries.building import QueryBuilder

_VARIATIONS: Final = 256
"""Queries in a round. An innocent node seldom lies on the path of all that differ among so many."""
_ROUNDS: Final = 4
"""Each clears most of the innocent suspects that it tries."""
_MOST_SUSPECTS: Final = 24
"""Tried in one round, which keeps it to about a thousand queries."""
_TRIALS_EACH: Final = 48
"""Two for each border of a node at depth 24."""


class Blame(NamedTuple):
    nodes: list[int]
    """Any one of them explains all. Several trees may have a leaf for the same region."""
    change: float | None = None
    """For a leaf, by how much it adds more in the copy."""


class Tracer:
    def __init__(self, builder: QueryBuilder, witnesses: Trials) -> None:
        self.builder = builder
        self.forest = builder.forest
        self.link = builder.link
        self.trials = witnesses
        self._ends = self.forest.ends(witnesses.queries)

    def _ask(self, queries: Floats) -> None:
        self.trials = self.trials.plus(self.builder.pair.ask(queries))
        self._ends = np.concatenate([self._ends, self.forest.ends(queries)])

    def _variations(self, count: int) -> Floats:
        """Variations of the queries that differ, and more often of those that differ much."""
        trials, rng = self.trials, self.builder.rng
        order = np.argsort(-trials.excess)[: trials.differs.sum()]
        picked = order[(rng.random(count) ** 2 * len(order)).astype(int)]
        return self.builder.mixed(trials.queries[picked], rng.random((count, 1)) ** 2)

    def _around(self, node: int) -> Floats:
        """Variations within a node, and just across each of its borders."""
        forest, paths, places = self.forest, self.builder.paths, [node]
        for _, splits, children in forest.ancestry(np.array([node])):
            places += [node, int(forest.low[splits[0]] + forest.high[splits[0]] - children[0])]
        targets = np.resize(
            [place for place in places if paths.reached[place]] or [0], _TRIALS_EACH
        )
        return paths.moved(self._variations(_TRIALS_EACH), targets)

    def _leaf_change(self, leaf: int) -> Floats:
        """What the largest difference says is added, to the scores that this leaf adds to."""
        worst = self.trials.worst(1)
        change: Floats = self.link.change(worst.expected, worst.got)[0]
        if self.forest.value.shape[1] == self.forest.outputs:
            return change
        own = np.arange(len(change)) == self.forest.output[self.forest.tree[leaf]]
        if self.link is SOFTMAX:  # Only differences between scores show.
            change = change - change[np.argmax(np.where(own, -1, worst.expected[0]))]
        return np.where(own, change, 0)

    def _explains_as_leaf(self, leaf: int) -> bool:
        within = self.trials.at(self._ends[:, self.forest.tree[leaf]] == leaf)
        return bool(within.fit(self.link.moved(within.expected, self._leaf_change(leaf))).all())

    def _explains_as_turn(self, splits: Ints, wrong: Trials) -> Bools:
        """For each split, with the query at the same position."""
        own, other = self.forest.turned(splits, wrong.queries)
        change = self.forest.added(other) - self.forest.added(own)
        predicted = wrong._replace(got=self.link.moved(wrong.expected, change))
        return wrong.fit(predicted.got) & (predicted.excess > 0.5)

    def _suspects(self) -> tuple[list[int], list[int]]:
        """The leaves and the splits that explain every difference so far."""
        forest, differs = self.forest, self.trials.differs
        first, last = self._ends[differs].min(axis=0), self._ends[differs].max(axis=0)
        # A tree that is one leaf shifts every answer, and that has many other reasons.
        shared = first[(first == last) & (forest.parent[first] >= 0)]
        leaves = [leaf for leaf in shared.tolist() if self._explains_as_leaf(leaf)]
        above = [s[s + forest.size[s] > last[rows]] for rows, s, _ in forest.ancestry(first)]
        splits = np.concatenate([first[:0], *above])
        worst = self.trials.at(np.full(len(splits), np.argmax(self.trials.excess)))
        wrong = self.trials.at(differs)
        return leaves, [
            split
            for split in splits[self._explains_as_turn(splits, worst)].tolist()
            if self._explains_as_turn(np.full(len(wrong.queries), split), wrong).all()
        ]

    def blame(self) -> Blame | None:
        self._ask(self._variations(_VARIATIONS))
        leaves, splits = self._suspects()
        for _ in range(_ROUNDS):
            if not (suspects := leaves + splits):
                return None
            tried = self.builder.rng.permutation(suspects)[:_MOST_SUSPECTS].tolist()
            self._ask(np.concatenate([self._variations(_VARIATIONS), *map(self._around, tried)]))
            leaves, splits = self._suspects()
        if leaves:
            change = self._leaf_change(leaves[0])
            return Blame(leaves, float(change[np.argmax(abs(change))]))
        return Blame(splits) if splits else None
