"""spec/algorithm.md, line for line in plain doubles. It proves that page's recipes and ranges."""

import math
import sys
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

NO_GAIN, SLACK = 1e-12, 1e-12
SUPPORTS = "gini entropy missing discrete weights max_depth min_leaf_weight probabilities tree"


class Row(NamedTuple):
    cells: list
    label: int
    weight: float


class Split(NamedTuple):
    """It has a threshold, or else a branch for each of `values`."""

    attribute: int
    threshold: float | None = None
    values: tuple = ()

    def branch(self, cells):
        value = cells[self.attribute]
        if value is None or self.threshold is None:
            return self.values.index(value) if value in self.values else None
        return 0 if value <= self.threshold else 1


@dataclass
class Node:
    weights: list
    split: Split | None = None
    shares: list = field(default_factory=list)
    surrogates: list = field(default_factory=list)
    children: list = field(default_factory=list)


def weight(rows):
    return sum(row.weight for row in rows)


def added(first, second):
    return [a + b for a, b in zip(first, second)]


def heaviest(weights):
    return weights.index(max(weights))


def midpoint(low, high):
    middle = (low + high) / 2
    if math.isinf(middle):
        middle = low / 2 + high / 2
    return middle if middle < high else low


def mean(values, weights):
    whole = sum(weights)
    return min(max(sum(w / whole * x for x, w in zip(values, weights)), values[0]), values[-1])


def by_value(rows, a):
    holders = {}
    for row in rows:
        if row.cells[a] is not None:
            holders.setdefault(row.cells[a], []).append(row)
    return dict(sorted(holders.items()))


class PageLearner:
    def __init__(self, profile="article", no_gain=NO_GAIN, slack=SLACK):
        self.profile, self.no_gain, self.slack = profile, no_gain, slack
        self.method = profile.partition("-")[2]

    def reaches(self, weight, limit):
        return weight >= limit * (1 - self.slack)

    def fit(self, request):
        weights = request.get("weights") or [1.0] * len(request["rows"])
        labels = map(request["classes"].index, request["labels"])
        rows = [Row(*row) for row in zip(request["rows"], labels, weights) if row[2] > 0]
        if self.method == "delete":
            rows = [row for row in rows if None not in row.cells]
        self.fills = [self.fill(a, rows) for a in self.attributes]
        rows = [row._replace(cells=self.filled(row.cells)) for row in rows]
        self.unit = min(1, weight(rows) / len(rows))
        self.limit = self.options.get("min_leaf_weight", self.unit)
        return self.grow(rows, 0)

    def grow(self, rows, depth):
        node, best = Node(self.class_weights(rows)), self.no_gain
        if sum(w > 0 for w in node.weights) == 1 or depth == self.options.get("max_depth"):
            return node
        for a in self.attributes:
            known = self.class_weights(row for row in rows if row.cells[a] is not None)
            for split, branches in self.candidates(a, rows, self.class_weights):
                if sum(self.reaches(sum(branch), self.limit) for branch in branches) < 2:
                    continue
                shares = [sum(branch) / sum(known) for branch in branches]
                after = sum(share * self.impurity(b) for share, b in zip(shares, branches))
                score = sum(known) / sum(node.weights) * (self.impurity(known) - after)
                if score > best:
                    best, node.split, node.shares = score, split, shares
        if node.split is None:
            return node
        if self.method == "surrogate":
            node.surrogates = self.surrogates(node, rows)
        parts = [[] for _ in node.shares]
        for row in rows:
            for child, share in self.route(node, row.cells):
                parts[child].append(row._replace(weight=row.weight * share))
        node.children = [self.grow(part, depth + 1) for part in parts]
        return node

    def class_weights(self, rows):
        weights = [0.0] * len(self.request["classes"])
        for row in rows:
            weights[row.label] += row.weight
        return weights

    def candidates(self, a, rows, tally):
        """Each split, with the tally of each of its branches."""
        groups = by_value(rows, a)
        tallies = list(map(tally, groups.values()))
        if self.is_discrete(a):
            return [(Split(a, values=tuple(groups)), tallies)]
        below, above = accumulate(tallies, added), list(accumulate(tallies[::-1], added))[-2::-1]
        splits = (Split(a, midpoint(*pair)) for pair in pairwise(groups))
        return zip(splits, zip(below, above))

    def impurity(self, weights):
        whole = sum(weights)
        shares = [p for w in weights if (p := w / whole) > 0]
        if self.options.get("criterion") == "entropy":
            return -sum(p * math.log2(p) for p in shares)
        return 1 - sum(p * p for p in shares)

    def route(self, node, cells):
        if (branch := node.split.branch(cells)) is not None:
            return [(branch, 1)]
        if self.method != "surrogate":
            return list(enumerate(node.shares))
        for _, split, to in node.surrogates:
            if (branch := split.branch(cells)) is not None:
                return [(to[branch], 1)]
        return [(heaviest(node.shares), 1)]

    def answer(self, node, cells):
        if node.split is None:
            return [w / sum(node.weights) for w in node.weights]
        answer = [0.0] * len(node.weights)
        for child, share in self.route(node, cells):
            answer = added(answer, [share * p for p in self.answer(node.children[child], cells)])
        return answer

    def fill(self, a, rows):
        groups = by_value(rows, a) if self.method in ("mean", "median") else {}
        values, weights = list(groups), list(map(weight, groups.values()))
        if not values:
            return None
        if self.is_discrete(a):
            return values[heaviest(weights)]
        if self.method == "mean":
            return mean(values, weights)
        running, half = list(accumulate(weights)), sum(weights) / 2
        at = next(at for at, below in enumerate(running) if self.reaches(below, half))
        return midpoint(*values[at : at + 2]) if self.reaches(half, running[at]) else values[at]

    def filled(self, cells):
        return [fill if cell is None else cell for cell, fill in zip(cells, self.fills)]

    def surrogates(self, node, rows):
        def child_weights(rows):
            weights = [0.0] * len(node.shares)
            for row in rows:
                if (branch := node.split.branch(row.cells)) is not None:
                    weights[branch] += row.weight
            return weights

        placed = [row for row in rows if node.split.branch(row.cells) is not None]
        kept, to_beat = [], max(child_weights(rows))
        for a in set(self.attributes) - {node.split.attribute}:
            offers, discrete = [], self.is_discrete(a)
            for split, branches in self.candidates(a, placed if discrete else rows, child_weights):
                if discrete or all(self.reaches(sum(b), 2 * self.unit) for b in branches):
                    offers.append((sum(map(max, branches)), split, list(map(heaviest, branches))))
            best = max(offers, key=lambda offer: offer[0], default=None)
            if best and not self.reaches(to_beat, best[0]):
                kept.append(best)
        return sorted(kept, key=lambda offer: -offer[0])[:5]

    def is_discrete(self, a):
        return self.request["attributes"][a]["kind"] == "discrete"

    def question(self, split):
        name = self.request["attributes"][split.attribute]["name"]
        if split.values:
            return {"attribute": name, "values": [[value] for value in split.values]}
        return {"attribute": name, "threshold": split.threshold}

    def shown(self, root):
        nodes, entries = [root], []
        for node in nodes:
            entry = {"weights": node.weights}
            if node.split:
                entry |= self.question(node.split)
                entry["children"] = list(range(len(nodes), len(nodes) + len(node.children)))
            if node.split and self.method == "surrogate":
                entry["surrogates"] = [
                    self.question(s) | {"to": to} for _, s, to in node.surrogates
                ]
                entry["missing_to"] = heaviest(node.shares)
            nodes += node.children
            entries.append(entry)
        return entries

    def handle(self, request):
        if request["op"] == "hello":
            about = {"name": "by-the-page", "version": "1", "profile": self.profile}
            return {"protocol": 1, **about, "supports": SUPPORTS.split()}
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))
        self.request, self.attributes = request, range(len(request["attributes"]))
        self.options = {name: v for name, v in request["options"].items() if v is not None}
        root = self.fit(request)
        answers = [self.answer(root, self.filled(query)) for query in request["queries"]]
        labels = [request["classes"][heaviest(answer)] for answer in answers]
        return {"labels": labels, "probabilities": answers, "nodes": self.shown(root)}
