"""Ways to restate a table that must leave the right answers as they were."""

from dataclasses import dataclass, replace
from random import Random

from reference_tree.table import Attribute

from ..dialects.profile import Profile
from ..judge import judge
from ..reply import Reply
from ..request import Cell, Cells, Request, plain


@dataclass(frozen=True)
class Variation:
    """The two ask the same queries in the same order, each in its own terms."""

    original: Request
    variant: Request
    classes: tuple[int, ...] = ()
    """Where each of the original's classes stands in the variant, if they moved."""

    def difference(self, reply: Reply, profile: Profile) -> str | None:
        """How the answers to the variant fail as answers to the original, if they do."""
        order = self.classes or tuple(range(len(self.original.classes)))
        answers = Reply(
            tuple(map(order.index, reply.labels)),
            reply.probabilities and tuple(tuple(p[k] for k in order) for p in reply.probabilities),
        )
        return next((f.message for f in judge(self.original, answers, profile).findings), None)


def _shuffled(count: int, rng: Random) -> list[int]:
    return rng.sample(range(count), count)


def shuffled_rows(request: Request, rng: Random, profile: Profile) -> Variation:
    return Variation(request, request.with_rows(_shuffled(len(request.rows), rng)))


def shuffled_columns(request: Request, rng: Random, profile: Profile) -> Variation:
    return Variation(request, request.with_columns(_shuffled(len(request.attributes), rng)))


def renamed_classes(request: Request, rng: Random, profile: Profile) -> Variation:
    count = len(request.classes)
    names = dict(zip(request.classes, (f"class {k}" for k in _shuffled(count, rng))))
    classes = tuple(names[request.classes[k]] for k in _shuffled(count, rng))
    variant = replace(
        request, classes=classes, labels=tuple(map(names.__getitem__, request.labels))
    )
    return Variation(request, variant, tuple(classes.index(names[c]) for c in request.classes))


def copied_rows(request: Request, rng: Random, profile: Profile) -> Variation:
    """Whole weights of 1 or more keep the unit at 1, and with it the default limit."""
    weights = tuple(rng.choice((1, 1, 2, 3)) for _ in request.rows)
    copies = request.with_rows([i for i, k in enumerate(weights) for _ in range(k)])
    return Variation(replace(request, weights=weights), replace(copies, weights=None))


def scaled_weights(request: Request, rng: Random, profile: Profile) -> Variation:
    """The surrogates' size rule scales too only while no weight is above 1."""
    surrogates = profile.gap_training == "surrogate"
    weights = tuple(rng.choice((1, 0.5, 0.25) if surrogates else (1, 2, 0.5)) for _ in request.rows)
    factor = rng.choice((0.5, 2**-6) if surrogates else (4, 0.25, 1024, 3))
    variant = replace(request, weights=tuple(plain(float(w * factor)) for w in weights))
    if "min_leaf_weight" in request.options and profile.limit_counts == "weight":
        limit = plain(float(request.options["min_leaf_weight"] * factor))
        variant = variant.with_options(min_leaf_weight=limit)
    return Variation(replace(request, weights=weights), variant)


def weightless_rows(request: Request, rng: Random, profile: Profile) -> Variation:
    """Queries make good extra rows: they lie between the values, and hold unseen ones."""
    extra = rng.choices(request.queries, k=rng.randint(1, 4))
    variant = replace(
        request,
        rows=(*request.rows, *extra),
        labels=(*request.labels, *rng.choices(request.classes, k=len(extra))),
        weights=(*request.row_weights, *[0] * len(extra)),
    )
    return Variation(request, variant.with_rows(_shuffled(len(variant.rows), rng)))


def _with_column(request: Request, rng: Random, cell: Cell) -> Variation:
    variant = replace(
        request,
        attributes=(Attribute("idle"), *request.attributes),
        rows=tuple((cell, *row) for row in request.rows),
        queries=tuple((rng.choice((cell, 0, 9)), *query) for query in request.queries),
    )
    order = list(range(1, len(variant.attributes)))
    order.insert(rng.randint(0, len(order)), 0)
    return Variation(request, variant.with_columns(order))


def constant_column(request: Request, rng: Random, profile: Profile) -> Variation:
    return _with_column(request, rng, 7)


def empty_column(request: Request, rng: Random, profile: Profile) -> Variation:
    return _with_column(request, rng, None)


def mapped_values(request: Request, rng: Random, profile: Profile) -> Variation:
    """Thresholds move, so the only queries are complete training rows, which keep their paths."""
    maps: list[dict[Cell, Cell]] = []
    for attribute, column in zip(request.attributes, zip(*request.rows)):
        values = sorted({v for v in column if v is not None and attribute.continuous})
        maps.append(dict(zip(values, sorted(rng.sample(range(-500, 500), len(values))))))

    def mapped(row: Cells) -> Cells:
        return tuple(new.get(value, value) for value, new in zip(row, maps))

    queries = tuple(r for r, w in zip(request.rows, request.row_weights) if w and None not in r)
    rows = tuple(map(mapped, request.rows))
    variant = replace(request, rows=rows, queries=tuple(map(mapped, queries)))
    return Variation(replace(request, queries=queries), variant)


def same_shape(request: Request, rng: Random) -> Request:
    """A table of the same size, columns and classes, with other contents."""
    count, part = len(request.rows), rng.choice(("labels", "cells", "weights", "options", "all"))
    other = request.with_rows(_shuffled(count, rng))
    if part == "cells":
        return replace(other, labels=request.labels)
    if part == "weights" and request.weights:
        return replace(request, weights=None)
    if part == "options" and request.options:
        return replace(request, options={})
    labels = tuple(rng.choices(request.classes, k=count - 1))
    return replace(other if part == "all" else request, labels=(*labels, request.labels[0]))
