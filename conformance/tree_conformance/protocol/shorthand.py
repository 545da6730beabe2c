"""A request as a person writes it in a test: the protocol's, less all that can be inferred."""

from collections.abc import Mapping, Sequence
from typing import Any

from reference_tree.shared.fields import items, mapping, record, require

from .request import OPTIONS, Request

_KEYS = ("op", "attributes", "classes", "labels", "targets", "weights", "options", "queries")


def _rows(given: object, what: str) -> list[list[object]]:
    """NaN is a gap, as it is to a Python class."""
    return [[None if c != c else c for c in _listed(row, what)] for row in _listed(given, what)]


def _listed(given: object, what: str) -> list[Any]:
    plain = given.tolist() if hasattr(given, "tolist") else given
    return list(items(list(plain) if isinstance(plain, tuple) else plain, what))


def _attribute(given: object, column: Sequence[object]) -> dict[str, object]:
    """A column with text in it is discrete."""
    entry: dict[str, object] = {"name": given}
    if not isinstance(given, str):
        entry = dict(mapping(given, "an attribute"))
    names = sorted({cell for cell in column if isinstance(cell, str)})
    entry.setdefault("kind", "discrete" if names or "values" in entry else "continuous")
    return {"values": names, **entry} if entry["kind"] == "discrete" else entry


def request_from(given: Mapping[str, Any], loss: str = "squared_error") -> Request:
    """A request from its shorthand, which needs only `rows`, and `labels` or `targets`.

    The queries are then the rows.
    """
    message = dict(record(dict(given), "a request", ["rows"], (*_KEYS, *OPTIONS)))
    if options := {name: message.pop(name) for name in OPTIONS if name in message}:
        message["options"] = {**mapping(message.get("options", {}), "options"), **options}
    rows = message["rows"] = _rows(message["rows"], "rows")
    queries = message["queries"] = _rows(message.get("queries", rows), "queries")
    require(rows, "a request needs rows")
    named = message.get("attributes", [f"x{j}" for j in range(len(rows[0]))])
    cells = ([row[j] for row in rows + queries if j < len(row)] for j in range(len(named)))
    message["attributes"] = list(map(_attribute, named, cells))
    for key in message.keys() & {"labels", "classes", "targets", "weights"}:
        message[key] = message[key] if message[key] is None else _listed(message[key], key)
    if "targets" in message:
        message["options"] = {"criterion": loss, **message.get("options", {})}
    elif "labels" in message:
        labels = message["labels"] = list(map(str, message["labels"]))
        message["classes"] = list(map(str, message.get("classes", sorted(set(labels)))))
    return Request.from_json(message)


def shorthand_of(request: Request) -> dict[str, Any]:
    """The protocol's dict, without what `request_from` would put back."""
    short = request.to_json()
    names = [attribute.name for attribute in request.attributes]
    if request_from(short | {"attributes": names}) == request:
        short["attributes"] = names
    for key in ("op", "attributes", "classes", "queries"):
        shorter = {other: value for other, value in short.items() if other != key}
        if request_from(shorter) == request:
            short = shorter
    return {key: value for key, value in short.items() if value != {}}
