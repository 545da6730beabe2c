"""The article's examples. Where it gives only figures, a table is built to yield them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Final

from .table import Attribute, Table

Counts = dict[int | str | None, tuple[int, int]]
"""For each value, how many students borrow often, and how many rarely."""
_Given = Sequence[int | str | None]


def _table(
    label: str, counts: dict[str, int], attributes: list[Attribute], rows: Sequence[_Given]
) -> Table:
    """The rows come class by class, in the order of `counts`."""
    classes = tuple(sorted(counts))
    labels = tuple(classes.index(name) for name, count in counts.items() for _ in range(count))
    values = tuple(tuple(Fraction(v) if isinstance(v, int) else v for v in row) for row in rows)
    weights, numbers = (Fraction(1),) * len(rows), tuple(range(1, len(rows) + 1))
    return Table(tuple(attributes), classes, values, labels, weights, numbers, label)


def _fruits(attributes: list[Attribute], rows: Sequence[_Given], pears: int) -> Table:
    return _table("fruit", {"pear": pears, "apple": len(rows) - pears}, attributes, rows)


def _groups(attributes: list[Attribute], groups: dict[_Given, tuple[int, int]]) -> Table:
    """For each kind of student, how many borrow often, and how many rarely."""
    often, rarely = ([row for row, n in groups.items() for _ in range(n[k])] for k in (0, 1))
    return _table(
        "borrows", {"often": len(often), "rarely": len(rarely)}, attributes, often + rarely
    )


def _students(attributes: list[Attribute], columns: list[Counts]) -> Table:
    cells = [[v for k in (0, 1) for v, n in c.items() for _ in range(n[k])] for c in columns]
    often, rarely = map(sum, zip(*columns[0].values()))
    return _table("borrows", {"often": often, "rarely": rarely}, attributes, list(zip(*cells)))


_WEIGHT: Final = Attribute("weight")
_GRAMS: Final = range(120, 220, 10)

FRUITS: Final = _fruits([_WEIGHT], [[g] for g in _GRAMS], pears=4)
"""Section 1.2: ten fruits, of which the four lightest are pears."""

COLOURED_FRUITS: Final = _fruits(
    [_WEIGHT, Attribute("colour", "discrete", ("green", "red"))],
    [[g, "green" if g <= 150 or g == 180 else "red"] for g in _GRAMS],
    pears=4,
)
"""Section 2.3, surrogates: the pears are green, and the apples red but for one."""

ALLOCATION: Final = _fruits([_WEIGHT], [[g] for g in [*range(80, 180, 10), None]], pears=8)
"""Section 2.3, allocation: 80% of the weighed fruits lie below 155; one apple was not weighed."""

BORROWERS: Final = _groups(
    [
        Attribute("year", "discrete", ("1-2", "3-4")),
        Attribute("major", "discrete", ("art", "law", "maths")),
        Attribute("days"),
    ],
    {
        ("1-2", "art", 7): (36, 4),
        ("1-2", "law", 7): (12, 3),
        ("1-2", "maths", 7): (3, 2),
        ("3-4", "law", 30): (3, 22),
        ("3-4", None, 7): (3, 2),
        (None, "maths", 7): (1, 9),
    },
)
"""Q1 to Q3: one set of 100 students, who yield all three questions' figures by information gain.

Logarithms make the gains irrational, so those match as rounded. Each table below yields the figures
of one question exactly, under Gini.
"""

LIBRARY: Final = _students(
    [
        Attribute("year", "discrete", ("1", "2", "3", "4")),
        Attribute("major", "discrete", ("art", "law", "maths", "physics")),
        Attribute("days"),
    ],
    [
        {"1": (27, 0), "2": (9, 9), "3": (9, 9), "4": (0, 27), None: (5, 5)},
        {"art": (14, 5), "law": (5, 35), "maths": (15, 5), "physics": (16, 0), None: (0, 5)},
        {7: (44, 11), 30: (6, 39)},
    ],
)
"""Q1: 90, 95 and 100 of 100 students know these attributes, which gain (Gini) 0.3, 0.25, 0.22."""

STUDENTS: Final = _students([Attribute("year")], [{1: (27, 3), 2: (27, 3), 3: (6, 9), 4: (6, 9)}])
"""Q3: years 1-2 hold 60 students and years 3-4 hold 30; 0.9 and 0.4 of them borrow often."""

STUDENTS_WITH_GAPS: Final = _students(
    [Attribute("year")], [{1: (27, 3), 2: (27, 3), 3: (6, 9), 4: (6, 9), None: (6, 4)}]
)
"""Q2: the same students, and ten more whose year is unknown."""
