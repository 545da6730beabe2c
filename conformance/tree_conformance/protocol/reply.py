"""An adapter's replies, read and checked for shape. The judge says whether they are right."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property
from typing import Final, NoReturn

from reference_tree.arithmetic import exact
from reference_tree.errors import InputError
from reference_tree.routing import Surrogate
from reference_tree.shared.fields import (
    Json,
    among,
    items,
    mapping,
    names,
    number,
    position,
    require,
)
from reference_tree.tree import MAX_NODES

from ..errors import AdapterError
from .request import FEATURES, REGRESSION, Request
from .splits import INFINITY, Groups, Question, Threshold

PROTOCOL: Final = 1

_LONGEST_MESSAGE: Final = 4000
"""An error or a refusal is cut to so many characters: room for a traceback, and no flood."""


@dataclass(frozen=True)
class Hello:
    """Who the adapter says that it is."""

    name: str
    version: str
    profile: object
    supports: frozenset[str]
    defaults: Mapping[str, object] = field(default_factory=dict)
    """The learner's own settings that the adapter overrides."""

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}".strip()


@dataclass(frozen=True)
class ReportedNode:
    """A node as it was reported. What was not shown is None."""

    weights: tuple[float, ...] | None
    """Each class's; or with targets, the one weight of the whole node."""
    question: Question | None = None
    children: tuple[int, ...] = ()
    gain: float | None = None
    missing_to: int | None = None
    surrogates: tuple[Surrogate, ...] | None = None
    prediction: float | None = None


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
    predictions: tuple[float, ...] = ()
    """The answers to a table with targets, in place of labels and probabilities."""
    message: Mapping[str, object] = field(
        default_factory=dict, compare=False, repr=False, kw_only=True
    )
    """The reply as it was sent, for a recording to store."""

    @property
    def numbers(self) -> tuple[tuple[float, ...], ...]:
        """By query, its probabilities or its one prediction. Empty if only labels were shown."""
        return self.probabilities or tuple(zip(self.predictions))

    @cached_property
    def depth(self) -> int:
        """The depth of its deepest node, or 0 if no tree was shown."""
        depth, level = 0, [0]
        while self.nodes and (level := [c for index in level for c in self.nodes[index].children]):
            depth += 1
        return depth


def read_line(line: bytes) -> Json:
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
    raise AdapterError(f"its reply holds {constant}, where a finite number was due")


@contextmanager
def _its_fault() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise AdapterError(str(error)) from None


@_its_fault()
def read_hello(message: Mapping[str, object]) -> Hello:
    require(message.get("protocol") == PROTOCOL, f'its hello must say "protocol": {PROTOCOL}')
    words = items(message.get("supports"), "supports")
    supports = {among(word, "a word in supports", FEATURES) for word in words}
    if "regression-only" in supports and supports.isdisjoint(REGRESSION):
        raise InputError(f"regression-only needs a criterion beside it: {', '.join(REGRESSION)}")
    return Hello(
        str(message.get("name", "unnamed")),
        str(message.get("version", "")),
        message.get("profile", "article"),
        frozenset(supports | ({"discrete"} if "discrete-only" in supports else set())),
        mapping(message.get("defaults", {}), "defaults"),
    )


@_its_fault()
def read_reply(
    message: Mapping[str, object], request: Request, supports: frozenset[str] = frozenset()
) -> Reply:
    """A reply to a request. What `supports` promises must be in it."""
    for key in ("error", "refused"):
        if message.get(key) is not None:
            text = str(message[key])[:_LONGEST_MESSAGE].strip() or "(no reason given)"
            return Reply(error=text) if key == "error" else Reply(refused=text)
    answers = _predictions(message, request) if request.regresses else _labels(message, request)
    nodes, fills = message.get("nodes"), message.get("fills")
    if "probabilities" in supports and answers.probabilities is None and answers.labels:
        raise InputError('it declares "probabilities", but its reply has none')
    if "tree" in supports and nodes is None:
        raise InputError('it declares "tree", but its reply has no "nodes"')
    return replace(
        answers,
        nodes=None if nodes is None else read_nodes(nodes, request),
        fills=None if fills is None else _fills(fills, request),
    )


def _predictions(message: Mapping[str, object], request: Request) -> Reply:
    listed = items(message.get("predictions"), "predictions", len(request.queries))
    return Reply(predictions=tuple(_float(value, "a prediction") for value in listed))


def _labels(message: Mapping[str, object], request: Request) -> Reply:
    labels = items(message.get("labels"), "labels", len(request.queries))
    probabilities = message.get("probabilities")
    places = {name: k for k, name in enumerate(request.classes)}
    return Reply(
        tuple(places[among(label, "a label", places)] for label in labels),
        None if probabilities is None else _probabilities(probabilities, request),
    )


def _float(value: object, what: str) -> float:
    if type(value) is float and math.isfinite(value):
        return value
    with suppress(ValueError, TypeError, OverflowError):
        if (
            isinstance(value, int | str)
            and not isinstance(value, bool)
            and math.isfinite(found := float(value))
        ):
            return found
    try:
        return float(number(value, what))
    except OverflowError:
        raise InputError(f"{what} is too large for float64") from None


def _value(value: object, what: str, request: Request, j: int) -> Fraction:
    """A threshold or a fill. A double printed with spare digits is still that double."""
    written = number(value, what)
    if not isinstance(value, str) or "/" in value or abs(written) > 1.7976931348623157e308:
        return written
    double, digits = float(written), len(Decimal(value).as_tuple().digits)
    if digits < 16 or Context(prec=digits).create_decimal(double) != Decimal(value):
        return written
    # An exact learner's midpoint of two neighbouring doubles may be spelt the same.
    other = math.nextafter(double, math.inf if written > exact(double) else -math.inf)
    between = math.isfinite(other) and 2 * written == exact(double) + exact(other)
    column = {row[j] for row in request.rows} if between else set()
    return written if {double, other} <= column else exact(double)


def _per_class(values: object, what: str, request: Request) -> tuple[float, ...]:
    each = f"one of {what}"
    return tuple([_float(value, each) for value in items(values, what, len(request.classes))])


def _probabilities(rows: object, request: Request) -> tuple[tuple[float, ...], ...]:
    rows = items(rows, "probabilities", len(request.queries))
    return tuple(_per_class(row, "a query's probabilities", request) for row in rows)


def _fills(fills: object, request: Request) -> tuple[Fraction | str | None, ...]:
    pairs = enumerate(zip(request.attributes, items(fills, "fills", len(request.attributes))))
    return tuple(
        None if fill is None else _value(fill, "a fill", request, j) if a.continuous else str(fill)
        for j, (a, fill) in pairs
    )


def _positions(values: object, what: str, length: int, size: int) -> tuple[int, ...]:
    return tuple(position(value, f"one of {what}", size) for value in items(values, what, length))


def _question(split: Json, what: str, request: Request) -> Question:
    j = request.columns[among(split.get("attribute"), f"{what}'s attribute", request.columns)]
    if request.attributes[j].continuous:
        if (cut := split.get("threshold")) in ("inf", "-inf"):
            return Threshold(j, INFINITY if cut == "inf" else -INFINITY)
        return Threshold(j, _value(cut, f"{what}'s threshold", request, j))
    what = f"{what}'s values"
    groups = [names(group, f"each of {what}") for group in items(split.get("values"), what)]
    listed = names([value for group in groups for value in group], what)
    declared = groups and set(listed) <= set(request.attributes[j].values)
    require(declared, f"{what} must be lists of the attribute's declared values")
    return Groups.of(j, groups)


def _surrogate(value: object, what: str, size: int, request: Request) -> Surrogate:
    question = _question(split := mapping(value, what), what, request)
    return Surrogate(question, _positions(split.get("to"), f"{what}'s `to`", question.size, size))


def _as_leaf(node: Json, what: str, request: Request) -> ReportedNode:
    """What a node says of its own rows."""
    if not request.regresses:
        if (weights := node.get("weights")) is None:
            return ReportedNode(None)
        return ReportedNode(_per_class(weights, f"{what}'s weights", request))
    weight, prediction = node.get("weight"), node.get("prediction")
    return ReportedNode(
        None if weight is None else (_float(weight, f"{what}'s weight"),),
        prediction=None if prediction is None else _float(prediction, f"{what}'s prediction"),
    )


def _node(value: object, what: str, count: int, request: Request) -> ReportedNode:
    node = mapping(value, what)
    gain, side, listed = map(node.get, ("gain", "missing_to", "surrogates"))
    leaf = _as_leaf(node, what, request)
    if node.get("children") in (None, []):
        return leaf
    question = _question(node, what, request)
    if listed is not None:
        listed = items(listed, f"{what}'s surrogates")
        listed = tuple(_surrogate(s, f"{what}'s surrogate", question.size, request) for s in listed)
    return ReportedNode(
        leaf.weights,
        question,
        _positions(node["children"], f"{what}'s children", question.size, count),
        None if gain is None else _float(gain, f"{what}'s gain"),
        None if side is None else position(side, f"{what}'s missing_to", question.size),
        listed,
        leaf.prediction,
    )


def read_nodes(values: object, request: Request) -> tuple[ReportedNode, ...]:
    count = len(listed := items(values, "nodes"))
    require(0 < count <= MAX_NODES, f"nodes must number from 1 to the limit of {MAX_NODES:,}")
    nodes = tuple(_node(v, f"node {i}", count, request) for i, v in enumerate(listed))
    reached, waiting = {0}, [0]
    while waiting:
        for child in nodes[waiting.pop()].children:
            if child in reached:
                raise InputError(f"node {child} is reached twice, so the nodes are not a tree")
            reached.add(child)
            waiting.append(child)
    if len(reached) < count:
        raise InputError(f"node {min(set(range(count)) - reached)} is no node's child")
    return nodes
