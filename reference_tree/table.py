"""Training data: attributes, rows with gaps, classes and weights (article 1.1 and 2.1)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Literal

from .arithmetic import exact
from .errors import InputError

Value = Fraction | str | None
"""A continuous value, a discrete value, or a gap."""
Row = tuple[Value, ...]


@dataclass(frozen=True)
class Attribute:
    """[C1] A column: continuous (numbers) or discrete (names).

    >>> Attribute("colour", "discrete", ("green", "red")).continuous
    False
    """

    name: str
    kind: Literal["continuous", "discrete"] = "continuous"
    values: tuple[str, ...] = ()
    """A discrete attribute's values in order. Left empty, `build_table` sorts those it finds."""

    @property
    def continuous(self) -> bool:
        return self.kind == "continuous"


@dataclass(frozen=True)
class LeftOut:
    """How many rows took no part in training, by reason."""

    unlabelled: int = 0
    weightless: int = 0
    incomplete: int = 0


@dataclass(frozen=True)
class Table:
    """The rows in use: each has a class and a weight above zero. Made by `build_table`."""

    attributes: tuple[Attribute, ...]
    classes: tuple[str, ...]
    rows: tuple[Row, ...] = field(repr=False)
    labels: tuple[int, ...] = field(repr=False)
    """Each row's position among `classes`."""
    weights: tuple[Fraction, ...] = field(repr=False)
    numbers: tuple[int, ...] = field(repr=False, compare=False)
    """Each row's number, from 1, among the rows that were given."""
    label: str = "label"
    """The name of the column that held the classes."""
    left_out: LeftOut = field(default=LeftOut(), compare=False)
    gap_markers: tuple[str, ...] | None = field(default=None, compare=False)
    """The text that stood for a gap in the source, if the user chose it. Queries are read alike."""
    decimal_mark: str | None = field(default=None, compare=False)
    """Likewise the decimal mark, if the user chose it."""

    def only(self, kept: Sequence[int]) -> "Table":
        """The same table with just the rows at these positions."""
        return replace(
            self,
            rows=tuple(self.rows[i] for i in kept),
            labels=tuple(self.labels[i] for i in kept),
            weights=tuple(self.weights[i] for i in kept),
            numbers=tuple(self.numbers[i] for i in kept),
        )

    @cached_property
    def ranks(self) -> tuple[list[int], ...]:
        """Per attribute, each row's place in value order, or -1 for a gap: quick to sort by."""
        return tuple(_ranks(a, column) for a, column in zip(self.attributes, zip(*self.rows)))


def _ranks(attribute: Attribute, column: Sequence[Value]) -> list[int]:
    # Fractions are slow to hash and compare, so pairs of integers stand in for them.
    keys = [v.as_integer_ratio() if type(v) is Fraction else v for v in column]
    ratios = {k: v for k, v in zip(keys, column) if type(k) is tuple}
    numbers = sorted(ratios, key=lambda k: ((k[0] << 64) // k[1], ratios[k]))
    place: dict[object, int] = {k: i for i, k in enumerate([*numbers, *attribute.values])}
    return [place.get(key, -1) for key in keys]


def is_gap(cell: object) -> bool:
    """[M1] A missing value is `None` or NaN.

    >>> is_gap(None), is_gap(float("nan")), is_gap(0)
    (True, True, False)
    """
    if isinstance(cell, Decimal):
        return cell.is_nan()
    return cell is None or (type(cell) is not Fraction and isinstance(cell, Real) and cell != cell)


def read_row(attributes: Sequence[Attribute], cells: Sequence[object]) -> Row:
    """A row or a query with exact numbers, text for discrete values and `None` for gaps."""
    if len(cells) != len(attributes):
        raise InputError(f"a row has {len(cells)} values for {len(attributes)} attributes")
    return tuple(
        None if is_gap(cell) else exact(cell) if attribute.continuous else str(cell)
        for attribute, cell in zip(attributes, cells)
    )


def rows_in_use(labels: Sequence[object], weights: Sequence[Fraction]) -> list[int]:
    """[D11] The positions of the rows that have a label and some weight. The rest are absent.

    >>> rows_in_use(["a", None, "b"], [1, 1, 0])
    [0]
    """
    for i, weight in enumerate(weights):
        if weight < 0:
            raise InputError(f"row {i + 1} has a negative weight")
    kept = [i for i, label in enumerate(labels) if not is_gap(label) and weights[i]]
    if not kept:
        raise InputError("no usable row: one needs a label and a weight above zero")
    return kept


def value_order(declared: Iterable[object], found: Iterable[str], what: str) -> tuple[str, ...]:
    """[D3] Classes and discrete values keep their declared order, else sort by code point.

    >>> value_order([], ["pear", "apple", "pear"], "classes")
    ('apple', 'pear')
    """
    names = _distinct(map(str, declared), what)
    if names and (strays := set(found) - set(names)):
        raise InputError(f"{min(strays)!r} is not among the declared {what}")
    return names or tuple(sorted(set(found)))


def _distinct(names: Iterable[str], what: str) -> tuple[str, ...]:
    counts = Counter(names)
    for name, count in counts.items():
        if count > 1:
            raise InputError(f"{name!r} appears {count} times among the {what}")
    return tuple(counts)


def _with_values(attribute: Attribute, column: Iterable[Value]) -> Attribute:
    if attribute.continuous:
        return Attribute(attribute.name)
    found = [value for value in column if isinstance(value, str)]
    values = value_order(attribute.values, found, f"values of {attribute.name!r}")
    return Attribute(attribute.name, "discrete", values)


def build_table(
    attributes: Sequence[Attribute],
    rows: Sequence[Sequence[object]],
    labels: Sequence[object],
    weights: Sequence[object] | None = None,
    classes: Sequence[object] = (),
    label: str = "label",
) -> Table:
    """A table from lists whose attributes are known.

    >>> build_table([Attribute("weight")], [[120], [None]], ["pear", "apple"]).classes
    ('apple', 'pear')
    """
    _distinct((attribute.name for attribute in attributes), "attributes")
    amounts = [Fraction(1)] * len(rows) if weights is None else [exact(w) for w in weights]
    if not len(rows) == len(labels) == len(amounts):
        raise InputError(f"{len(rows)} rows, {len(labels)} labels and {len(amounts)} weights")
    kept = rows_in_use(labels, amounts)
    values = tuple(read_row(attributes, rows[i]) for i in kept)
    names = [str(labels[i]) for i in kept]
    position = {name: k for k, name in enumerate(value_order(classes, names, "classes"))}
    unlabelled = sum(map(is_gap, labels))
    return Table(
        attributes=tuple(map(_with_values, attributes, zip(*values))),
        classes=tuple(position),
        rows=values,
        labels=tuple(position[name] for name in names),
        weights=tuple(amounts[i] for i in kept),
        numbers=tuple(i + 1 for i in kept),
        label=label,
        left_out=LeftOut(unlabelled, len(rows) - len(kept) - unlabelled),
    )
