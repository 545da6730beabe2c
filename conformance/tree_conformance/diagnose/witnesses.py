"""Tables on which a learner would show how finely it computes, or make use of a tolerance.

No table can contradict a value that only allows more, and one that is needed now and then may be
covering for a bug. So such a value is stated only if most tables of some set here need it, and
the learner is right without it on that set's controls: tables where it can make no difference.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Final

from reference_tree.table import Attribute

from ..dialects.profile import Profile
from ..protocol.request import Cells, Request

Sets = Iterator[list[Request]]
Tables = Callable[[Profile], Sets]


def _no_control(profile: Profile) -> Sets:
    return iter([])


def _one_column(
    values: Sequence[float], labels: str, weights: tuple[float, ...] | None = None
) -> Request:
    rows = tuple((value,) for value in values)
    queries = tuple(dict.fromkeys(rows))
    return Request((Attribute("x"),), ("a", "b"), rows, tuple(labels), weights, queries=queries)


def _two_values(low: float, high: float) -> Request:
    return _one_column([low] * 16 + [high] * 16, "a" * 16 + "b" * 16)


def _one_leaf(rows: int, target: int) -> Request:
    """Rows that cannot be split. One has this target, and the rest have zero."""
    return _one_column([0] * rows, "a" * rows).with_targets(
        [target] + [0] * (rows - 1), "squared_error"
    )


def gini_or_entropy() -> Iterator[Request]:
    """Gini splits these on x, and entropy on y. Few drawn tables tell the two apart.

    Both cuts halve the rows, so no limit on a leaf can be the reason for either.
    """
    rows: tuple[Cells, ...] = ((0, 0),) * 4 + ((0, 1), (1, 0)) + ((1, 1),) * 4
    columns, queries = tuple(map(Attribute, "xy")), tuple(dict.fromkeys(rows))
    one = Request(columns, tuple("abc"), rows, tuple("bccccbaaac"), queries=queries)
    for copies in (1, 2, 5):
        yield (table := one.with_rows([*range(len(rows))] * copies))
        yield table.with_options(max_depth=1)


def _without_gain(profile: Profile) -> Sets:
    """Two columns that tell the class only together."""
    numbers = tuple(map(Attribute, "xy"))
    names = tuple(Attribute(name, "discrete", ("p", "q")) for name in "xy")
    for attributes, (p, q) in ((numbers, (1, 2)), (names, ("p", "q"))):
        rows: tuple[Cells, ...] = ((p, p), (p, q), (q, p), (q, q))
        one = Request(attributes, ("a", "b"), rows, tuple("abba"), queries=rows)
        # Some learners try a cut only where the class changes, so the order of the rows counts.
        for order in ([0, 1, 2, 3], [0, 1, 3, 2]):
            yield [one.with_rows(order * copies) for copies in (3, 4, 5, 6, 7, 9, 11)]


def _lowering_no_error(profile: Profile) -> Sets:
    """A split that gains much, though both its leaves have one label."""
    yield [_one_column([0] * 20 + [1] * 20, "a" * (40 - n) + "b" * n) for n in (7, 8, 9)]


def _finer_than_float32(profile: Profile) -> Sets:
    yield [_two_values(2**bits, 2**bits + 1) for bits in (26, 30, 34)]


def _held_by_float32(profile: Profile) -> Sets:
    """Values, and their midpoints, that float32 holds exactly and seven digits do not."""
    yield [_two_values(low, low + 4) for low in (12_000_000, 16_777_200)]


def _beside_a_cut(profile: Profile) -> Sets:
    """Queries that float32 would round onto the threshold, wherever between the two that lies.

    Two of the values are one in float32, so that rounding the queries alone does not fit.
    """
    tables = []
    for low in (2**30, 2**32, 2**34):
        queries = tuple((low * k // 2 + step,) for k in (2, 3, 4) for step in (-1, 1))
        values = [low] * 24 + [low + 1] * 8 + [2 * low] * 32
        tables.append(_one_column(values, "a" * 24 + "b" * 40).with_queries(queries))
    yield tables


def _of_thirds(profile: Profile) -> Sets:
    """Probabilities, weights and means that no float holds exactly."""
    yield [_one_column([0] * n + [1] * 4, "b" + "a" * (n - 1) + "bbbb") for n in (3, 6, 7, 9)]
    yield [_one_column([0, 0, 1], "abb", (n + 0.1, 1.3, 4.7)) for n in (2, 3, 4)]
    yield [_one_leaf(n, 1) for n in (3, 6, 7)]


def _of_powers_of_two(profile: Profile) -> Sets:
    """Probabilities, weights and means that float32 holds exactly, and six digits do not."""
    yield [_one_column([0] * n, "b" * 3 + "a" * (n - 3)) for n in (128, 256)]
    yield [_one_column([0, 0], "ab", (4 - n / 256, n / 256)) for n in (1, 3, 5)]
    yield [_one_leaf(n, 3) for n in (128, 256)]


def _nearly_equal(amount: float, profile: Profile) -> Sets:
    """Two classes, a gain and nothing, or a branch and the limit, that differ by this amount."""
    yield [_one_column([0, 0], "ab", (2, 2 + amount / n)) for n in (1, 2, 4)]
    light = (_one_column([0, 1], "ab", (amount / n, amount / n)) for n in (1, 2, 4))
    yield [request.with_options(min_leaf_weight=0) for request in light]
    short = [(n, _one_column([0, 1], "ab", (n, n - amount))) for n in (1, 2, 3)]
    yield [request.with_options(min_leaf_weight=n) for n, request in short]


def _apart_by(amount: float, profile: Profile) -> Sets:
    yield [_two_values(n * amount, (n + 1) * amount) for n in (1, 2, 3)]


def _steps_apart(steps: int, profile: Profile) -> Sets:
    """Two values so many floats apart. Between neighbours, every other midpoint is rounded up."""
    step = 2.0 ** (1 - profile.precision.bits)
    yield [_two_values(1 + n * step, 1 + (n + steps) * step) for n in range(8)]


WITNESSES: Final[dict[tuple[str, object], tuple[Tables, Tables]]] = {
    ("zero_gain", "split"): (_without_gain, _no_control),
    ("collapse", "training-errors"): (_lowering_no_error, _no_control),
    ("precision", "float32-rows"): (_finer_than_float32, _held_by_float32),
    ("precision", "float32"): (_beside_a_cut, _held_by_float32),
    ("sums", "float32"): (_of_thirds, _of_powers_of_two),
    ("least_gap", "adjacent"): (partial(_steps_apart, 1), partial(_steps_apart, 16)),
    ("least_gap", 1e-7): (partial(_apart_by, 2**-24), partial(_apart_by, 2**-22)),
    ("least_gap", 1e-5): (partial(_apart_by, 2**-17), partial(_apart_by, 2**-16)),
    ("epsilon", 1e-6): (partial(_nearly_equal, 2**-21), partial(_nearly_equal, 2**-10)),
    ("epsilon", 1e-5): (partial(_nearly_equal, 2**-17), partial(_nearly_equal, 2**-10)),
}
"""By value, its witnesses and their controls. Of two values on one axis, the later goes further."""
ARITHMETIC: Final = ("precision", "sums", "least_gap", "epsilon")
