"""An adapter's replies, read and checked for shape. The judge says whether they are right."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Final, NoReturn

from reference_tree.arithmetic import exact
from reference_tree.errors import InputError
from reference_tree.tree import MAX_NODES

from .errors import AdapterError
from .request import FEATURES, Request

PROTOCOL: Final = 1

# Exact learners write long fractions: a midpoint or a mean has more digits than any input.
_MOST_DIGITS: Final = 10_000


@dataclass(frozen=True)
class Hello:
    """Who the adapter says that it is."""

    name: str
    version: str
    profile: object
    supports: frozenset[str]


@dataclass(frozen=True)
class Question:
    """A split as it was reported: by `threshold`, or by one tuple of `values` per branch."""

    attribute: int
    threshold: Fraction | float | None
    values: tuple[tuple[str, ...], ...] = ()

    @property
    def size(self) -> int:
        return len(self.values) or 2


@dataclass(frozen=True)
class ReportedNode:
    """A node as it was reported. What was not shown is None."""

    weights: tuple[float, ...]
    question: Question | None = None
    children: tuple[int, ...] = ()
    gain: float | None = None
    missing_to: int | None = None
    surrogates: tuple[tuple[Question, tuple[int, ...]], ...] | None = None


@dataclass(frozen=True)
class Reply:
    """The answer to a fit request, or `refused`, or `error`."""

    labels: tuple[int, ...] = ()
    """Positions among the request's classes."""
    probabilities: tuple[tuple[float, ...], ...] | None = None
    nodes: tuple[ReportedNode, ...] | None = None
    fills: tuple[Fraction | str | None, ...] | None = None
    refused: str | None = None
    error: str | None = None


def read_line(line: bytes) -> dict[str, Any]:
    """One JSON object."""
    try:
        message = json.loads(line.decode("utf-8"), parse_constant=_not_json)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        text = line[:80].decode("utf-8", "replace").strip()
        raise AdapterError(f"it wrote {text!r} where a JSON object was due (logs go to stderr)")
    return message


def _not_json(constant: str) -> NoReturn:
    raise AdapterError(f"its reply holds {constant}, which is not JSON")


def read_hello(message: Mapping[str, Any]) -> Hello:
    if message.get("protocol") != PROTOCOL:
        raise AdapterError(f'its hello must say "protocol": {PROTOCOL}')
    supports = _list(message.get("supports"), "supports")
    return Hello(
        str(message.get("name", "unnamed")),
        str(message.get("version", "")),
        message.get("profile", "article"),
        frozenset(feature for feature in FEATURES if feature in supports),
    )


def read_reply(message: Mapping[str, Any], request: Request) -> Reply:
    for key in ("error", "refused"):
        if message.get(key) is not None:
            text = str(message[key])[:1000]
            return Reply(error=text) if key == "error" else Reply(refused=text)
    labels = _list(message.get("labels"), "labels", len(request.queries))
    probabilities, nodes, fills = map(message.get, ("probabilities", "nodes", "fills"))
    return Reply(
        tuple(_among(label, request.classes, "a label") for label in labels),
        None if probabilities is None else _probabilities(probabilities, request),
        None if nodes is None else _nodes(nodes, request),
        None if fills is None else _fills(fills, request),
    )


def _list(value: Any, what: str, length: int | None = None) -> list[Any]:
    if not isinstance(value, list):
        raise AdapterError(f"{what} must be a list, not {value!r:.40}")
    if length is not None and len(value) != length:
        raise AdapterError(f"{what} has {len(value)} items where {length} are due")
    return value


def _among(value: Any, names: tuple[str, ...], what: str) -> int:
    if value not in names:
        raise AdapterError(f"{what} is {value!r:.40}, which the request does not name")
    return names.index(value)


def _exact(value: Any, what: str) -> Fraction:
    try:
        return exact(None if isinstance(value, bool) else value, _MOST_DIGITS, _MOST_DIGITS)
    except InputError:
        raise AdapterError(f"{what} is {value!r:.40}, not a finite number") from None


def _float(value: Any, what: str) -> float:
    if type(value) is float and math.isfinite(value):
        return value
    try:
        return float(value if type(value) is int else _exact(value, what))
    except OverflowError:
        raise AdapterError(f"{what} is too large for float64") from None


def _per_class(values: Any, what: str, request: Request) -> tuple[float, ...]:
    return tuple(_float(v, f"one of {what}") for v in _list(values, what, len(request.classes)))


def _probabilities(rows: Any, request: Request) -> tuple[tuple[float, ...], ...]:
    rows = _list(rows, "probabilities", len(request.queries))
    return tuple(_per_class(row, "a query's probabilities", request) for row in rows)


def _fills(fills: Any, request: Request) -> tuple[Fraction | str | None, ...]:
    return tuple(
        None if fill is None else _exact(fill, "a fill") if attribute.continuous else str(fill)
        for attribute, fill in zip(
            request.attributes, _list(fills, "fills", len(request.attributes))
        )
    )


def _position(value: Any, what: str, size: int) -> int:
    if type(value) not in (int, float) or not 0 <= value < size or value % 1:
        raise AdapterError(f"{what} is {value!r:.40}, not a position from 0 to {size - 1}")
    return int(value)


def _positions(values: Any, what: str, length: int, size: int) -> tuple[int, ...]:
    return tuple(_position(value, f"one of {what}", size) for value in _list(values, what, length))


def _object(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise AdapterError(f"{what} must be an object, not {value!r:.40}")
    return value


def _question(split: dict[str, Any], what: str, request: Request) -> Question:
    names = tuple(attribute.name for attribute in request.attributes)
    j = _among(split.get("attribute"), names, f"{what}'s attribute")
    if request.attributes[j].continuous:
        cut = split.get("threshold")
        return Question(j, math.inf if cut == "inf" else _exact(cut, f"{what}'s threshold"))
    what, declared = f"{what}'s values", set(request.attributes[j].values)
    groups = tuple(
        tuple(_list(group, f"each of {what}")) for group in _list(split.get("values"), what)
    )
    listed = [value for group in groups for value in group]
    if not groups or not all(isinstance(value, str) and value in declared for value in listed):
        raise AdapterError(f"{what} must be lists of the attribute's declared values")
    if len(set(listed)) < len(listed):
        raise AdapterError(f"{what} name a value twice")
    return Question(j, None, groups)


def _surrogate(
    value: Any, what: str, size: int, request: Request
) -> tuple[Question, tuple[int, ...]]:
    question = _question(_object(value, what), what, request)
    return question, _positions(value.get("to"), f"{what}'s `to`", question.size, size)


def _node(value: Any, what: str, count: int, request: Request) -> ReportedNode:
    node = _object(value, what)
    weights = _per_class(node.get("weights"), f"{what}'s weights", request)
    if node.get("children") in (None, []):
        return ReportedNode(weights)
    question = _question(node, what, request)
    gain, side, surrogates = map(node.get, ("gain", "missing_to", "surrogates"))
    if surrogates is not None:
        surrogates = _list(surrogates, f"{what}'s surrogates")
        surrogates = tuple(
            _surrogate(s, f"{what}'s surrogate", question.size, request) for s in surrogates
        )
    return ReportedNode(
        weights,
        question,
        _positions(node["children"], f"{what}'s children", question.size, count),
        None if gain is None else _float(gain, f"{what}'s gain"),
        None if side is None else _position(side, f"{what}'s missing_to", question.size),
        surrogates,
    )


def _nodes(values: Any, request: Request) -> tuple[ReportedNode, ...]:
    if not 0 < len(_list(values, "nodes")) <= MAX_NODES:
        raise AdapterError(f"nodes must number from 1 to the limit of {MAX_NODES:,}")
    nodes = tuple(_node(v, f"node {i}", len(values), request) for i, v in enumerate(values))
    reached, waiting = {0}, [0]
    while waiting:
        for child in nodes[waiting.pop()].children:
            if child in reached:
                raise AdapterError(f"node {child} is reached twice, so the nodes are not a tree")
            reached.add(child)
            waiting.append(child)
    if len(reached) < len(nodes):
        raise AdapterError(f"node {min(set(range(len(nodes))) - reached)} is no node's child")
    return nodes
