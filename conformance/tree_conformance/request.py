"""A fit request: a table, options and queries, in the plain numbers that JSON carries."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Final

from reference_tree.arithmetic import exact
from reference_tree.errors import InputError
from reference_tree.files.building import build_table, read_row
from reference_tree.table import Attribute
from reference_tree.files.options import checked_options

Cell = float | str | None
Cells = tuple[Cell, ...]

INPUTS: Final = (
    "gini",
    "entropy",
    "missing",
    "discrete",
    "weights",
    "max_depth",
    "min_leaf_weight",
)
"""What a request can need from an adapter."""
FEATURES: Final = (*INPUTS, "probabilities", "tree")
"""What an adapter can declare in `supports`."""


@dataclass(frozen=True)
class Request:
    """What the judge sends. `to_json` gives the protocol's form."""

    attributes: tuple[Attribute, ...]
    classes: tuple[str, ...]
    rows: tuple[Cells, ...]
    labels: tuple[str, ...]
    weights: tuple[float, ...] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    queries: tuple[Cells, ...] = ()

    @property
    def row_weights(self) -> tuple[float, ...]:
        return self.weights or (1,) * len(self.rows)

    def cells(self) -> Iterator[Cell]:
        """Every cell of the rows and the queries."""
        return (cell for row in self.rows + self.queries for cell in row)

    def needs(self) -> set[str]:
        """What an adapter must support to be sent this."""
        needed = {self.options["criterion"] if o == "criterion" else o for o in self.options}
        used = {
            "missing": None in self.cells(),
            "discrete": not all(attribute.continuous for attribute in self.attributes),
            "weights": self.weights is not None,
        }
        return needed | {feature for feature in used if used[feature]}

    def with_rows(self, kept: Sequence[int]) -> "Request":
        """The rows at these positions, in this order."""
        return replace(
            self,
            rows=tuple(self.rows[i] for i in kept),
            labels=tuple(self.labels[i] for i in kept),
            weights=self.weights and tuple(self.weights[i] for i in kept),
        )

    def with_columns(self, kept: Sequence[int]) -> "Request":
        """The attributes at these positions, in this order."""
        return replace(
            self,
            attributes=tuple(self.attributes[j] for j in kept),
            rows=tuple(tuple(row[j] for j in kept) for row in self.rows),
            queries=tuple(tuple(query[j] for j in kept) for query in self.queries),
        )

    def with_options(self, **changes: Any) -> "Request":
        """Other options. None removes one."""
        merged = {**self.options, **changes}
        return replace(self, options={o: v for o, v in merged.items() if v is not None})

    def to_json(self) -> dict[str, Any]:
        return {
            "op": "fit",
            "attributes": [_attribute_to_json(attribute) for attribute in self.attributes],
            "classes": list(self.classes),
            "rows": [list(row) for row in self.rows],
            "labels": list(self.labels),
            **({} if self.weights is None else {"weights": list(self.weights)}),
            "options": dict(self.options),
            "queries": [list(query) for query in self.queries],
        }

    @classmethod
    def from_json(cls, message: Mapping[str, Any]) -> "Request":
        """A request, or the input of a case, whose numbers are strings."""
        try:
            request = _from_json(message)
            _check(request)
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"not a fit request: {type(error).__name__}: {error}") from error
        return request


def plain(number: object) -> float:
    """The nearest double, written without a decimal point where it is a small whole number."""
    try:
        value = number if isinstance(number, float) else float(exact(number))
    except OverflowError:
        raise InputError("a number is too large for float64, which requests carry") from None
    if not value and exact(number):
        raise InputError("a number is too small for float64, which requests carry")
    return int(value) if value.is_integer() and abs(value) < 2**31 else value


def plain_rows(
    attributes: Sequence[Attribute], rows: Iterable[Sequence[object]]
) -> tuple[Cells, ...]:
    """Rows as a request carries them."""
    return tuple(
        tuple(v if v is None or isinstance(v, str) else plain(v) for v in read_row(attributes, row))
        for row in rows
    )


def attributes_from_json(declared: Iterable[Mapping[str, Any]]) -> tuple[Attribute, ...]:
    return tuple(Attribute(a["name"], a["kind"], tuple(a.get("values", ()))) for a in declared)


def _attribute_to_json(attribute: Attribute) -> dict[str, Any]:
    values = {} if attribute.continuous else {"values": list(attribute.values)}
    return {"name": attribute.name, "kind": attribute.kind, **values}


def _from_json(message: Mapping[str, Any]) -> Request:
    attributes, weights = attributes_from_json(message["attributes"]), message.get("weights")
    options = {o: v for o, v in message.get("options", {}).items() if v is not None}
    return Request(
        attributes,
        tuple(message["classes"]),
        plain_rows(attributes, message["rows"]),
        tuple(message["labels"]),
        None if weights is None else tuple(map(plain, weights)),
        {o: v if o == "criterion" else plain(v) for o, v in options.items()},
        plain_rows(attributes, message.get("queries", ())),
    )


def _check(request: Request) -> None:
    """A request that a user wrote must be as valid as those that the judge sends."""
    checked_options(**request.options)
    columns, classes = request.attributes, request.classes
    names = [*classes, *(name for a in columns for name in (a.name, *a.values))]
    if not (columns and classes and all(isinstance(name, str) for name in names)):
        raise InputError("a request needs attributes and classes, and their names must be text")
    if not set(request.labels) <= set(classes):
        raise InputError("each label of a request must be among its classes")
    for a, cells in zip(columns, zip(*request.rows, *request.queries)):
        if not (a.continuous or (a.kind == "discrete" and set(cells) <= {*a.values, None})):
            raise InputError(
                f"{a.name!r} must be continuous, or discrete with all its values listed"
            )
    build_table(columns, request.rows, request.labels, request.weights, classes)
