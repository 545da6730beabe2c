"""Reading the model file. Whatever loads is a tree that can be shown and used."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, Final

from ..arithmetic import total
from ..errors import InputError
from ..fast.collector import collector_paused
from ..routing import Rule, Surrogate
from ..shared.fields import (
    MAX_STORED_DIGITS,
    Json,
    items,
    names,
    number,
    parse,
    position,
    record,
    require,
    text,
)
from ..shared.options import checked_options
from ..table import Attribute, Value
from ..thresholds import ByValue, Cut, Split
from ..tree import MAX_NODES, Node, Options, Tree
from .migration import from_format_1
from .model import FORMAT
from .numerals import MARKS
from .source import Path, read_bytes

_KEYS: Final = ("format", "label", "classes", "options", "attributes", "nodes")
_KEYS_FOR_QUERIES: Final = (
    "gaps",
    "format_1_gaps",
    "decimal",
    "decimal_despite_commas",
    "code_page",
)
_QUESTIONS: Final = ("threshold", "values")
_NODE: Final = re.compile(rb'"weights"\s*:|\{\}(?=,\s*\{)')
_AS_ZEROS: Final = bytes.maketrans(b"123456789./-", b"0" * 12)
_KEYS_OF_NUMBERS: Final = (b'"weights', b'"threshold')

_Columns = dict[str, tuple[int, frozenset[str] | None]]
"""By name, each attribute's position, and its values if it is discrete."""


def _attribute(entry: Any) -> tuple[Attribute, Value]:
    record(entry, "an attribute", ("name", "kind"), ("values", "fill"))
    name, fill = text(entry["name"], "an attribute's name"), entry.get("fill")
    if entry["kind"] == "continuous" and "values" not in entry:
        return Attribute(name), None if fill is None else number(fill, "a fill")
    require(entry["kind"] == "discrete", "an attribute is continuous, or discrete with values")
    values = names(entry.get("values"), "an attribute's values")
    require(fill is None or fill in values, "a fill must be one of its attribute's values")
    return Attribute(name, "discrete", values), fill


def _options(entry: Any) -> Options:
    record(entry, "'options'", vars(Options()))
    limit = entry["min_leaf_weight"]
    limit = None if limit is None else number(limit, "min_leaf_weight")
    criterion, missing = text(entry["criterion"], "criterion"), text(entry["missing"], "missing")
    return checked_options(criterion, missing, entry["max_depth"], limit)


def _split(entry: Json, columns: _Columns) -> Split:
    require(text(entry["attribute"], "'attribute'") in columns, "its attribute is not declared")
    j, declared = columns[entry["attribute"]]
    question = "threshold" if declared is None else "values"
    require(entry.keys() & _QUESTIONS == {question}, f"its attribute needs {question!r} alone")
    if declared is None:
        return Cut(j, number(entry["threshold"], "the threshold"))
    single = [items(group, "a branch's values", 1)[0] for group in items(entry["values"], "values")]
    values = names(single, "the branches' values")
    require(values and declared.issuperset(values), "its values must be among its attribute's")
    return ByValue(j, values)


def _surrogate(entry: Any, columns: _Columns, size: int) -> Surrogate:
    split = _split(record(entry, "a surrogate", ("attribute", "to"), _QUESTIONS), columns)
    to = items(entry["to"], "'to'", split.size)
    return Surrogate(split, tuple(position(child, "each of 'to'", size) for child in to))


def _rule(entry: Json, columns: _Columns) -> Rule:
    size = (split := _split(entry, columns)).size
    require(size > 1, "a split needs two branches")
    stand_ins = items(entry.get("surrogates", []), "'surrogates'")
    last = position(entry["missing_to"], "'missing_to'", size) if "missing_to" in entry else None
    return Rule(split, tuple(_surrogate(s, columns, size) for s in stand_ins), last)


def _node(entry: Any, columns: _Columns, classes: int, count: int) -> Node:
    record(
        entry, "it", ["weights"], ("attribute", "children", "missing_to", "surrogates", *_QUESTIONS)
    )
    weights = tuple(number(w, "a weight") for w in items(entry["weights"], "'weights'", classes))
    signs = {weight.numerator for weight in weights}
    require(min(signs) >= 0 and max(signs) > 0, "weights must be 0 or more, and not all 0")
    if len(entry) == 1:
        return Node(weights)
    require("attribute" in entry, "a split needs an attribute")
    rule = _rule(entry, columns)
    children = items(entry.get("children"), "'children'", rule.split.size)
    return Node(weights, rule, tuple(position(child, "a child", count) for child in children))


def _nodes(entries: list[Any], attributes: Sequence[Attribute], classes: int) -> tuple[Node, ...]:
    require(0 < len(entries) <= MAX_NODES, f"it needs from 1 node to the limit of {MAX_NODES:,}")
    names([attribute.name for attribute in attributes], "the attributes' names")
    columns = {
        a.name: (j, None if a.continuous else frozenset(a.values)) for j, a in enumerate(attributes)
    }
    nodes: list[Node] = []
    try:
        for entry in entries:
            nodes.append(_node(entry, columns, classes, len(entries)))
    except InputError as error:
        raise InputError(f"node {len(nodes)}: {error}") from None
    return tuple(nodes)


def _check_shape(nodes: Sequence[Node]) -> None:
    """One parent each, and that an earlier node: so no cycle, and nothing out of reach."""
    children = sorted(child for node in nodes for child in node.children)
    require(children == list(range(1, len(nodes))), "each node but the root needs one parent")
    for i, node in enumerate(nodes):
        if node.children:
            require(min(node.children) > i, f"node {i}: its children must come after it")
            # Stored weights are rounded to 17 digits, so they add up only nearly.
            error = abs(total([nodes[child].weight for child in node.children]) - node.weight)
            require(
                error * 10**12 <= node.weight, f"node {i}: its children's weights do not add up"
            )


def _model(entry: Any) -> Tree:
    record(entry, "the model", _KEYS, _KEYS_FOR_QUERIES)
    require(type(entry["format"]) is int and entry["format"] > 0, "its format is unknown")
    classes = names(entry["classes"], "the classes")
    require(classes, "it needs a class")
    pairs = [_attribute(attribute) for attribute in items(entry["attributes"], "'attributes'")]
    attributes, fills = tuple(a for a, _ in pairs), tuple(fill for _, fill in pairs)
    nodes = _nodes(items(entry["nodes"], "'nodes'"), attributes, len(classes))
    _check_shape(nodes)
    require(entry.get("decimal", ".") in MARKS, "its decimal mark must be '.' or ','")
    despite_commas = entry.get("decimal_despite_commas", False)
    require(isinstance(despite_commas, bool), "'decimal_despite_commas' must be true or false")
    tree = Tree(
        attributes,
        classes,
        nodes,
        fills,
        _options(entry["options"]),
        text(entry["label"], "the label"),
        gap_markers=names(entry["gaps"], "the gap markers") if "gaps" in entry else None,
        decimal_mark=entry.get("decimal"),
        decimal_despite_commas=despite_commas,
        code_page=text(entry["code_page"], "the code page") if "code_page" in entry else None,
        format_1_gaps=names(entry.get("format_1_gaps", []), "the gap markers"),
    )
    return from_format_1(tree) if entry["format"] == 1 else tree


def _check_unparsed(path: Path, data: bytes) -> None:
    """What the bytes alone show, for parsing a large file would take gigabytes."""
    data = data.replace(b"\0", b"")  # PowerShell redirects a model into UTF-16.
    if any(islice(_NODE.finditer(data), MAX_NODES, None)):
        raise InputError(f"{str(path)!r} is past the limit of {MAX_NODES:,} nodes")
    # A name may be as long, so the key before the digits counts.
    at = data.translate(_AS_ZEROS).find(b"0" * (MAX_STORED_DIGITS + 1))
    if at > 0 and data.endswith(_KEYS_OF_NUMBERS, 0, data.rfind(b'":', 0, at)):
        raise InputError(
            f"{str(path)!r} has a number past the limit of {MAX_STORED_DIGITS:,} digits"
        )
    if data and not data.isspace() and (b"{" not in data[:64] or b'"format"' not in data):
        advice = "if it is a table, run `reference-tree fit` on it first"
        raise InputError(f"{str(path)!r} is not a model file; {advice}")


@collector_paused()
def load(path: Path) -> Tree:
    """The tree in a model file, equal to the one that was saved. `-` is standard input."""
    data = read_bytes(path)
    _check_unparsed(path, data)
    try:
        entry = parse(data)
        version = entry.get("format") if isinstance(entry, dict) else None
        if type(version) is not int or version <= FORMAT:
            return _model(entry)
    except InputError as error:
        raise InputError(f"{str(path)!r} is damaged or not a model file: {error}") from None
    raise InputError(f"{str(path)!r} is in the newer format {version}; upgrade reference-tree")
