"""From named columns to a training table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Final, TypedDict

from ..errors import InputError
from ..table import Attribute, Table
from .building import build_table, rows_in_use
from .kinds import GAPS, blanked, is_continuous, is_identifier
from .layout import read_sheet
from .numerals import meaning, read_numbers
from .sheet import Column, Sheet, listed, quoted
from .source import Path
from .summary import Summary

if TYPE_CHECKING:
    from typing_extensions import Unpack

MAX_CLASSES: Final = 5_000

Names = str | Iterable[str]
"""One name, or several."""


class Reading(TypedDict, total=False):
    """How to read a table. Named like the command's flags."""

    label: str | None
    weight: str | None
    discrete: Names
    ignore: Names
    gaps: Names | None
    decimal: str | None
    encoding: str | None


def several(names: Names) -> list[str]:
    """Names as a list, so that one name is not taken for its letters."""
    return [*map(str, [names] if isinstance(names, str | int) else names)]


def markers(sheet: Sheet, gaps: Names | None) -> Sequence[str]:
    """The gap markers in force. Python has `None` and NaN, so by default its text is text."""
    if gaps is not None:
        return several(gaps)
    return GAPS if sheet.encoding else ()


@dataclass(frozen=True)
class _Roles:
    label: Column
    weight: Column | None
    attributes: list[Column]
    discrete: set[str]
    ignored: list[str]


def _roles(sheet: Sheet, how: Reading) -> _Roles:
    def named(names: Names, flag: str) -> list[str]:
        return [sheet.find(name, f"for --{flag}").name for name in several(names)]

    weight = None if how.get("weight") is None else sheet.find(how["weight"], "for --weight")
    ignored = named(how.get("ignore", ()), "ignore")
    free = [c for c in sheet.columns if c is not weight and c.name not in ignored]
    if len(free) < 2:
        found = f"found {listed(c.name for c in free) or 'none'}"
        raise InputError(f"a table needs a label and another column to learn from; {found}")
    label = free[-1] if how.get("label") is None else sheet.find(how["label"], "for --label")
    if label is weight or label.name in ignored:
        raise InputError(f"the label {quoted(label.name)} cannot also be the weight or be ignored")
    attributes = [column for column in free if column is not label]
    return _Roles(label, weight, attributes, {*named(how.get("discrete", ()), "discrete")}, ignored)


def _labels(column: Column) -> list[str | None]:
    if (count := len(column.known())) > MAX_CLASSES:
        problem = f"the label {quoted(column.name)} has {count:,} classes"
        raise InputError(f"{problem}, past the limit of {MAX_CLASSES:,}; choose it with --label")
    return [cell or None for cell in column.cells]


def _weights(sheet: Sheet, column: Column, numbers: list[Fraction | None]) -> list[Fraction]:
    for cell, number in zip(column.cells, numbers):
        if number is None or number < 0:
            problem = "missing" if number is None else f"negative ({quoted(cell)})"
            raise sheet.error(column, cell, f"the weight is {problem}")
    return [number for number in numbers if number is not None]


def _only(column: Column, kept: Sequence[int]) -> Column:
    """Rows that are left out are absent: they have no say in a column's kind."""
    if len(kept) == len(column.cells):
        return column
    cells = [""] * len(column.cells)
    for i in kept:
        cells[i] = column.cells[i]
    return replace(column, cells=cells)


def _in_use(labels: list[str | None], weight: Column | None) -> list[int]:
    """Whether a weight is zero can be told before the file's decimal mark is known."""
    if weight is None:
        return rows_in_use(labels, [Fraction(1)] * len(labels))
    return rows_in_use(labels, weight.mapped(lambda cell: Fraction(meaning(cell) != 0)))


def _kinds(
    sheet: Sheet, columns: Iterable[Column], discrete: set[str]
) -> Iterator[tuple[Attribute, Column]]:
    for column in columns:
        declared = column.name in discrete
        if not declared and is_continuous(sheet, column):
            yield Attribute(column.name), column
        elif declared or not (sheet.encoding and is_identifier(column)):
            yield Attribute(column.name, "discrete", column.order), column


def _values(
    sheet: Sheet, kinds: dict[Attribute, Column], weight: Column | None, decimal: str | None
) -> tuple[list[tuple[object, ...]], list[Fraction] | None]:
    """The rows and their weights, read together because a file has one way to write numbers."""
    numeric = [column for attribute, column in kinds.items() if attribute.continuous]
    numbers = read_numbers(sheet, [*numeric, weight] if weight else numeric, decimal)
    values: list[Sequence[object]] = [
        numbers[c.name] if a.continuous else [cell or None for cell in c.cells]
        for a, c in kinds.items()
    ]
    rows = list(zip(*values)) or [()] * sheet.size
    return rows, _weights(sheet, weight, numbers[weight.name]) if weight else None


def _unlabelled_weigh_nothing(weight: Column, labels: list[str | None]) -> Column:
    return replace(weight, cells=[w if k else "0" for w, k in zip(weight.cells, labels)])


def understand(sheet: Sheet, how: Reading) -> Summary:
    """Give each column its role and its kind, and build the table."""
    if unknown := how.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    roles, gaps = _roles(sheet, how), markers(sheet, how.get("gaps"))
    label = blanked(roles.label, gaps)
    labels = _labels(label)
    weight = roles.weight and _unlabelled_weigh_nothing(blanked(roles.weight, gaps), labels)
    kept = _in_use(labels, weight)
    columns = (_only(blanked(column, gaps), kept) for column in roles.attributes)
    kinds = dict(_kinds(sheet, columns, roles.discrete))
    rows, weights = _values(sheet, kinds, weight, how.get("decimal"))
    table = build_table(list(kinds), rows, labels, weights, label.order, label.name)
    used = {attribute.name for attribute in kinds}
    return Summary(
        table=table if how.get("gaps") is None else replace(table, gap_markers=tuple(gaps)),
        encoding=sheet.encoding,
        separator=sheet.separator,
        weight=weight.name if weight else None,
        ignored=tuple(roles.ignored),
        identifiers=tuple(c.name for c in roles.attributes if c.name not in used),
        label_gaps=tuple(sorted(roles.label.known().keys() - label.known().keys())),
        notes=tuple(sheet.notes),
    )


def summarise(path: Path, **how: "Unpack[Reading]") -> Summary:
    """Read a delimited text file, and say what was understood. The table is `.table`."""
    wanted = [str(name) for name in (how.get("label"), how.get("weight")) if name is not None]
    return understand(read_sheet(path, how.get("encoding"), wanted), how)


def read_table(path: Path, **how: "Unpack[Reading]") -> Table:
    """The training table in a delimited text file; `-` is standard input.

    Keywords: `label`, `weight`, `discrete`, `ignore`, `gaps`, `decimal` and `encoding`.
    """
    return summarise(path, **how).table
