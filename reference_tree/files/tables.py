"""From named columns to a training table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Final

from ..errors import InputError
from ..table import Attribute, Table
from .building import build_table, rows_in_use
from .gaps import blanked, is_word, markers
from .keywords import Names, Reading, check_keywords, several, warn
from .kinds import check_numbers, strays, unified, useless
from .layout import read_sheet
from .numerals import decimal_mark, meaning, read_numbers
from .sheet import Column, Sheet, listed, quoted
from .source import Path
from .strangers import check_rows
from .summary import Summary, doubts

if TYPE_CHECKING:
    from typing_extensions import Unpack

MAX_CLASSES: Final = 5_000


@dataclass(frozen=True)
class _Roles:
    label: Column
    weight: Column | None
    attributes: list[Column]
    discrete: set[str]
    ignored: tuple[str, ...]


def _roles(sheet: Sheet, how: Reading) -> _Roles:
    def named(names: Names | None, flag: str) -> tuple[str, ...]:
        return tuple(sheet.find(name, f"for --{flag}").name for name in several(names) or ())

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
    return _Roles(label, weight, attributes, {*named(how.get("discrete"), "discrete")}, ignored)


def _labels(column: Column) -> list[str | None]:
    if (count := len(column.known)) > MAX_CLASSES:
        problem = f"the label {quoted(column.name)} has {count:,} classes"
        raise InputError(f"{problem}, past the limit of {MAX_CLASSES:,}; choose it with --label")
    return [cell or None for cell in column.cells]


def _weights(sheet: Sheet, column: Column, numbers: list[Fraction | None]) -> list[Fraction]:
    for cell, number in zip(column.cells, numbers):
        if number is None or number < 0:
            problem = "missing" if number is None else f"negative ({quoted(cell)})"
            raise sheet.error(column, cell, f"the weight is {problem}")
    return [number for number in numbers if number is not None]


def _only(column: Column, kept: set[int]) -> Column:
    """Rows that are left out are absent: they have no say in a column's kind."""
    cells = (cell if i in kept else "" for i, cell in enumerate(column.cells))
    return column if len(kept) == len(column.cells) else replace(column, cells=list(cells))


def _in_use(labels: list[str | None], weight: Column | None) -> list[int]:
    """Whether a weight is zero can be told before the file's decimal mark is known."""
    if weight is None:
        return rows_in_use(labels, [Fraction(1)] * len(labels))
    return rows_in_use(labels, weight.mapped(lambda cell: Fraction(meaning(cell) != 0)))


def _kinds(
    sheet: Sheet, columns: Sequence[Column], declared: set[str]
) -> Iterator[tuple[Attribute, Column, str | None]]:
    """Each column with its attribute, and the reason if there is nothing to learn from it."""
    words = {c.name: strays(c) for c in columns if c.name not in declared}
    check_numbers(sheet, [(c, words[c.name]) for c in columns if c.name in words])
    for c in columns:
        continuous = words.get(c.name) == [] and not c.order
        reason = None if c.name in declared else useless(sheet, c, continuous)
        attribute = Attribute(c.name, "continuous" if continuous else "discrete", c.order)
        yield attribute, c if continuous else unified(c, c.name in declared), reason


def _values(
    sheet: Sheet, kinds: Mapping[Attribute, Column], weight: Column | None, decimal: str | None
) -> tuple[list[tuple[object, ...]], list[Fraction] | None]:
    """The rows and their weights, read together because a file has one way to write numbers."""
    numeric = [c for a, c in kinds.items() if a.continuous] + ([weight] if weight else [])
    names = {a.name for a in kinds if not a.continuous}
    mark = decimal or decimal_mark(sheet, numeric, names)
    values: list[Sequence[object]] = [
        read_numbers(sheet, c, mark) if a.continuous else [cell or None for cell in c.cells]
        for a, c in kinds.items()
    ]
    rows = list(zip(*values)) or [()] * sheet.size
    return rows, _weights(sheet, weight, read_numbers(sheet, weight, mark)) if weight else None


def _unlabelled_weigh_nothing(weight: Column, labels: list[str | None]) -> Column:
    return replace(weight, cells=[w if k else "0" for w, k in zip(weight.cells, labels)])


def _table(sheet: Sheet, roles: _Roles, decimal: str | None) -> tuple[Table, dict[str, str]]:
    """The table, and by name the columns that teach nothing. Only a file loses them."""
    label = unified(roles.label, roles.label.name in roles.discrete)
    labels = _labels(label)
    weight = roles.weight and _unlabelled_weigh_nothing(roles.weight, labels)
    kept = set(_in_use(labels, weight))
    found = list(_kinds(sheet, [_only(c, kept) for c in roles.attributes], roles.discrete))
    kinds = {a: column for a, column, reason in found if not (reason and sheet.encoding)}
    rows, weights = _values(sheet, kinds, weight, decimal)
    table = build_table(list(kinds), rows, labels, weights, label.order, label.name)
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
    left_out, notes = (*reasons,) if sheet.encoding else (), (*doubts(sheet, table, reasons),)
    return Summary(table, sheet.encoding, sheet.separator, weight, roles.ignored, left_out, notes)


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
