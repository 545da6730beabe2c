"""The working of a prediction: each path's weight and leaf, then the sum (article Q3)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from .. import prediction
from ..files.queries import read_queries
from ..files.sheet import Column, Sheet
from ..missing.filling import fill
from ..table import Attribute, Row
from ..thresholds import Split
from ..tree import Tree
from .gaps import How, decider
from .query_text import prediction_lines
from .text import Printable

Query = Mapping[str, object] | Sequence[object]
"""Values by name, where an absent name is a gap; or all of them in the attributes' order."""


@dataclass(frozen=True)
class Turn:
    """A step from a node into one of its children."""

    node: int
    branch: int
    child: int
    share: Fraction
    """The part of the query that goes this way: 1 unless it takes every branch."""
    how: How
    by: Split | None


@dataclass(frozen=True)
class Path:
    """One way from the root to a leaf."""

    turns: tuple[Turn, ...]
    weight: Fraction
    leaf: int


@dataclass(frozen=True, repr=False)
class PredictionWorking(Printable):
    """How a tree answered one query."""

    tree: Tree
    query: Row
    paths: tuple[Path, ...]
    answers: tuple[tuple[Fraction, ...], ...]
    """For each path, its leaf's probability of each class."""
    probabilities: tuple[Fraction, ...]
    label: str
    everything: bool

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


def _turns(tree: Tree, index: int, given: Row) -> list[Turn]:
    node, row = tree.nodes[index], fill(given, tree.fills)
    if node.rule is None:
        return []
    taken, (how, by) = node.rule.route(row), decider(node.rule, given, row)
    ways = enumerate(tree.shares(node)) if taken is None else [(taken, Fraction(1))]
    return [Turn(index, branch, node.children[branch], share, how, by) for branch, share in ways]


def trace(tree: Tree, query: Row) -> tuple[Path, ...]:
    """The paths of `prediction.paths`, each with the turns that make it up."""
    routes: dict[int, tuple[Turn, ...]] = {0: ()}
    reached = [0]
    for index in reached:
        for turn in _turns(tree, index, query):
            routes[turn.child] = (*routes[index], turn)
            reached.append(turn.child)
    return tuple(Path(routes[leaf], weight, leaf) for leaf, weight in prediction.paths(tree, query))


def explain_prediction(tree: Tree, query: Query, *, everything: bool = False) -> PredictionWorking:
    """The working of one prediction.

    >>> from reference_tree import article, fit
    >>> explain_prediction(fit(article.STUDENTS), {}).probabilities
    (Fraction(11, 15), Fraction(4, 15))
    """
    row = read_query(tree, query)
    paths = trace(tree, row)
    answers = tuple(tuple(prediction.leaf_probabilities(tree.nodes[p.leaf])) for p in paths)
    probabilities = tuple(prediction.mix([path.weight for path in paths], answers))
    label = tree.classes[prediction.likeliest(probabilities)]
    return PredictionWorking(tree, row, paths, answers, probabilities, label, everything)
