"""From lists whose attributes are known to a checked table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..arithmetic import exact
from ..errors import InputError
from ..table import Attribute, LeftOut, Row, Table, Value, is_gap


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
