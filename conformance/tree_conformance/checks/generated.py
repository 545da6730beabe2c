"""Generated tables, each kind aimed at where one sort of bug lives."""

from dataclasses import dataclass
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
        "deep-trees",
        "D4 D5",
        "Classes in stripes, which make a tree dozens of levels deep.",
        5,
        Shape(
            (40, 80),
            (1, 1),
            (2, 2),
            (4096,),
            (0,),
            never=using("discrete", "weights", "missing", "max_depth", "min_leaf_weight"),
            stripes=True,
        ),
    ),
)
