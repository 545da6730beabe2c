"""Answering a query, along several paths where it has gaps (article Q3)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Final, TypeVar

from .arithmetic import Number, exact, least_reaching
from .gain import total
from .impurity import proportions
from .missing.filling import fill
from .table import Row, read_row
from .tree import Node, Tree

LABEL_TOLERANCE: Final = 1e-12

W = TypeVar("W", Fraction, float)


def _walk(
    tree: Tree, query: Row, one: W, shares: Callable[[int], Sequence[W]]
) -> Iterator[tuple[int, W]]:
    row, waiting = fill(query, tree.fills), [(0, one)]
    while waiting:
        index, weight = waiting.pop()
        node = tree.nodes[index]
        if node.rule is None:
            yield index, weight
        elif (branch := node.rule.route(row)) is not None:
            waiting.append((node.children[branch], weight))
        else:
            waiting += [(c, weight * share) for c, share in zip(node.children, shares(index))][::-1]


def paths(tree: Tree, query: Sequence[object]) -> list[tuple[int, Fraction]]:
    """[F4] Each leaf that a query reaches, with the product of the shares on the way.

    >>> from reference_tree import article, fit
    >>> paths(fit(article.STUDENTS), [None])
    [(1, Fraction(2, 3)), (2, Fraction(1, 3))]
    """
    row = read_row(tree.attributes, query)
    return list(_walk(tree, row, Fraction(1), lambda index: tree.shares(tree.nodes[index])))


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
    return [total([exact(w) * exact(p) for w, p in zip(weights, ps)]) for ps in zip(*answers)]


def probabilities(tree: Tree, query: Sequence[object]) -> list[Fraction]:
    """The exact probability of each class, for values given in the attributes' order."""
    leaves, weights = zip(*paths(tree, query))
    return mix(weights, (leaf_probabilities(tree.nodes[leaf]) for leaf in leaves))


def likeliest(class_weights: Sequence[Number]) -> int:
    """[D3] The position of the heaviest class, the first on a tie.

    >>> likeliest([1, 2, 2])
    1
    """
    weights = [exact(weight) for weight in class_weights]
    least = least_reaching(max(weights))
    return next(k for k, weight in enumerate(weights) if weight >= least)


def bulk(tree: Tree, queries: Iterable[Row]) -> Iterator[tuple[str, list[float]]]:
    """[A4] Labels and probabilities by the same sum in float64. Thresholds still compare exactly.

    >>> from reference_tree import article, fit
    >>> list(bulk(fit(article.FRUITS), [(None,)]))
    [('apple', [0.6, 0.4])]
    """
    shares = cache(lambda index: [float(share) for share in tree.shares(tree.nodes[index])])
    answer = cache(lambda leaf: _present(leaf_probabilities(tree.nodes[leaf])))
    for query in queries:
        sums = [0.0] * len(tree.classes)
        for leaf, weight in _walk(tree, query, 1.0, shares):
            for k, p in answer(leaf):
                sums[k] += weight * p
        least = max(sums) - LABEL_TOLERANCE
        yield next(name for name, p in zip(tree.classes, sums) if p >= least), sums


def _present(answer: list[Fraction]) -> list[tuple[int, float]]:
    return [(k, float(p)) for k, p in enumerate(answer) if p]
