"""Which column is the label, which the weight, and which are left to learn from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..errors import InputError
from ..shared.wording import listed, quoted
from .keywords import Names, Reading, several
from .numerals import meaning
from .sheet import Column, Sheet, check_names


class Roles(NamedTuple):
    label: Column
    weight: Column | None
    attributes: list[Column]
    discrete: list[str]
    kept: list[str]
    """The names of the columns that are not to be left out unasked."""
    ignored: list[str]


def _ignored_names(sheet: Sheet, how: Reading) -> list[str]:
    """The names to leave out. Several columns may share one."""
    names = []
    for name in several(how.get("ignore")) or ():
        found = {column.name for column in sheet.matching(name)}
        names.append(found.pop() if len(found) == 1 else sheet.find(name, "for --ignore").name)
    return names


def find_roles(sheet: Sheet, how: Reading) -> Roles:
    def named(names: Names | None, flag: str) -> list[str]:
        return [sheet.find(name, f"for --{flag}").name for name in several(names) or ()]

    ignored = _ignored_names(sheet, how)
    weight = None if how.get("weight") is None else sheet.find(how["weight"], "for --weight")
    free = [c for c in sheet.columns if c is not weight and c.name not in ignored]
    check_names(free)
    if len(free) < 2:
        found = f"found {listed(c.name for c in free) or 'none'}"
        raise InputError(f"a table needs a label and another column to learn from; {found}")
    label = free[-1] if how.get("label") is None else sheet.find(how["label"], "for --label")
    if label is weight or label.name in ignored:
        raise InputError(f"the label {quoted(label.name)} cannot also be the weight or be ignored")
    attributes = [column for column in free if column is not label]
    discrete = named(how.get("discrete"), "discrete")
    kept = discrete + named(how.get("keep"), "keep")
    return Roles(label, weight, attributes, discrete, kept, ignored)


def _only(column: Column, kept: Sequence[object], filler: str = "") -> Column:
    """Rows that are left out have no say in a column's kind, and need no weight."""
    cells = (cell if keep else filler for cell, keep in zip(column.cells, kept))
    return column if all(kept) else replace(column, cells=list(cells))


def without_unused_rows(roles: Roles) -> Roles:
    weight = roles.weight and _only(roles.weight, roles.label.cells, "0")
    # Whether a weight is zero can be told before the decimal mark is known.
    kept = weight.mapped(lambda cell: meaning(cell) != 0) if weight else roles.label.cells
    return roles._replace(weight=weight, attributes=[_only(c, kept) for c in roles.attributes])
