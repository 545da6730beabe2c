"""Drawing tables on which no learner meets a tie, so that its trees can be compared outright.

A table has two columns of two or three values, and some rows for each pair of values. Any node of
any tree then holds a *box*: some values of each column. A table is kept only if in every box all
the splits score differently, and above zero, under each of the usual scores.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, pairwise, product
from math import log2
from operator import sub
from random import Random
from typing import Final

from reference_tree.table import Attribute

from ..clauses import BEYOND
from ..dialects.losses import LOSSES, Loss
from ..dialects.profile import Profile
from ..errors import Excused, Undecided
from ..judge.table.problem import Problem
from ..judge.trees import Trees
from ..protocol.request import Cell, Cells, Request
from ..tolerances import SURELY_APART
from .scope import Scope
from .targets import some_loss

_MOST_VALUES: Final = 3
"""A fourth value would make so many boxes that few drawn tables are free of ties."""
_REDRAWS: Final = 20
"""Tries for a table on which the profile's stop rules do not tie either."""
_MOST_ADDED: Final = 6
"""Rows that may be added to break a table's ties. After that a fresh table is quicker."""

Box = tuple[Cells, ...]
Tally = tuple[int, ...]


def _parts(attribute: Attribute, values: Sequence[Cell]) -> list[Cells]:
    """The sets of a column's values that a node may hold."""
    sets = (c for n in range(1, len(values) + 1) for c in combinations(range(len(values)), n))
    kept = (c for c in sets if not attribute.continuous or c[-1] - c[0] == len(c) - 1)
    return [tuple(values[n] for n in chosen) for chosen in kept]


def _divisions(attribute: Attribute, values: Cells) -> list[list[Cells]]:
    if attribute.continuous or len(values) < 3:
        return [[values[:n], values[n:]] for n in range(1, len(values))]
    pairs = [[(one,), tuple(v for v in values if v != one)] for one in values]
    return [*pairs, list(zip(values))]


def boxes(request: Request) -> dict[Box, Tally]:
    """Each box with its rows by class."""
    counts = Counter(zip(request.rows, request.labels))
    levels = [sorted(set(column)) for column in zip(*request.rows)]
    return {
        box: tuple(sum(counts[cells, k] for cells in product(*box)) for k in request.classes)
        for box in product(*map(_parts, request.attributes, levels))
    }


@lru_cache(maxsize=4096)
def _impurities(tally: Tally) -> tuple[float, float]:
    """Gini and entropy, times the number of rows."""
    rows = sum(tally)
    return rows - sum(n * n for n in tally) / rows, sum(n * log2(rows / n) for n in tally if n)


def scores(branches: Sequence[Tally]) -> tuple[float, float, float]:
    """Gini's gain, entropy's, and the gain ratio."""
    whole = tuple(map(sum, zip(*branches)))
    after = map(sum, zip(*map(_impurities, branches)))
    gini, entropy = (fall / sum(whole) for fall in map(sub, _impurities(whole), after))
    return gini, entropy, entropy * sum(whole) / _impurities(tuple(map(sum, branches)))[1]


def splits_in(request: Request, tallies: dict[Box, Tally], box: Box) -> Iterator[list[Tally]]:
    for j, attribute in enumerate(request.attributes):
        for division in _divisions(attribute, box[j]):
            branches = [tallies[(*box[:j], values, *box[j + 1 :])] for values in division]
            if len(branches := [tally for tally in branches if any(tally)]) > 1:
                yield branches


def _loss_of(request: Request) -> Loss:
    return LOSSES[request.options["criterion"]](list(map(float, request.classes)))


def _are_apart(scored: Iterable[float], least: float) -> bool:
    return all(high - low >= least for low, high in pairwise([0.0, *sorted(scored)]))


def _losses_are_apart(request: Request, tallies: dict[Box, Tally], mixed: list[Box]) -> bool:
    loss, zero = _loss_of(request), 0 in request.targets
    if zero and request.options["criterion"] == "poisson":
        return False
    least = 10 * SURELY_APART * loss.impurity([request.labels.count(k) for k in request.classes])
    return all(_are_apart(map(loss.score, splits_in(request, tallies, b)), least) for b in mixed)


def is_tie_free(request: Request) -> bool:
    columns = [set(column) for column in zip(*request.rows)]
    if (
        request.weights
        or len(columns) > 2
        or any(None in c or len(c) > _MOST_VALUES for c in columns)
    ):
        return False
    tallies = boxes(request)
    mixed = [box for box, tally in tallies.items() if max(tally) < sum(tally)]
    if request.regresses:
        return _losses_are_apart(request, tallies, mixed)
    for box in mixed:
        for scored in zip(*map(scores, splits_in(request, tallies, box))):
            if not _are_apart(scored, SURELY_APART):
                return False
    # The count of errors ties too often to be kept apart everywhere, but the root is spared.
    root = max(tallies, key=lambda box: sum(map(len, box)))
    right = sorted(sum(map(max, branches)) for branches in splits_in(request, tallies, root))
    return len(right) < 2 or right[-1] > right[-2]


def may_tie(request: Request, one: int, other: int) -> bool:
    """Whether two classes weigh the same, and most, in some box."""
    tallies = boxes(request).values()
    return any(0 < tally[one] == tally[other] == max(tally) for tally in tallies)


def may_both_be_medians(request: Request, one: float, other: float, slack: float) -> bool:
    """Whether the median is tied in some box, so that a leaf there may answer either number."""
    spans = map(_loss_of(request).answers, filter(any, boxes(request).values()))
    return any(
        low - slack <= min(one, other) <= max(one, other) <= high + slack for low, high in spans
    )


def _column(rng: Random, name: str, discrete: bool) -> tuple[Attribute, list[Cell], list[Cell]]:
    """An attribute, its values, and those with the ones between them."""
    count = rng.choice((2, 3, 3))
    if discrete:
        names = rng.sample("pqr", count)
        return Attribute(name, "discrete", tuple(names)), [*names], [*names]
    values = sorted(rng.sample(range(-12, 40, 4), count))
    return Attribute(name), [*values], [*values, *(low + 1 for low in values), values[-1] - 1]


def _labels(rng: Random, classes: tuple[str, ...]) -> list[str]:
    """Those of the rows that share one pair of values."""
    counts = [rng.choice((0, 1, 2, 3, 4, 6)) for _ in classes]
    counts[rng.randrange(len(classes))] += 3
    return [name for name, count in zip(classes, counts) for _ in range(count)]


def _targets(rng: Random) -> list[str]:
    """The targets of the rows that share one pair of values.

    Each pair has targets of its own, or most splits would keep the median.
    """
    usual = rng.randint(1, 60)
    return [str(usual)] * rng.randint(2, 6) + [str(usual + rng.randint(1, 4))] * rng.randint(1, 4)


def _draw(
    rng: Random, kinds: tuple[bool, bool], classes: tuple[str, ...], loss: str | None
) -> Request:
    attributes, values, asked = zip(*map(_column, (rng, rng), rng.sample(("x", "z"), 2), kinds))
    entries = []
    for cells in product(*values):
        entries += [(cells, label) for label in (_targets(rng) if loss else _labels(rng, classes))]
    Random(repr(entries)).shuffle(entries)
    rows, labels = zip(*entries)
    request = Request(attributes, classes, rows, labels, queries=tuple(product(*asked)))
    return request.with_options(criterion=loss)


def _without_ties(drawn: Request, loss: str | None) -> Request:
    """The table with a few more rows, or failing that another like it.

    This draws nothing that Hypothesis sees, so it can shrink the table that was drawn first.
    """
    rng, request = Random(repr((drawn.rows, drawn.labels))), drawn
    while not is_tie_free(request):
        if len(request.rows) < len(drawn.rows) + _MOST_ADDED:
            rows = (*request.rows, rng.choice(request.rows))
            request = replace(
                request, rows=rows, labels=(*request.labels, rng.choice(drawn.classes))
            )
        else:
            kinds = (not drawn.attributes[0].continuous, not drawn.attributes[1].continuous)
            request = drawn = _draw(rng, kinds, drawn.classes, loss)
    return request


def _rules_tie(request: Request, profile: Profile) -> bool:
    """Whether rounding may decide if a stop rule or pruning makes some node a leaf."""
    trees = Trees(Problem(request, profile))
    nodes = [trees.root]
    for node in nodes:
        first, *others = trees.options(node)
        if any(one.stops and not one.excused and one.rule in BEYOND for one in others):
            return True
        nodes += trees.children(node, first) or ()
    return False


def tie_free_table(rng: Random, scope: Scope) -> Request:
    """Complete and unweighted, and often limited in depth, so that the order of splits shows."""
    request = _tie_free_table(rng, scope)
    for _ in range(_REDRAWS if scope.profile.stop_rules else 0):
        with suppress(Excused, Undecided):
            if not _rules_tie(request, scope.profile):
                break
        request = _tie_free_table(rng, scope)
    return request


def _tie_free_table(rng: Random, scope: Scope) -> Request:
    supports = scope.supports
    chance = 1 if "discrete-only" in supports else 0.25 if "discrete" in supports else 0
    classes = ("a", "b", "c")[: 2 if "two-classes-only" in supports else rng.choice((2, 3))]
    kinds = (rng.random() >= 1 - chance, rng.random() >= 1 - chance)
    loss = some_loss(rng, scope) if scope.regresses else None
    request = _without_ties(_draw(rng, kinds, classes, loss), loss)
    criteria = [None, *(name for name in ("gini", "entropy") if name in supports)]
    depth = rng.choice((None, 1, 2)) if "max_depth" in supports else None
    return request.with_options(criterion=loss or rng.choice(criteria), max_depth=depth)
