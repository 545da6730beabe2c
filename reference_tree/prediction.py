"""Answering a query, along several paths where it has gaps (article Q3)."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Final

from .arithmetic import Number, exact, proportions, reaches, total
from .missing.filling import fill
from .tree import Node, Tree

LABEL_TOLERANCE: Final = 1e-12
"""How near the largest probability a label's must be, where the sum is done in floats."""


def training_shares(tree: Tree, node: Node) -> list[Fraction]:
    """[F4] The weight of each path out of a node: its children's totals over their sum.

    >>> from reference_tree import article, fit
    >>> tree = fit(article.STUDENTS)
    >>> training_shares(tree, tree.nodes[0])
    [Fraction(2, 3), Fraction(1, 3)]
    """
    return proportions(tree.nodes[child].weight for child in node.children)


def ways_on(tree: Tree, node: Node, query: Sequence[object]) -> list[tuple[int, Fraction]]:
    """[F4] The children that a query enters: one, or with a gap all, by their training shares."""
    if node.rule is None:
        return []
    if (branch := node.rule.route(query)) is not None:
        return [(node.children[branch], Fraction(1))]
    return list(zip(node.children, training_shares(tree, node)))


def paths(tree: Tree, query: Sequence[object]) -> list[tuple[int, Fraction]]:
    """[F4] Each leaf that a query reaches, with the product of the shares on the way.

    >>> from reference_tree import article, fit
    >>> paths(fit(article.STUDENTS), [None])
    [(1, Fraction(2, 3)), (2, Fraction(1, 3))]
    """
    filled, leaves, waiting = fill(query, tree.fills), [], [(0, Fraction(1))]
    while waiting:
        index, weight = waiting.pop()
        if ways := ways_on(tree, tree.nodes[index], filled):
            waiting += [(child, weight * share) for child, share in reversed(ways)]
        else:
            leaves.append((index, weight))
    return leaves


def leaf_probabilities(leaf: Node) -> list[Fraction]:
    """[F5] A leaf answers with its classes' shares of its training weight.

    >>> leaf_probabilities(Node(weights=(54, 6)))
    [Fraction(9, 10), Fraction(1, 10)]
    """
    return proportions(leaf.weights)


def mix(weights: Sequence[Number], answers: Iterable[Sequence[Number]]) -> list[Fraction]:
    """[F4] The leaves' answers, averaged by the weights of their paths.

    >>> mix(["2/3", "1/3"], [[0.9, 0.1], [0.4, 0.6]])
    [Fraction(11, 15), Fraction(4, 15)]
    """
    return [total(exact(w) * exact(p) for w, p in zip(weights, ps)) for ps in zip(*answers)]


def probabilities(tree: Tree, query: Sequence[object]) -> list[Fraction]:
    """The exact probability of each class, for values given in the attributes' order."""
    leaves, weights = zip(*paths(tree, query))
    return mix(weights, (leaf_probabilities(tree.nodes[leaf]) for leaf in leaves))


def likeliest(class_weights: Sequence[Number]) -> int:
    """[D3] The position of the heaviest class, the first on a tie.

    >>> likeliest([1, 2, 2])
    1
    """
    most = max(map(exact, class_weights))
    return next(k for k, weight in enumerate(class_weights) if reaches(weight, most))
