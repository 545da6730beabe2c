"""The working of a prediction: each path's weight and leaf, then the sum (article Q3)."""

from collections.abc import Iterable, Mapping, Sequence

from .. import prediction
from ..files.queries import read_queries
from ..files.sheet import Column, Sheet
from ..missing.filling import fill
from ..table import Attribute, Row
from ..tree import Tree
from .facts import PredictionFacts, QueryPath, Turn
from .gaps import decider
from .query_text import prediction_lines
from .text import Printable

Query = Mapping[str, object] | Sequence[object]
"""Values by name, where an absent name is a gap; or all of them in the attributes' order."""


class PredictionWorking(PredictionFacts, Printable):
    """A prediction's working, which prints as text."""

    def lines(self) -> Iterable[str]:
        return prediction_lines(self)


def position_of(attributes: Sequence[Attribute], wanted: str) -> int:
    """Where the attribute of this name stands. The error for a misspelt one suggests another."""
    columns = [Column(attribute.name, ()) for attribute in attributes]
    return columns.index(Sheet(columns, 0).find(wanted, "among the attributes"))


def read_query(
    tree: Tree, query: Query, gaps: Sequence[str] | None = None, decimal: str | None = None
) -> Row:
    """A query's values, read as `predict` reads them. A misspelt name is an error, not a gap."""
    if isinstance(query, Mapping):
        values = {position_of(tree.attributes, key): value for key, value in query.items()}
        query = [values.get(j) for j in range(len(tree.attributes))]
    return read_queries(tree, [query], gaps=gaps, decimal=decimal).rows[0]


def _turns(tree: Tree, index: int, given: Row, filled: Row) -> list[Turn]:
    if (node := tree.nodes[index]).rule is None:
        return []
    ways, (how, by) = prediction.ways_on(tree, node, filled), decider(node.rule, given, filled)
    first = node.children.index(ways[0][0])
    return [Turn(index, b, *way, how, by) for b, way in enumerate(ways, start=first)]


def trace(tree: Tree, query: Row) -> tuple[QueryPath, ...]:
    """The paths of `prediction.paths`, each with the turns that make it up."""
    routes: dict[int, tuple[Turn, ...]] = {0: ()}
    reached, filled = [0], fill(query, tree.fills)
    for index in reached:
        for turn in _turns(tree, index, query, filled):
            routes[turn.child] = (*routes[index], turn)
            reached.append(turn.child)
    paths = prediction.paths(tree, query)
    return tuple(QueryPath(routes[leaf], weight, leaf) for leaf, weight in paths)


def explain_prediction(tree: Tree, query: Query, *, everything: bool = False) -> PredictionWorking:
    """The working of one prediction.

    >>> from reference_tree import article, fit
    >>> explain_prediction(fit(article.STUDENTS), {}).probabilities
    (Fraction(11, 15), Fraction(4, 15))
    """
    row = read_query(tree, query)
    paths = trace(tree, row)
    answers = tuple(tuple(prediction.leaf_probabilities(tree.nodes[p.leaf])) for p in paths)
    return PredictionWorking(tree, row, paths, answers, everything)
