"""A small source library, and converters of its models with planted faults."""

import math
from itertools import pairwise
from random import Random

import numpy as np

from tree_conformance.copies.model.forest import Forest
from tree_conformance.copies.model.links import IDENTITY, SOFTMAX
from tree_conformance.copies.model.models import ParsedModel
from tree_conformance.copies.model.trees import Numbers, Tree


def single(value):
    return float(np.float32(value))


class ToyForest:
    """Random cuts at midpoints, and pure leaves. It rounds a query to float32, and asks `<=`."""

    def __init__(self, trees=1, seed=0, takes_gaps=True, **settings):
        self.count, self.rng, self.takes_gaps = trees, Random(seed), takes_gaps
        self.settings = settings

    def fit(self, rows, labels):
        self.width, self.classes = len(rows[0]), max(labels) + 1
        self.classes_ = np.arange(self.classes)
        table = [([*map(single, row)], label) for row, label in zip(rows, labels)]
        self.trees = [[] for _ in range(self.count)]
        for nodes in self.trees:
            self.grow(nodes, table)
        return self

    def grow(self, nodes, table):
        index, cuts = len(nodes), []
        nodes.append(node := {"low": -1, "high": -1, "column": 0, "threshold": 0.0})
        node |= {"gap_low": self.rng.random() < 0.5, "value": np.eye(self.classes)[table[0][1]]}
        for j in range(self.width):
            values = sorted({row[j] for row, _ in table if not math.isnan(row[j])})
            cuts += [(j, (a + b) / 2) for a, b in pairwise(values)]
        if cuts and len({label for _, label in table}) > 1:
            node["column"], node["threshold"] = self.rng.choice(cuts)
            for side in ("low", "high"):
                own = [t for t in table if faithful(node, t[0][node["column"]]) == (side == "low")]
                node[side] = self.grow(nodes, own)
        return index

    def predict(self, queries):
        return np.argmax(self.predict_proba(queries), axis=1)

    def predict_proba(self, queries):
        if not self.takes_gaps and np.isnan(queries).any():
            raise ValueError("no gaps, please")
        return copy_by(faithful)(self)(queries)


ToyClassifier = ToyForest
"""As a source's model it is asked for probabilities, by its name."""


class ToyBooster:
    """Full trees of random cuts on four columns. It adds their leaves to `base`, in float64."""

    def __init__(self, trees=30, base=0.0, scale=1.0, is_classifier=True):
        rng, self.base, self.is_classifier = np.random.default_rng(0), base, is_classifier
        self.column = rng.integers(4, size=(trees, 15))
        self.threshold = rng.normal(size=(trees, 15)).round(3)
        self.gap_low = rng.random((trees, 15)) < 0.5
        self.value = scale * rng.normal(size=(trees, 15))

    def leaves(self, queries):
        trees = np.arange(len(self.column))
        at = np.zeros((len(queries), len(trees)), dtype=int)
        for _ in range(3):
            x = np.take_along_axis(queries, self.column[trees, at], axis=1)
            low = np.where(np.isnan(x), self.gap_low[trees, at], x <= self.threshold[trees, at])
            at = 2 * at + 2 - low
        return self.value[trees, at]

    def scores(self, queries):
        return self.base + self.leaves(queries).sum(axis=1)

    def predict(self, queries):
        scores = self.scores(queries)
        return 1 / (1 + np.exp(-scores)) if self.is_classifier else scores


def _read_booster(model):
    low, outputs = np.where(np.arange(15) < 7, 2 * np.arange(15) + 1, -1), 1 + model.is_classifier
    parts = zip(model.column, model.threshold, model.gap_low, model.value[:, :, None])
    trees = [Tree(low, low + 1, *part, output=outputs - 1) for part in parts]
    forest = Forest(trees, 4, Numbers(np.float64), outputs)
    if model.is_classifier:
        return ParsedModel(forest, SOFTMAX, classes=[0, 1])
    return ParsedModel(forest, IDENTITY)


def read_toy(model, rows=None):
    if isinstance(model, ToyBooster):
        return _read_booster(model)
    trees = [{key: np.array([n[key] for n in nodes]) for key in nodes[0]} for nodes in model.trees]
    trees = [Tree(**tree | {"value": tree["value"] / model.count}) for tree in trees]
    forest = Forest(trees, model.width, Numbers(np.float32), model.classes)
    return ParsedModel(forest, averaged=True)


def copy_by(goes_low):
    """A converter whose copies route by this rule."""

    def leaf(nodes, query):
        node = nodes[0]
        while node["low"] >= 0:
            node = nodes[node["low" if goes_low(node, query[node["column"]]) else "high"]]
        return node["value"]

    def convert(model):
        return lambda queries: [
            sum(leaf(nodes, query) for nodes in model.trees) / model.count
            for query in queries.tolist()
        ]

    return convert


def faithful(node, x):
    return node["gap_low"] if math.isnan(x) else single(x) <= node["threshold"]


def on_values(rule):
    return lambda node, x: node["gap_low"] if math.isnan(x) else rule(x, node["threshold"])


def on_gaps(rule):
    return lambda node, x: rule(node) if math.isnan(x) else faithful(node, x)


RULES = {
    "gap-high": (on_gaps(lambda node: False), "gap"),
    "gap-low": (on_gaps(lambda node: True), "gap"),
    "gap-zero": (on_gaps(lambda node: node["threshold"] >= 0), "gap"),
    "strict": (on_values(lambda x, t: single(x) < t), "threshold"),
    "float64": (on_values(lambda x, t: x <= t), "rounding"),
    "float32-threshold": (on_values(lambda x, t: single(x) <= single(t)), "rounding"),
    "shifted": (on_values(lambda x, t: single(x) <= t + 1e-4 * max(abs(t), 1)), "moved"),
}
"""Each wrong rule, with the one cause that it must be put down to."""
