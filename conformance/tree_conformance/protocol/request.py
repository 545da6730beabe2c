"""A fit request: a table, options and queries, in the plain numbers that JSON carries."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Final, Protocol

from reference_tree.arithmetic import exact
from reference_tree.errors import InputError
from reference_tree.shared.building import build_table, read_row
from reference_tree.shared.fields import among, items, mapping, names, number, record, require, text
from reference_tree.shared.options import checked_options
from reference_tree.table import Attribute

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
"""What a request with classes can need from an adapter."""
REGRESSION: Final = ("squared_error", "absolute_error", "poisson")
"""The criteria that make a request one with targets."""
OPTIONS: Final = ("criterion", "max_depth", "min_leaf_weight")
MODEL: Final = "model"
"""One more option, for a target that has several models: which to fit. It is only passed on."""
_OF_CLASSES: Final = ("classes", "labels")


class Printer(Protocol):
    """What Hypothesis prints an example with."""

    def text(self, text: str) -> None: ...


@dataclass(frozen=True)
class Request:
    """What the judge sends. `to_json` gives the protocol's form.

    Under a criterion of regression each distinct target is a class, named by its number. So all
    that counts rows, routes gaps or breaks ties serves both kinds of tree.
    """

    attributes: tuple[Attribute, ...]
    classes: tuple[str, ...]
    rows: tuple[Cells, ...]
    labels: tuple[str, ...]
    weights: tuple[float, ...] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    queries: tuple[Cells, ...] = ()

    def __post_init__(self) -> None:
        if self.regresses:
            object.__setattr__(self, "classes", tuple(sorted(set(self.labels), key=float)))

    def _repr_pretty_(self, printer: Printer, cycle: bool) -> None:
        """On one line. Hypothesis would take a line for each label."""
        printer.text(repr(self))

    @property
    def regresses(self) -> bool:
        return self.options.get("criterion") in REGRESSION

    @cached_property
    def targets(self) -> tuple[float, ...]:
        """One for each row. A request with classes has none."""
        return tuple(plain(float(label)) for label in self.labels) if self.regresses else ()

    @property
    def row_weights(self) -> tuple[float, ...]:
        return self.weights or (1,) * len(self.rows)

    @cached_property
    def key(self) -> object:
        """Equal for equal requests, and hashable."""
        return tuple(
            frozenset(part.items()) if part is self.options else part
            for part in (getattr(self, name) for name in self.__dataclass_fields__)
        )

    @cached_property
    def columns(self) -> dict[str, int]:
        """Each attribute's position, by name."""
        return {attribute.name: j for j, attribute in enumerate(self.attributes)}

    @property
    def size(self) -> int:
        """How many cells it has, which is roughly what it costs to answer and to judge."""
        return (len(self.rows) + len(self.queries)) * (
            len(self.attributes) + len(self.classes) // 4
        )

    def cells(self) -> Iterator[Cell]:
        """Every cell of the rows and the queries."""
        return (cell for row in self.rows + self.queries for cell in row)

    def needs(self) -> set[str]:
        """What an adapter must support to be sent this."""
        needed = {self.options["criterion"] if o == "criterion" else o for o in self.options}
        used = {
            "missing": any(None in row for row in self.rows + self.queries),
            "discrete": not all(attribute.continuous for attribute in self.attributes),
            "weights": self.weights is not None,
        }
        return needed | {feature for feature in used if used[feature]}

    def asks_unseen(self) -> bool:
        """Whether a query has a discrete value that no row in use has."""
        used = [row for row, weight in zip(self.rows, self.row_weights) if weight]
        columns = zip(self.attributes, zip(*used), zip(*self.queries))
        return any(not a.continuous and {*asked} - {*seen, None} for a, seen, asked in columns)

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

    def with_queries(self, queries: Sequence[Cells]) -> "Request":
        return replace(self, queries=tuple(queries))

    def with_cells(self, change: Callable[[int, Cell], Cell]) -> "Request":
        """Each cell of the rows and the queries as `change` gives it, from its column and value."""

        def changed(rows: tuple[Cells, ...]) -> tuple[Cells, ...]:
            return tuple(tuple(change(j, cell) for j, cell in enumerate(row)) for row in rows)

        return replace(self, rows=changed(self.rows), queries=changed(self.queries))

    def with_targets(self, targets: Iterable[float], criterion: str | None = None) -> "Request":
        """Other targets, or targets in place of classes."""
        labels = tuple(repr(plain(float(target))) for target in targets)
        options = {**self.options, "criterion": criterion or self.options["criterion"]}
        return replace(self, labels=labels, options=options)

    def with_options(self, **changes: Any) -> "Request":
        """Other options. None removes one."""
        merged = {**self.options, **changes}
        return replace(self, options={o: v for o, v in merged.items() if v is not None})

    def to_json(self) -> dict[str, Any]:
        rows = [list(row) for row in self.rows]
        table = {"classes": list(self.classes), "rows": rows, "labels": list(self.labels)}
        return {
            "op": "fit",
            "attributes": [_attribute_to_json(attribute) for attribute in self.attributes],
            **({"rows": rows, "targets": list(self.targets)} if self.regresses else table),
            **({} if self.weights is None else {"weights": list(self.weights)}),
            "options": dict(self.options),
            "queries": [list(query) for query in self.queries],
        }

    @classmethod
    def from_json(cls, message: Mapping[str, Any]) -> "Request":
        """A request, or the input of a case, whose numbers are strings."""
        outcomes = ["targets"] if "targets" in mapping(message, "a request") else _OF_CLASSES
        record(message, "a request", ("attributes", "rows", *outcomes), message)
        request = _from_json(message)
        _check(request)
        return request


def _has_sortable_values(request: Request) -> bool:
    """Whether any discrete values can be sorted: by a share of two classes, or by a mean."""
    by_mean = request.regresses and request.options["criterion"] != "absolute_error"
    by_share = len(request.classes) == 2 and not request.regresses
    return by_mean or by_share or all(attribute.continuous for attribute in request.attributes)


RESTRICTIONS: Final[dict[str, Callable[[Request], bool]]] = {
    "two-classes-only": lambda r: r.regresses or len(r.classes) == 2,
    "regression-only": lambda r: r.regresses,
    "discrete-only": lambda r: not any(attribute.continuous for attribute in r.attributes),
    "seen-values-only": lambda r: not r.asks_unseen(),
    "sortable-values-only": _has_sortable_values,
    "no-depth-0": lambda r: r.options.get("max_depth") != 0,
    "whole-limits-only": lambda r: (n := r.options.get("min_leaf_weight", 1)) >= 1 and not n % 1,
}
"""What an adapter can say of the tables that it takes, each with the test that they must meet."""
FEATURES: Final = (*INPUTS, *REGRESSION, "probabilities", "tree", *RESTRICTIONS)
"""What an adapter can declare in `supports`."""


def obstacle(request: Request, supports: Collection[str]) -> str | None:
    """Why an adapter cannot be sent a request, if it cannot."""
    if lacking := sorted(request.needs().difference(supports)):
        return f"needs {', '.join(lacking)}"
    barred = (
        name for name, meets in RESTRICTIONS.items() if name in supports and not meets(request)
    )
    return next((f"the target declares {name}" for name in barred), None)


def plain(given: object) -> float:
    """The nearest double, written without a decimal point where it is a small whole number."""
    try:
        value = given if isinstance(given, float) else float(exact(given))
    except OverflowError:
        raise InputError("a number is too large for float64, which requests carry") from None
    if not value and exact(given):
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


def _attribute(entry: Any) -> Attribute:
    record(entry, "an attribute", ("name", "kind"), ["values"])
    kind: Any = among(entry["kind"], "an attribute's kind", ("continuous", "discrete"))
    values = names(entry.get("values", []), "an attribute's values")
    return Attribute(text(entry["name"], "an attribute's name"), kind, values)


def _attribute_to_json(attribute: Attribute) -> dict[str, Any]:
    values = {} if attribute.continuous else {"values": list(attribute.values)}
    return {"name": attribute.name, "kind": attribute.kind, **values}


def _outcomes(
    message: Mapping[str, Any], criterion: object
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The classes and the labels."""
    if "targets" not in message:
        require(criterion not in REGRESSION, f"{criterion} needs targets in place of labels")
        classes, labels = names(message["classes"], "classes"), items(message["labels"], "labels")
        return classes, tuple(among(label, "a label", classes) for label in labels)
    require(criterion in REGRESSION, f"targets need a criterion: {', '.join(REGRESSION)}")
    named = tuple(repr(plain(number(t, "a target"))) for t in items(message["targets"], "targets"))
    return named, named


def _from_json(message: Mapping[str, Any]) -> Request:
    def rows(key: str) -> tuple[Cells, ...]:
        listed = items(message.get(key, []), key)
        return plain_rows(attributes, (items(row, f"each of {key}") for row in listed))

    attributes = tuple(map(_attribute, items(message["attributes"], "attributes")))
    options = record(message.get("options", {}), "options", (), (*OPTIONS, MODEL))
    (classes, labels), weights = (
        _outcomes(message, options.get("criterion")),
        message.get("weights"),
    )
    require(attributes and classes, "a request needs attributes, and classes or targets")
    text(options.get(MODEL, ""), "the option model")
    named = ("criterion", MODEL)
    return Request(
        attributes,
        classes,
        rows("rows"),
        labels,
        None if weights is None else tuple(map(plain, items(weights, "weights"))),
        {o: v if o in named else plain(v) for o, v in options.items() if v is not None},
        rows("queries"),
    )


def _check(request: Request) -> None:
    """A request that a user wrote must be as valid as those that the judge sends."""
    limits = request.with_options(criterion=None) if request.regresses else request
    checked_options(**limits.with_options(model=None).options)
    for a, cells in zip(request.attributes, zip(*request.rows, *request.queries)):
        listed = a.continuous or set(cells) <= {*a.values, None}
        require(listed, f"{a.name!r} is discrete, so all its values must be listed")
    build_table(request.attributes, request.rows, request.labels, request.weights, request.classes)
