"""From named columns to a training table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Final, NamedTuple

from ..errors import InputError
from ..shared.building import build_table
from ..shared.wording import listed, quoted
from ..table import Attribute, Table
from .gaps import blanked, is_word, markers
from .keywords import Names, Reading, check_keywords, several, warn
from .kinds import check_numbers, strays, unified, useless
from .layout import read_sheet
from .numerals import decimal_mark, meaning, read_numbers
from .sheet import Column, Sheet
from .source import Path
from .strangers import check_rows
from .summary import Summary, doubts

if TYPE_CHECKING:
    from typing_extensions import Unpack

MAX_CLASSES: Final = 5_000


class _Roles(NamedTuple):
    label: Column
    weight: Column | None
    attributes: list[Column]
    discrete: list[str]
    ignored: list[str]


def _roles(sheet: Sheet, how: Reading) -> _Roles:
    def named(names: Names | None, flag: str) -> list[str]:
        return [sheet.find(name, f"for --{flag}").name for name in several(names) or ()]

    weight = None if how.get("weight") is None else sheet.find(how["weight"], "for --weight")
    ignored = named(how.get("ignore"), "ignore")
    free = [c for c in sheet.columns if c is not weight and c.name not in ignored]
    if len(free) < 2:
        found = f"found {listed(c.name for c in free) or 'none'}"
        raise InputError(f"a table needs a label and another column to learn from; {found}")
    label = free[-1] if how.get("label") is None else sheet.find(how["label"], "for --label")
    if label is weight or label.name in ignored:
        raise InputError(f"the label {quoted(label.name)} cannot also be the weight or be ignored")
    attributes = [column for column in free if column is not label]
    return _Roles(label, weight, attributes, named(how.get("discrete"), "discrete"), ignored)


def _weights(sheet: Sheet, column: Column, mark: str) -> list[Fraction | None]:
    for cell, number in zip(column.cells, numbers := read_numbers(sheet, column, mark)):
        if number is None or number < 0:
            problem = "missing" if number is None else f"negative ({quoted(cell)})"
            raise sheet.error(column, cell, f"the weight is {problem}")
    return numbers


def _only(column: Column, kept: Sequence[object], filler: str = "") -> Column:
    """Rows that are left out have no say in a column's kind, and need no weight."""
    cells = (cell if keep else filler for cell, keep in zip(column.cells, kept))
    return column if all(kept) else replace(column, cells=list(cells))


def _kinds(
    sheet: Sheet, columns: Sequence[Column], declared: Sequence[str]
) -> Iterator[tuple[Attribute, Column, str | None]]:
    """Each column with its attribute, and the reason if there is nothing to learn from it."""
    words = {c.name: strays(c) for c in columns if c.name not in declared}
    check_numbers(sheet, [(c, words[c.name]) for c in columns if c.name in words])
    for c in columns:
        continuous = words.get(c.name) == [] and not c.order
        reason = None if c.name in declared else useless(sheet, c, continuous)
        attribute = Attribute(c.name, "continuous" if continuous else "discrete", c.order)
        yield attribute, c if continuous else unified(c, c.name in declared), reason


def _table(sheet: Sheet, roles: _Roles, decimal: str | None) -> tuple[Table, dict[str, str]]:
    """The table, and by name the columns that teach nothing. Only a file loses them."""
    label = unified(roles.label, roles.label.name in roles.discrete)
    if (count := len(label.known)) > MAX_CLASSES:
        problem = f"the label {quoted(label.name)} has {count:,} classes"
        raise InputError(f"{problem}, past the limit of {MAX_CLASSES:,}; choose it with --label")
    weight = roles.weight and _only(roles.weight, label.cells, "0")
    # Whether a weight is zero can be told before the decimal mark is known.
    kept = weight.mapped(lambda cell: meaning(cell) != 0) if weight else label.cells
    found = list(_kinds(sheet, [_only(c, kept) for c in roles.attributes], roles.discrete))
    kinds = {a: column for a, column, reason in found if not (reason and sheet.encoding)}
    numeric = [c for a, c in kinds.items() if a.continuous] + ([weight] if weight else [])
    mark = decimal or decimal_mark(sheet, numeric, {a.name for a in kinds if not a.continuous})
    values = [read_numbers(sheet, c, mark) if a.continuous else c.values for a, c in kinds.items()]
    rows = [*zip(*values)] or [()] * sheet.size
    weights = _weights(sheet, weight, mark) if weight else None
    table = build_table(list(kinds), rows, label.values, weights, label.order, label.name)
    return table, {a.name: reason for a, _, reason in found if reason}


def _markers(sheet: Sheet, how: Reading) -> list[str]:
    """The gap markers in force. One that is meant for a column must name it rightly."""
    starts = tuple(f"{column.name}=" for column in sheet.columns)
    for item in (gaps := markers(sheet, several(how.get("gaps")), None)):
        if is_word(name := item.rpartition("=")[0]) and not item.startswith(starts):
            raise InputError(f"no column {quoted(name)} for --gaps")
    return gaps


def understand(sheet: Sheet, how: Reading) -> Summary:
    """Give each column its role and its kind, and build the table."""
    gaps = _markers(sheet, how)
    emptied = replace(sheet, columns=[blanked(c, gaps) for c in sheet.columns])
    roles = _roles(emptied, how)
    if sheet.encoding and not how.get("all_rows"):
        check_rows(sheet, roles.label)
    table, reasons = _table(emptied, roles, how.get("decimal"))
    chosen = None if how.get("gaps") is None else tuple(gaps)
    table = replace(table, gap_markers=chosen, decimal_mark=how.get("decimal"))
    weight = roles.weight.name if roles.weight else None
    left_out = tuple(roles.ignored), tuple(reasons if sheet.encoding else ())
    notes = tuple(doubts(sheet, table, reasons))
    return Summary(table, sheet.encoding, sheet.separator, weight, *left_out, notes)


def summarise(path: Path, **how: "Unpack[Reading]") -> Summary:
    """Read a delimited text file, and say what was understood. The table is `.table`."""
    check_keywords(how, Reading)
    wanted = [str(name) for name in (how.get("label"), how.get("weight")) if name is not None]
    return understand(read_sheet(path, how.get("encoding"), wanted, how.get("header", True)), how)


def read_table(path: Path, **how: "Unpack[Reading]") -> Table:
    """The training table in a delimited text file; `-` is standard input.

    The keywords are those of `Reading`. What was left out is told through `warnings`.
    """
    summary = summarise(path, **how)
    warn(summary.notes)
    return summary.table
