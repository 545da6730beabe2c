"""Generated tables, each kind aimed at where one sort of bug lives."""

from dataclasses import dataclass, replace
from typing import Final

from ..session import Session
from ..strategies import Shape, requests
from .check import Check, Result, Search


@dataclass(frozen=True)
class Generated(Check):
    id: str
    clauses: tuple[str, ...]
    about: str
    count: int
    shape: Shape

    def run(self, session: Session, search: Search) -> Result:
        if reason := session.lacking(self.shape.always):
            return Result(self, reason=reason)
        tables = requests(session.hello.supports, session.profile, self.shape)
        return self.search(tables, session.trial, self.count, search)


def _check(name: str, clauses: str, about: str, count: int, shape: Shape) -> Generated:
    return Generated(f"generated/{name}", tuple(clauses.split()), about, count, shape)


def using(*features: str) -> frozenset[str]:
    return frozenset(features)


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
    _check(
        "discrete",
        "C1 D8 D9",
        "Discrete attributes, and queries with values that training never saw.",
        80,
        Shape((4, 20), always=using("discrete")),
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
    _check(
        "many-classes",
        "C4 D3",
        "Five to twelve classes.",
        25,
        Shape((10, 30), (1, 3), classes=(5, 12)),
    ),
    _check(
        "many-columns",
        "C7 S1 S2 S3 S4 S5",
        "Seven to twelve columns that mostly agree, as surrogates do.",
        35,
        Shape((8, 20), (7, 12), (2, 3), noise=(32, 16, 64, 0)),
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
        Shape((260, 400), (1, 2), (2, 3), (4096,), (8, 24), never=using("discrete", "max_depth")),
    ),
    _check(
        "dozens-of-columns",
        "C7",
        "Seventeen to seventy columns, any of which may be the best.",
        7,
        Shape((12, 16), (17, 70), (2, 2), noise=(256,), never=using("min_leaf_weight", "discrete")),
    ),
    _check(
        "many-values",
        "D8",
        "Discrete attributes with up to seventy values.",
        10,
        Shape((30, 90), (1, 2), values=(12, 40, 20, 70), always=using("discrete")),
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
)
