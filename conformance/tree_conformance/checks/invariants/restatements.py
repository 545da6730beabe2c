"""Ways to say a tie-free table again, which must leave a learner's answers as they were."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from random import Random

from reference_tree.table import Attribute

from ...dialects.profile import Profile
from ...generate.scope import Scope
from ...generate.tie_free import may_both_be_medians, may_tie
from ...judge import words
from ...protocol.reply import Reply
from ...protocol.request import Cell, Request, plain
from ...protocol.splits import Groups
from ..comparing import other_classes, other_predictions


@dataclass(frozen=True)
class Pair:
    """A table said in two ways.

    Both ask the same queries in the same order, each in its own terms.
    """

    original: Request
    variant: Request
    classes: tuple[int, ...] = ()
    """Where each of the original's classes stands in the variant, if they moved."""
    root_only: bool = False
    """Whether only the root's split is compared."""
    scale: float = 1
    shift: float = 0
    """The variant's targets are the original's times `scale`, plus `shift`."""


Restate = Callable[[Request, Random, Scope], Pair]


def _root(request: Request, reply: Reply) -> str:
    question = reply.nodes and reply.nodes[0].question
    if isinstance(question, Groups):
        question = Groups.of(question.attribute, sorted(map(sorted, question.groups)))
    return words.question(request.attributes, question) if question else "nothing"


def _as_original(pair: Pair, reply: Reply) -> Reply:
    """A reply to the variant, in the original's classes and units."""
    order = pair.classes or range(len(pair.original.classes))
    return Reply(
        tuple(map(order.index, reply.labels)),
        reply.probabilities and tuple(tuple(row[k] for k in order) for row in reply.probabilities),
        predictions=tuple((number - pair.shift) / pair.scale for number in reply.predictions),
    )


def difference(
    table: Request, pair: Pair, first: Reply, second: Reply, profile: Profile
) -> str | None:
    """How the two replies differ, if they do, except by a tie between classes or medians."""
    if pair.root_only:
        one, other = _root(pair.original, first), _root(pair.variant, second)
        return None if one == other else f"the root splits on {one}, and then on {other}"
    slack = profile.answer_tolerance(pair.original.targets)
    slack += profile.answer_tolerance(pair.variant.targets) / abs(pair.scale)

    def differ(a: float, b: float) -> bool:
        return abs(a - b) > slack and not may_both_be_medians(table, a, b, slack)

    def tied(q: int, a: int, b: int) -> bool:
        shown = first.probabilities and first.probabilities[q]
        return bool(shown and abs(shown[a] - shown[b]) <= 2 * slack) or may_tie(table, a, b)

    replies = pair.original, first, _as_original(pair, second)
    found = chain(other_predictions(*replies, differ), other_classes(*replies, slack, tied))
    return next(("query {} got {}, and then {}".format(*one) for one in found), None)


def _shuffled(count: int, rng: Random) -> list[int]:
    return rng.sample(range(count), count)


def reordered_rows(request: Request, rng: Random, scope: Scope) -> Pair:
    """The rows shuffled, or sorted by class, which is as far from shuffled as rows get."""
    order = _shuffled(len(request.rows), rng)
    by_class = sorted(order, key=request.labels.__getitem__)
    return Pair(request, request.with_rows(rng.choice([order, by_class, by_class[::-1]])))


def swapped_columns(request: Request, rng: Random, scope: Scope) -> Pair:
    """The columns reversed.

    A free score may tie anywhere below the root, so that is not compared.
    """
    unknown = "column-order-below" in scope.profile.waives
    if unknown and "max_depth" in scope.supports:
        request = request.with_options(max_depth=1)
    swapped = request.with_columns(range(len(request.attributes))[::-1])
    return Pair(request, swapped, root_only=unknown and "tree" in scope.supports)


def renamed_classes(request: Request, rng: Random, scope: Scope) -> Pair:
    count = len(request.classes)
    names = dict(zip(request.classes, (f"class {k}" for k in _shuffled(count, rng))))
    order = range(count) if "class-order" in scope.profile.waives else _shuffled(count, rng)
    classes = tuple(names[request.classes[k]] for k in order)
    variant = replace(
        request, classes=classes, labels=tuple(map(names.__getitem__, request.labels))
    )
    return Pair(request, variant, tuple(classes.index(names[c]) for c in request.classes))


def shifted_targets(request: Request, rng: Random, scope: Scope) -> Pair:
    """A number added to the targets, not so large that rounding could make a tie."""
    shift = rng.choice((-32, -100, 50, 1000 if scope.profile.sums.bits > 24 else 7))
    return Pair(request, request.with_targets(t + shift for t in request.targets), shift=shift)


def scaled_targets(request: Request, rng: Random, scope: Scope) -> Pair:
    scales = [3, 1024, 0.25 if scope.profile.epsilon.name else 2**-12]
    scale = rng.choice(scales if request.options["criterion"] == "poisson" else [*scales, -1])
    return Pair(request, request.with_targets(t * scale for t in request.targets), scale=scale)


def _weighted(request: Request, factor: float = 1) -> Request:
    """Each distinct row once, weighing what its copies did."""
    counts = Counter(zip(request.rows, request.labels))
    rows, labels = zip(*counts)
    weights = tuple(plain(float(count * factor)) for count in counts.values())
    return replace(request, rows=rows, labels=labels, weights=weights)


def copies_as_weights(request: Request, rng: Random, scope: Scope) -> Pair:
    return Pair(request, _weighted(request))


def scaled_weights(request: Request, rng: Random, scope: Scope) -> Pair:
    """The weights and the limit scaled. Weights shrink only where the limit can be named."""
    limited = "min_leaf_weight" in scope.supports and "limits" not in scope.profile.waives
    factor = rng.choice((4, 1024, 3, 0.25) if limited else (4, 1024, 3))
    one, other = _weighted(request), _weighted(request, factor)
    if limited:
        limit = rng.choice((4, 8, 12))
        one = one.with_options(min_leaf_weight=limit)
        other = other.with_options(min_leaf_weight=plain(float(limit * factor)))
    return Pair(one, other)


def weightless_rows(request: Request, rng: Random, scope: Scope) -> Pair:
    """Rows of weight zero added. They are made of queries, which lie between the values."""
    extra = rng.choices(request.queries, k=rng.randint(2, 6))
    variant = replace(
        request,
        rows=(*request.rows, *extra),
        labels=(*request.labels, *rng.choices(request.classes, k=len(extra))),
        weights=(*request.row_weights, *[0] * len(extra)),
    )
    original = replace(request, weights=request.row_weights)
    order = list(range(len(request.rows)))
    for i in range(len(request.rows), len(variant.rows)):
        order.insert(rng.randint(0, len(order)), i)
    return Pair(original, variant.with_rows(order))


def _with_column(request: Request, rng: Random, attribute: Attribute, cell: Cell) -> Pair:
    asked = (cell, 0, 9) if attribute.continuous else (cell,)
    variant = replace(
        request,
        attributes=(attribute, *request.attributes),
        rows=tuple((cell, *row) for row in request.rows),
        queries=tuple((rng.choice(asked), *query) for query in request.queries),
    )
    order = list(range(1, len(variant.attributes)))
    order.insert(rng.randint(0, len(order)), 0)
    return Pair(request, variant.with_columns(order))


def _idle(scope: Scope) -> Attribute:
    only_names = "discrete-only" in scope.supports
    return Attribute("idle", "discrete", ("p",)) if only_names else Attribute("idle")


def constant_column(request: Request, rng: Random, scope: Scope) -> Pair:
    return _with_column(request, rng, _idle(scope), 7 if _idle(scope).continuous else "p")


def empty_column(request: Request, rng: Random, scope: Scope) -> Pair:
    return _with_column(request, rng, _idle(scope), None)


def mapped_values(request: Request, rng: Random, scope: Scope) -> Pair:
    """Other values in the same order. Thresholds move, so only training rows are asked about."""
    maps: list[dict[Cell, Cell]] = []
    for attribute, column in zip(request.attributes, zip(*request.rows)):
        values = sorted(set(column)) if attribute.continuous else []
        maps.append(
            dict(zip(values, sorted(rng.sample([-500, -1, 0, 1, 2, 90, 400], len(values)))))
        )

    original = replace(request, queries=tuple(dict.fromkeys(request.rows)))
    return Pair(original, original.with_cells(lambda j, cell: maps[j].get(cell, cell)))


def same_shape(request: Request, rng: Random, scope: Scope, turn: int) -> Request:
    """Another table of the same size, columns and classes, which a stale cache would confuse."""
    count, supports = len(request.rows), scope.supports
    other = replace(request, labels=tuple(rng.sample(request.labels, count)))
    if turn % 3 == 1 and "weights" in supports:
        return replace(request, weights=tuple(rng.choices((1, 9), k=count)))
    return other.with_options(max_depth=1) if turn % 3 == 2 and "max_depth" in supports else other
