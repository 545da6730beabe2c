"""Writing the model file. The same tree always gives the same bytes."""

import json
from fractions import Fraction
from typing import Any, Final

from ..errors import InputError
from ..shared.digits import numeral
from ..shared.fields import MAX_STORED_DIGITS, Json
from ..table import Attribute, Value
from ..thresholds import Cut, Split
from ..tree import Node, Tree
from .source import Path, within_size
from .writing import write_whole

FORMAT: Final = 2


def _number(number: Fraction) -> int | str:
    """A JSON number only where every language reads it exactly."""
    if number.denominator == 1 and abs(number.numerator) <= 2**53:
        return number.numerator
    if len(text := numeral(number)) > MAX_STORED_DIGITS:
        raise InputError(f"a number of the model is past the limit of {MAX_STORED_DIGITS:,} digits")
    return text


def _value(value: Value) -> int | str | None:
    return _number(value) if isinstance(value, Fraction) else value


def _split(tree: Tree, split: Split) -> Json:
    name = tree.attributes[split.attribute].name
    if isinstance(split, Cut):
        return {"attribute": name, "threshold": _number(split.threshold)}
    return {"attribute": name, "values": [[value] for value in split.values]}


def _node(tree: Tree, node: Node) -> Json:
    entry: Json = {"weights": [_number(weight) for weight in node.weights]}
    if rule := node.rule:
        entry |= _split(tree, rule.split) | {"children": list(node.children)}
        if rule.missing_to is not None:
            entry["missing_to"] = rule.missing_to
        if rule.surrogates:
            entry["surrogates"] = [_split(tree, s.split) | {"to": [*s.to]} for s in rule.surrogates]
    return entry


def nodes_to_json(tree: Tree) -> list[Json]:
    """The nodes as the model file and the adapter protocol list them, root first.

    >>> from reference_tree import article, fit
    >>> nodes_to_json(fit(article.FRUITS))[0]
    {'weights': [6, 4], 'attribute': 'weight', 'threshold': 155, 'children': [1, 2]}
    """
    return [_node(tree, node) for node in tree.nodes]


def _attribute(attribute: Attribute, fill: Value) -> Json:
    entry: Json = {"name": attribute.name, "kind": attribute.kind}
    if not attribute.continuous:
        entry["values"] = attribute.values
    return entry if fill is None else entry | {"fill": _value(fill)}


def _member(key: str, value: Any) -> str:
    """One attribute or node a line, so that two models compare well as text."""
    dump = json.JSONEncoder(ensure_ascii=False).encode
    if key in ("attributes", "nodes"):
        return f' "{key}": [' + ",".join(f"\n  {dump(entry)}" for entry in value) + "\n ]"
    return f' "{key}": {dump(value)}'


def model_text(tree: Tree) -> str:
    """A model file's text."""
    reading = {
        "gaps": tree.gap_markers,
        "format_1_gaps": tree.format_1_gaps or None,
        "decimal": tree.decimal_mark,
        "decimal_despite_commas": tree.decimal_despite_commas or None,
        "code_page": tree.code_page,
    }
    model = {
        "format": FORMAT,
        "label": tree.label,
        "classes": tree.classes,
        "options": vars(tree.options) | {"min_leaf_weight": _value(tree.options.min_leaf_weight)},
        **{key: value for key, value in reading.items() if value is not None},
        "attributes": list(map(_attribute, tree.attributes, tree.fills)),
        "nodes": nodes_to_json(tree),
    }
    text = "{\n" + ",\n".join(_member(key, value) for key, value in model.items()) + "\n}\n"
    within_size(len(text.encode("utf-8", "backslashreplace")))
    return text


def save(tree: Tree, path: Path) -> None:
    """Write a model file, whole or not at all."""
    write_whole(path, model_text(tree))
