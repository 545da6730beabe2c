"""The rows to predict, matched to a tree's attributes by name."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fractions import Fraction
from typing import TYPE_CHECKING

from ..errors import InputError
from ..shared.wording import listed, plural, quoted, suggestion
from ..table import Attribute, Row, Value
from ..tree import Tree
from .gaps import GAPS, blanked, markers
from .header import NO_HEADER
from .keywords import Spelling, check_keywords
from .layout import read_sheet
from .non_data_rows import doubtful_queries
from .numerals import TRUTHS, decimal_mark, is_numeral, meaning, read_numbers
from .objects import sheet_of
from .sheet import Column, Sheet, check_names, clean, folded
from .source import Path

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Queries:
    """Rows in the order of the tree's attributes, and what the user should know about them."""

    rows: list[Row]
    notes: list[str]


def _needed(tree: Tree) -> set[str]:
    """The names of the attributes that the tree asks about."""
    rules = [node.rule for node in tree.nodes if node.rule]
    stand_ins = {s.split.attribute for rule in rules for s in rule.surrogates}
    return {tree.attributes[j].name for j in {rule.split.attribute for rule in rules} | stand_ins}


def _renamed(tree: Tree, sheet: Sheet) -> Sheet:
    """The sheet with the tree's names. Letter case counts only where it tells two names apart."""
    wanted = dict.fromkeys([*(attribute.name for attribute in tree.attributes), tree.label])
    claims: dict[str, list[str]] = {}
    for name in wanted:
        if len(found := {column.name for column in sheet.matching(name)}) == 1:
            claims.setdefault(found.pop(), []).append(name)
    names = {}
    for given, rivals in claims.items():
        closest = [name for name in rivals if clean(name) == clean(given)] or rivals
        if len(closest) == 1:
            names[given] = closest[0]
    columns = [replace(c, name=names.get(c.name, c.name)) for c in sheet.columns]
    return replace(sheet, columns=columns)


def _check_absence(tree: Tree, sheet: Sheet, name: str) -> None:
    """A dict may lack a key that the tree needs, unless its other keys look like slips."""
    given, wanted = [c.name for c in sheet.columns], {a.name for a in tree.attributes}
    spare = {*given} - wanted - {tree.label}
    slip = get_close_matches(name.lower(), map(str.lower, spare), cutoff=0.82)
    alien = spare and wanted.isdisjoint(given)
    hint = f"; without a header, give {NO_HEADER}" if alien and sheet.encoding else ""
    if slip or alien or not sheet.sparse:
        problem = f"no column {quoted(name)} in the data, and the tree needs it"
        raise InputError(f"{problem}{hint}; {suggestion(name, given, 'the columns')}")


def _columns(tree: Tree, sheet: Sheet, needed: Collection[str]) -> Iterator[Column]:
    """Each attribute's column. One that the tree never asks about may be absent."""
    check_names(column for column in sheet.columns if column.name in needed)
    given = {column.name: column for column in sheet.columns}
    for name in (attribute.name for attribute in tree.attributes):
        if name in needed and name not in given:
            _check_absence(tree, sheet, name)
        yield given.get(name) or Column(name, [""] * sheet.size)


def _spellings(values: Collection[str]) -> dict[Fraction | str, str]:
    """Values that are all numbers or truths, by their meaning. Among others, `1.10` is a code."""
    if not all(is_numeral(value) or value.lower() in TRUTHS for value in values):
        return {}
    counts = Counter(map(meaning, values))
    known = {meaning(value): value for value in values if counts[meaning(value)] == 1}
    for word, number in TRUTHS.items():
        if twin := known.get(word) or known.get(Fraction(number)):
            known.setdefault(word, twin)
            known.setdefault(Fraction(number), twin)
    return known


def _names(attribute: Attribute, column: Column) -> list[Value]:
    """A cell stands for the one known value that means the same: `1.0` for `1`, `1` for `True`."""
    values = set(attribute.values)
    known = _spellings(values) or {clean(value): value for value in values}

    def value(cell: str) -> str | None:
        if cell in values or not cell:
            return cell or None
        return known.get(clean(cell)) or known.get(meaning(cell), cell)

    return column.mapped(value)


def _unseen(attribute: Attribute, column: Sequence[Value]) -> Iterator[str]:
    values = set(attribute.values)
    if unseen := Counter(v for v in column if isinstance(v, str) and v not in values):
        where = f"column {quoted(attribute.name)}, {plural(unseen.total(), 'row')}"
        yield f"{where}: not seen in training, so no branch takes {listed(unseen)}"


def _queries(tree: Tree, given: Sheet, how: Spelling) -> Queries:
    """A column that the tree never asks about is read if it can be, and has no say in anything."""
    sheet, needed = _renamed(tree, given), _needed(tree)
    gaps = markers(sheet, how, tree.gap_markers, tree.format_1_gaps or GAPS)
    found = list(_columns(tree, sheet, needed))
    any_case = bool(tree.format_1_gaps)
    pairs = [(a, blanked(c, gaps, set(a.values), any_case)) for a, c in zip(tree.attributes, found)]
    numeric = [column for a, column in pairs if a.continuous and a.name in needed]
    stored, despite_commas = tree.decimal_mark, tree.decimal_despite_commas
    mark = how.get("decimal") or decimal_mark(sheet, numeric, stored, despite_commas) or stored
    values = [
        read_numbers(sheet, c, mark or ".", a.name in needed) if a.continuous else _names(a, c)
        for a, c in pairs
    ]
    notes = list(sheet.notes)
    if sheet.encoding and not how.get("all_rows"):
        notes += doubtful_queries(sheet, tree)
    for attribute, column in zip(tree.attributes, values):
        if attribute.name in needed:
            notes += _unseen(attribute, column)
    if sheet.encoding and (empty := sum(not any(r) for r in zip(*(c.cells for c in found)))):
        notes.append(f"answered {plural(empty, 'empty row')} as having every value missing")
    return Queries(list(zip(*values)) or [()] * sheet.size, notes)


def _by_position(tree: Tree, sheet: Sheet) -> Sheet:
    """Without a header: the attributes in order, alone or beside the label, or as in training."""
    names, numbered = [a.name for a in tree.attributes], [c.name for c in sheet.columns]
    classes = set(map(meaning, [*tree.classes, *GAPS]))

    def fits(layout: Sequence[str]) -> bool:
        labels = [x for n, c in zip(layout, sheet.columns) if n == tree.label for x in c.cells if x]
        plausible = 10 * sum(meaning(cell) not in classes for cell in labels) <= len(labels)
        return len(layout) == len(numbered) and {*names} <= {*layout} and plausible

    trained = [numbered] if re.fullmatch(r"x\d+", tree.label) else []
    found = [*filter(fits, [names, *trained, [*names, tree.label], [tree.label, *names]])]
    # Where the label could stand at either end, it is sure only as it stood in training.
    if len(found) == 1 or (found and (found[0] == names or tree.label in numbered)):
        return replace(sheet, columns=[replace(c, name=n) for c, n in zip(sheet.columns, found[0])])
    problem = f"the file has {plural(len(numbered), 'column')} and no header"
    raise InputError(f"{problem}; add one, or give just {listed(names)}, in this order")


def _in_file(tree: Tree, path: Path, how: Spelling) -> Queries:
    names, headed = [attribute.name for attribute in tree.attributes], how.get("header", True)

    def read(sheet: Sheet) -> Queries:
        return _queries(tree, sheet if headed else _by_position(tree, sheet), how)

    return read(
        read_sheet(
            path, how.get("encoding"), names, headed, read, queries=True, code_page=tree.code_page
        )
    )


def read_queries(tree: Tree, data: object, **how: "Unpack[Spelling]") -> Queries:
    """The queries in a file or in Python data. Rows without names follow the attributes' order."""
    check_keywords(how, Spelling)
    if isinstance(data, str | os.PathLike):
        return _in_file(tree, data, how)
    names, needed = [a.name for a in tree.attributes], set(map(folded, _needed(tree)))
    sheet = sheet_of(data, names, unused=lambda name: folded(name) not in needed)
    return _queries(tree, sheet, how) if sheet.size else Queries([], [])
