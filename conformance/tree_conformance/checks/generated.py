"""Generated tables, each kind aimed at where one sort of bug lives."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Final

from ..clauses import Clause, clauses_in
from ..dialects.losses import LOSSES
from ..generate import targets, variants
from ..generate.categories import many_values_table
from ..generate.lifelike import lifelike_table
from ..generate.lone_gaps import PLACES, lone_gaps_table
from ..generate.no_gain import no_gain_table
from ..generate.scope import TARGETS, Scope
from ..generate.stop_tables import stop_table
from ..generate.tables import Shape, table, using
from ..generate.variants import VARIANTS, Variant
from ..protocol.request import REGRESSION, Request
from .check import Draw, Drawing, Sampling
from .session import Session
from .trial import Trial

_TO_VARY: Final = Shape((4, 10), (1, 3), (2, 3), levels=(4, 8, 3))
_OF_NAMES: Final = replace(
    _TO_VARY, rows=(8, 14), columns=(1, 2), always=using("discrete"), values=(3, 4)
)
"""A value's name matters only if the tree splits on it."""
_FEW_VALUES: Final = Shape((5, 10), (1, 2), (2, 3), levels=(2, 3), noise=(1,), values=(2, 3))
"""Few values and much noise, so that light rows end in leaves of several classes."""
_MANY_CLASSES: Final = Shape((9, 16), (1, 2), (9, 12), always=using("weights", "missing"))
_MOST_CELLS: Final = 10_000
"""Two oddities of size multiply, and a larger table would take seconds of every run."""


@dataclass(frozen=True)
class Generated(Drawing):
    id: str
    clauses: tuple[Clause, ...]
    about: str
    count: int
    drawer: Draw
    needs: frozenset[str] = frozenset()
    unless: str | None = None
    """A word in `supports` that rules its tables out."""

    def unfit(self, scope: Scope) -> str | None:
        barred = f"the target declares {self.unless}" if self.unless in scope.supports else None
        return scope.lacks(self.needs) or barred

    def draw(self, rng: Random, scope: Scope, turn: int) -> Request:
        return self.drawer(rng, scope, turn)

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        return map(session.trial, self.tables(session, sampling))


class _OfStopRules(Generated):
    def unfit(self, scope: Scope) -> str | None:
        return None if scope.profile.stop_rules else "the profile states no stop rule or pruning"


def generated(
    name: str, clauses: str, about: str, count: int, draw: Draw, *needs: str
) -> Generated:
    """A check of so many tables, for the learners that support all that it `needs`."""
    return Generated(f"generated/{name}", clauses_in(clauses), about, count, draw, using(*needs))


def _check(name: str, clauses: str, about: str, count: int, shape: Shape) -> Generated:
    def draw(rng: Random, scope: Scope, turn: int) -> Request:
        return table(rng, scope, shape)

    check = generated(name, clauses, about, count, draw, *shape.always)
    return replace(check, unless="two-classes-only" if shape.classes[0] > 2 else None)


def _varied(shape: Shape, variant: Variant) -> Draw:
    return lambda rng, scope, turn: variant(rng, table(rng, scope, shape), scope, turn)


def _awkward(name: str, clauses: str, about: str, count: int, variant: Variant) -> Generated:
    needs = using(*filter(None, [VARIANTS[variant]]))
    shape = _OF_NAMES if variant is variants.awkward_names else replace(_TO_VARY, always=needs)
    numeric = variant in (variants.offset, variants.scale, variants.extremes, variants.neighbours)
    check = generated(name, clauses, about, count, _varied(shape, variant), *needs)
    return replace(check, unless="discrete-only" if numeric else None)


def _of_loss(loss: str) -> Generated:
    def draw(rng: Random, scope: Scope, turn: int) -> Request:
        return table(rng, scope, Shape((4, 20), (1, 3), depths=(1, 1, 2), **uses[turn % 3]))

    # A tree grown in full answers its rows alike by any criterion, so most are cut short.
    uses: list[dict[str, Any]] = [
        {"always": using(loss, "max_depth", "weights"), "never": using("missing")},
        {"always": using(loss, "max_depth")},
        {"always": using(loss), "never": using("missing")},
    ]
    name, clauses = loss.replace("_", "-"), f"{LOSSES[loss].departs[0]} R4"
    return generated(name, clauses, f"Targets, under {loss}.", 42, draw, loss)


def _odd_targets(name: str, clauses: str, about: str, count: int, variant: Variant) -> Generated:
    return generated(name, clauses, about, count, _varied(Shape((3, 14), (1, 2)), variant), TARGETS)


def _two_variants(rng: Random, scope: Scope, turn: int) -> Request:
    """A table with two oddities. Each feature is likely too, so that rare things meet."""
    usable = [
        variant for variant, needs in VARIANTS.items() if needs is None or needs in scope.supports
    ]
    pairs = [(one, other) for n, one in enumerate(usable) for other in usable[n + 1 :]]
    always = using(*(f for f in ("missing", "weights", "discrete") if rng.random() < 0.6))
    while True:
        request = table(rng, scope, replace(_TO_VARY, always=always))
        for variant in pairs[turn % len(pairs)]:
            request = variant(rng, request, scope, rng.randrange(60))
        if request.size <= _MOST_CELLS:
            return request


_STRIPES: Final = Shape(
    (24, 30),
    (1, 1),
    (2, 2),
    levels=(4096,),
    noise=(0,),
    never=using("discrete", "weights", "missing", "min_leaf_weight"),
    stripes=True,
)

GENERATED: Final = (
    _check(
        "complete-tables",
        "C2 C3 C4 C6 C7 D2 D3 D4 F5",
        "Small tables of numbers, with no gap or weight.",
        60,
        Shape(never=using("missing", "discrete", "weights")),
    ),
    _check(
        "tiny-tables", "C7 D4 P1", "One to six rows, with any features.", 120, Shape((1, 6), (1, 3))
    ),
    _check(
        "gaps",
        "M1 F1 F2 F3 F4",
        "Gaps in several columns, in rows and in queries.",
        140,
        Shape((4, 16), (2, 4), always=using("missing")),
    ),
    generated(
        "lone-gaps",
        "M1 F3",
        "Gaps in one column alone, at each place among two to seventeen.",
        2 * len(PLACES),
        lone_gaps_table,
        "missing",
    ),
    _check(
        "discrete",
        "C1 D8 D9",
        "Discrete attributes, and queries with values that training never saw.",
        80,
        Shape((4, 20), always=using("discrete")),
    ),
    _check(
        "groupings",
        "D8 C7",
        "One split of discrete attributes, with no gap and nothing below it to go wrong first.",
        24,
        Shape(
            (12, 30),
            (1, 2),
            (2, 3),
            values=(4, 5, 6),
            always=using("discrete", "max_depth"),
            never=using("missing"),
            depths=(1,),
        ),
    ),
    _check(
        "weights",
        "D1 D7 D11",
        "Whole, fractional, light, heavy and zero weights.",
        100,
        Shape((3, 16), always=using("weights")),
    ),
    _check(
        "entropy", "C5", "Entropy as the criterion.", 40, Shape((5, 20), always=using("entropy"))
    ),
    _check("max-depth", "D5", "A limit on depth.", 30, Shape((5, 20), always=using("max_depth"))),
    _check(
        "min-leaf-weight",
        "D6",
        "A limit on the weight of branches.",
        70,
        Shape((5, 20), always=using("min_leaf_weight")),
    ),
    _OfStopRules(
        "generated/stop-rules",
        ("T4", "T1", "T2", "T3"),
        "Tables of the size at which the profile's stop rules and pruning decide.",
        80,
        stop_table,
    ),
    *map(_of_loss, REGRESSION),
    _odd_targets(
        "target-offset", "D12 R1", "Close targets far from zero.", 16, targets.target_offset
    ),
    _odd_targets(
        "target-scale",
        "D12 R1",
        "Targets that are all huge, or all tiny.",
        18,
        targets.target_scale,
    ),
    generated(
        "outlier",
        "D12 R1",
        "One target that dwarfs the rest, which are enough for splits of their own.",
        18,
        _varied(Shape((8, 14), (2, 2), never=using("max_depth")), targets.outlier),
        TARGETS,
    ),
    _odd_targets(
        "inexact-targets",
        "D12 D4 R4",
        "Decimal targets, and targets that are all the same.",
        18,
        targets.inexact_targets,
    ),
    _check(
        "many-classes",
        "C4 D3",
        "Five to twelve classes, or as many targets.",
        25,
        Shape((10, 30), (1, 3), classes=(5, 12)),
    ),
    _check(
        "many-columns",
        "C7 S1 S2 S3 S4 S5",
        "Seven to twelve columns that mostly agree, as surrogates do.",
        35,
        Shape((8, 20), (7, 12), (2, 3), noise=(0.125, 0.06, 0.25, 0)),
    ),
    _check(
        "dozens-of-rows",
        "C7 F3 F4",
        "Twenty-four to seventy rows, so that rows are shared out again and again.",
        50,
        Shape((24, 70), (2, 5), levels=(8, 64, 4, 256, 16)),
    ),
    _check(
        "hundreds-of-rows",
        "C2 C7",
        "Hundreds of rows with hundreds of distinct values, where shortcuts begin.",
        5,
        Shape(
            (260, 400), (1, 2), (2, 3), (4096,), (0.03, 0.1), never=using("discrete", "max_depth")
        ),
    ),
    _check(
        "dozens-of-columns",
        "C7",
        "Seventeen to seventy columns, any of which may be the best.",
        7,
        Shape((12, 16), (17, 70), (2, 2), noise=(1,), never=using("min_leaf_weight", "discrete")),
    ),
    _check(
        "many-values",
        "D8",
        "Discrete attributes with up to seventy values.",
        10,
        Shape((30, 90), (1, 2), values=(12, 40, 20, 70), always=using("discrete")),
    ),
    generated(
        "hundreds-of-values",
        "D8 C7",
        "One discrete attribute with up to three hundred values.",
        12,
        many_values_table,
        "discrete",
    ),
    generated(
        "no-gain",
        "D4",
        "Every split gains exactly nothing, in shares that floats do not hold.",
        72,
        no_gain_table,
    ),
    _check(
        "lopsided-weights",
        "D1 F3",
        "Weights thousands of times apart, which make tiny shares and fragments.",
        30,
        Shape(
            (4, 12),
            (1, 3),
            weights=((1, 2**12, 1, 2), (1, 2**16, 2**-4, 1)),
            always=using("weights"),
        ),
    ),
    generated(
        "far-apart-weights",
        "D1 F5",
        "Inexact weights from 1e9 to 1e18 times apart, where subtracting loses the light rows.",
        25,
        _varied(_FEW_VALUES, variants.far_apart_weights),
        "weights",
    ),
    _check(
        "deep-trees",
        "D4",
        "Classes in stripes, which make a tree dozens of levels deep.",
        4,
        replace(_STRIPES, rows=(40, 80), never=_STRIPES.never | using("max_depth")),
    ),
    _check(
        "deep-limits",
        "D5",
        "Striped classes, cut off by a limit of five to twenty levels.",
        8,
        replace(_STRIPES, always=using("max_depth"), depths=(5, 6, 8, 10, 12, 16, 20)),
    ),
    _awkward(
        "heavy-and-light",
        "D10 D1",
        "Weights that are all huge, or all tiny.",
        32,
        variants.weight_scale,
    ),
    generated(
        "weighted-classes",
        "D10 D3 F4",
        "Nine to twelve classes and gaps, with weights that are all huge, or all tiny.",
        10,
        _varied(_MANY_CLASSES, variants.weight_scale),
        "weights",
    ),
    _awkward(
        "skewed-weights",
        "D1",
        "Inexact weights, a few of them very heavy.",
        16,
        variants.skewed_weights,
    ),
    _awkward(
        "far-from-zero",
        "D12",
        "Close values from 2^16 to 1e14, as ids and times are.",
        21,
        variants.offset,
    ),
    _awkward("huge-and-tiny", "D12", "Values that are all huge, or all tiny.", 14, variants.scale),
    _awkward(
        "overflow", "D12", "Values whose sums and differences overflow.", 12, variants.extremes
    ),
    _awkward(
        "neighbouring-floats",
        "D12",
        "Values with no float32 or float64 between them.",
        16,
        variants.neighbours,
    ),
    _awkward(
        "awkward-names",
        "D13",
        "Names that are empty, long, or easily taken for others.",
        64,
        variants.awkward_names,
    ),
    _awkward(
        "declared-values",
        "D8",
        "Up to 260 more values in a discrete attribute.",
        16,
        variants.more_values,
    ),
    _awkward("declared-classes", "D3", "Up to 260 more classes.", 16, variants.more_classes),
    _awkward(
        "repeated-rows", "D10", "Up to a thousand copies of a few rows.", 12, variants.more_rows
    ),
    _awkward("idle-columns", "C7", "Up to a thousand constant columns.", 10, variants.more_columns),
    _awkward("long-batches", "D13", "Up to four thousand queries.", 8, variants.more_queries),
    generated("two-oddities", "P1", "Two of those oddities in one table.", 66, _two_variants),
    generated(
        "lifelike",
        "C7 D12",
        "Over a thousand rows, with decimals, timestamps and skewed weights.",
        3,
        lifelike_table,
    ),
)
