"""The rows to predict, matched to a tree's attributes by name."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fractions import Fraction
from typing import TYPE_CHECKING

from ..errors import InputError
from ..shared.wording import listed, plural, quoted
from ..table import Attribute, Row, Value
from ..tree import Tree
from .gaps import GAPS, blanked, markers
from .header import NO_HEADER
from .keywords import Spelling, check_keywords, several
from .layout import read_sheet
from .numerals import TRUTHS, decimal_mark, is_numeral, meaning, read_numbers
from .objects import sheet_of
from .sheet import Column, Sheet, clean
from .source import Path
from .strangers import check_rows

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Queries:
    """Rows in the order of the tree's attributes, and what the user should know about them."""

    rows: list[Row]
    notes: list[str]


def _needed(tree: Tree) -> set[int]:
    rules = [node.rule for node in tree.nodes if node.rule]
    stand_ins = {s.split.attribute for rule in rules for s in rule.surrogates}
    return {rule.split.attribute for rule in rules} | stand_ins


def _matching(tree: Tree, sheet: Sheet) -> list[Column | None]:
    """Each attribute's column. Letter case counts only where it tells two names apart."""
    wanted = [clean(attribute.name) for attribute in tree.attributes]
    given = {clean(column.name): column for column in sheet.columns}
    counts = Counter(name.casefold() for name in [*wanted, *given])
    spare = {name.casefold(): given[name] for name in given.keys() - set(wanted)}
    unique = {name: column for name, column in spare.items() if counts[name] == 2}
    return [given.get(name) or unique.get(name.casefold()) for name in wanted]


def _check_absence(tree: Tree, sheet: Sheet, name: str) -> None:
    """A dict may lack a key that the tree needs, unless its other keys look like slips."""
    spare = {c.name for c in sheet.columns} - {a.name for a in tree.attributes} - {tree.label}
    slip = get_close_matches(name.lower(), [*map(str.lower, spare)], cutoff=0.82)
    alien = bool(spare) and not any(_matching(tree, sheet))
    hint = f"; without a header, give {NO_HEADER}" if alien and sheet.encoding else ""
    if slip or alien or not sheet.sparse:
        sheet.find(name, f"in the data, and the tree needs it{hint}")


def _columns(tree: Tree, sheet: Sheet) -> Iterator[Column]:
    """A column that the tree never asks about may be absent."""
    needed = _needed(tree)
    for j, (attribute, column) in enumerate(zip(tree.attributes, _matching(tree, sheet))):
        if j in needed and not column:
            _check_absence(tree, sheet, attribute.name)
        # A column that was empty in training is continuous for want of evidence.
        if column and (j in needed or attribute.values or any(map(is_numeral, column.known))):
            yield column
        else:
            yield Column(attribute.name, [""] * sheet.size)


def _names(attribute: Attribute, column: Column) -> list[Value]:
    """A cell stands for the one known value that means the same: `1.0` for `1`, `1` for `True`."""
    values = set(attribute.values)
    counts = Counter(map(meaning, values))
    known = {meaning(value): value for value in values if counts[meaning(value)] == 1}
    for word, number in TRUTHS.items():
        if twin := known.get(word) or known.get(Fraction(number)):
            known.setdefault(word, twin)
            known.setdefault(Fraction(number), twin)
    return column.mapped(lambda c: c if c in values else known.get(meaning(c), c) if c else None)


def _unseen(attribute: Attribute, column: Sequence[Value]) -> Iterator[str]:
    values = set(attribute.values)
    if unseen := Counter(v for v in column if isinstance(v, str) and v not in values):
        where = f"column {quoted(attribute.name)}, {plural(unseen.total(), 'row')}"
        yield f"{where}: not seen in training, so no branch takes {listed(unseen)}"


def _queries(tree: Tree, sheet: Sheet, how: Spelling) -> Queries:
    gaps = markers(sheet, several(how.get("gaps")), tree.gap_markers)
    found = list(zip(tree.attributes, _columns(tree, sheet)))
    names = {column.name for a, column in found if not a.continuous}
    if sheet.encoding and not how.get("all_rows"):
        check_rows(sheet, None, names)
    pairs = [(a, blanked(replace(c, name=a.name), gaps, set(a.values))) for a, c in found]
    numeric = [column for a, column in pairs if a.continuous]
    mark = how.get("decimal") or decimal_mark(sheet, numeric, names, tree.decimal_mark)
    values = [read_numbers(sheet, c, mark) if a.continuous else _names(a, c) for a, c in pairs]
    notes = [note for a, column in zip(tree.attributes, values) for note in _unseen(a, column)]
    if sheet.encoding and (empty := sum(not any(r) for r in zip(*(c.cells for _, c in found)))):
        notes.append(f"answered {plural(empty, 'empty row')} as having every value missing")
    return Queries(list(zip(*values)) or [()] * sheet.size, [*sheet.notes, *notes])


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


def _file(tree: Tree, path: Path, how: Spelling) -> Sheet:
    names, headed = [attribute.name for attribute in tree.attributes], how.get("header", True)
    sheet = read_sheet(path, how.get("encoding"), names, headed, queries=True)
    return sheet if headed else _by_position(tree, sheet)


def read_queries(tree: Tree, data: object, **how: "Unpack[Spelling]") -> Queries:
    """The queries in a file or in Python data. Rows without names follow the attributes' order."""
    check_keywords(how, Spelling)
    if isinstance(data, str | os.PathLike):
        return _queries(tree, _file(tree, data, how), how)
    sheet = sheet_of(data, [attribute.name for attribute in tree.attributes])
    return _queries(tree, sheet, how) if sheet.size else Queries([], [])
