"""The rows to predict, matched to a tree's attributes by name."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..table import Attribute, Row, Value
from ..tree import Tree
from ..wording import plural
from .kinds import blanked
from .layout import read_sheet
from .numerals import is_numeral, meaning, read_numbers
from .objects import sheet_of
from .sheet import Column, Sheet, clean, listed, quoted
from .tables import Names, markers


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


def _columns(tree: Tree, sheet: Sheet) -> Iterator[Column]:
    """A column that the tree never asks about may be absent."""
    needed = _needed(tree)
    for j, (attribute, column) in enumerate(zip(tree.attributes, _matching(tree, sheet))):
        if j in needed:
            yield column or sheet.find(attribute.name, "in the data, and the tree needs it")
        # A column that was empty in training is continuous for want of evidence.
        elif column and (not attribute.continuous or any(map(is_numeral, column.cells))):
            yield column
        else:
            yield Column(attribute.name, [""] * sheet.size)


def _names(attribute: Attribute, column: Column) -> list[Value]:
    """A cell stands for the one known value that means the same: `1.0` for `1`."""
    values = set(attribute.values)
    counts = Counter(map(meaning, values))
    known = {meaning(value): value for value in values if counts[meaning(value)] == 1}
    return column.mapped(lambda c: c if c in values else known.get(meaning(c), c) if c else None)


def _unseen(attribute: Attribute, column: Sequence[Value]) -> Iterator[str]:
    values = set(attribute.values)
    if unseen := Counter(v for v in column if isinstance(v, str) and v not in values):
        where = f"column {quoted(attribute.name)}, {plural(unseen.total(), 'row')}"
        yield f"{where}: not seen in training, so no branch takes {listed(unseen)}"


def _queries(tree: Tree, sheet: Sheet, gaps: Sequence[str], decimal: str | None) -> Queries:
    found = zip(tree.attributes, _columns(tree, sheet))
    pairs = [(a, blanked(column, gaps, set(a.values))) for a, column in found]
    numbers = read_numbers(sheet, [column for a, column in pairs if a.continuous], decimal)
    values = [numbers[c.name] if a.continuous else _names(a, c) for a, c in pairs]
    notes = [note for a, column in zip(tree.attributes, values) for note in _unseen(a, column)]
    if empty := sum(not any(cells) for cells in zip(*(c.cells for c in sheet.columns))):
        notes.append(f"answered {plural(empty, 'empty row')} as having every value missing")
    return Queries(list(zip(*values)) or [()] * sheet.size, [*sheet.notes, *notes])


def read_queries(
    tree: Tree,
    data: object,
    *,
    gaps: Names | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Queries:
    """The queries in a file or in Python data. Rows without names follow the attributes' order."""
    names = [attribute.name for attribute in tree.attributes]
    if isinstance(data, str | os.PathLike):
        sheet = read_sheet(data, encoding, names, queries=True)
    elif not (sheet := sheet_of(data, names)).size:
        return Queries([], [])
    return _queries(
        tree, sheet, markers(sheet, tree.gap_markers if gaps is None else gaps), decimal
    )
