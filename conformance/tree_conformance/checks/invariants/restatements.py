"""Ways to say a tie-free table again, which must leave a learner's answers as they were."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from reference_tree.table import Attribute

from ...dialects.profile import Profile
from ...generate.scope import Scope
from ...generate.tie_free import may_both_be_medians, may_tie
from ...judge import words
from ...judge.routing.answers import close
from ...protocol.reply import Reply
from ...protocol.request import Cell, Request, plain
from ...protocol.splits import Groups


@dataclass(frozen=True)
class Pair:
    """The two ask the same queries in the same order, each in its own terms."""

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


def _other_prediction(table: Request, pair: Pair, profile: Profile, *replies: Reply) -> str | None:
    slack = profile.answer_tolerance(pair.original.targets)
    slack += profile.answer_tolerance(pair.variant.targets) / abs(pair.scale)
    for query, due, got in zip(pair.original.queries, *(reply.predictions for reply in replies)):
        back = (got - pair.shift) / pair.scale
        if abs(back - due) > slack and not may_both_be_medians(table, due, back, slack):
            return f"query {words.cells(query)} got {words.value(due)}, and then {words.value(got)}"
    return None


def difference(
    table: Request, pair: Pair, first: Reply, second: Reply, profile: Profile
) -> str | None:
    """How the two replies differ, if they do, except by a tie between classes or medians."""
    if pair.root_only:
        one, other = _root(pair.original, first), _root(pair.variant, second)
        return None if one == other else f"the root splits on {one}, and then on {other}"
    if table.regresses:
        return _other_prediction(table, pair, profile, first, second)
    order, slack = pair.classes or tuple(range(len(table.classes))), profile.tolerance
    for q, query in enumerate(pair.original.queries):
        a, b = first.labels[q], order.index(second.labels[q])
        if first.probabilities and second.probabilities:
            due, got = first.probabilities[q], [second.probabilities[q][k] for k in order]
            # A leaf that gives its label all the probability shows how it broke a tie.
            swapped = [got[{a: b, b: a}.get(k, k)] for k in range(len(got))]
            tied = a != b and close(due, swapped, 2 * slack) and may_tie(table, a, b)
            if not (tied or close(due, got, 2 * slack)):
                both = f"{words.figures(due)}, and then {words.figures(got)}"
                return f"query {words.cells(query)} got {both}"
        elif a != b and not may_tie(table, a, b):
            labels = f"{table.classes[a]}, and then {table.classes[b]}"
            return f"query {words.cells(query)} was labelled {labels}"
    return None


def _shuffled(count: int, rng: Random) -> list[int]:
    return rng.sample(range(count), count)


def reordered_rows(request: Request, rng: Random, scope: Scope) -> Pair:
    """Shuffled, or sorted by class, which is as far from shuffled as rows get."""
    order = _shuffled(len(request.rows), rng)
    by_class = sorted(order, key=request.labels.__getitem__)
    return Pair(request, request.with_rows(rng.choice([order, by_class, by_class[::-1]])))


def swapped_columns(request: Request, rng: Random, scope: Scope) -> Pair:
    """Under a free score nothing is known of ties below the root, so only the root is compared."""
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
    """Not so far that rounding could make a tie."""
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
    """A default limit is too low to bar a split, unless the weights shrink."""
    limited = "min_leaf_weight" in scope.supports and "limits" not in scope.profile.waives
    factor = rng.choice((4, 1024, 3, 0.25) if limited else (4, 1024, 3))
    one, other = _weighted(request), _weighted(request, factor)
    if limited:
        limit = rng.choice((4, 8, 12))
        one = one.with_options(min_leaf_weight=limit)
        other = other.with_options(min_leaf_weight=plain(float(limit * factor)))
    return Pair(one, other)


def weightless_rows(request: Request, rng: Random, scope: Scope) -> Pair:
    """Queries make good extra rows, since they lie between the values."""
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
    """Thresholds move, so the only queries are training rows, which keep their paths."""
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
