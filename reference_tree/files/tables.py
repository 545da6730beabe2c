"""From named columns to a training table."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Final

from ..errors import InputError
from ..shared.building import build_table
from ..shared.wording import quoted
from ..table import Attribute, Table
from .encoding import code_page
from .gaps import blanked, check_markers, markers
from .keywords import Reading, check_keywords, warn
from .kinds import check_numbers, respellings, strays, useless
from .layout import read_sheet
from .non_data_rows import check_training_rows
from .numerals import against_commas, decimal_mark, read_numbers
from .roles import Roles, find_roles, without_unused_rows
from .sheet import Column, Sheet, clean
from .skimming import Batch, may_be_past_limit
from .source import Path
from .summary import Summary, decoding, doubts, merges

if TYPE_CHECKING:
    from typing_extensions import Unpack

MAX_CLASSES: Final = 5_000


def _weights(sheet: Sheet, column: Column, mark: str) -> list[Fraction | None]:
    for cell, number in zip(column.cells, numbers := read_numbers(sheet, column, mark)):
        if number is None or number < 0:
            problem = "missing" if number is None else f"negative ({quoted(cell)})"
            raise sheet.error(column, cell, f"the weight is {problem}")
    return numbers


def _check_classes(label: Column) -> None:
    if len(label.known) > MAX_CLASSES:
        problem = f"the label {quoted(label.name)} is past the limit of {MAX_CLASSES:,} classes"
        raise InputError(f"{problem}; choose it with --label")


def _check_classes_ahead(how: Reading, start: Sheet, later: Iterator[Batch]) -> None:
    label = find_roles(start, how).label
    seen = set(label.cells)
    for batch in later:
        seen.update(map(itemgetter(label.position), batch.usual))
        if len(seen) > 2 * MAX_CLASSES:  # Enough, though some will prove to be gaps or alike.
            break
    gaps = markers(start, how)
    _check_classes(blanked(Column(label.name, [*map(clean, seen)]), gaps))


def _kinds(sheet: Sheet, roles: Roles) -> dict[Attribute, Column]:
    words = {c.name: strays(c) for c in roles.attributes if c.name not in roles.discrete}
    check_numbers(sheet, [(c, words[c.name]) for c in roles.attributes if c.name not in roles.kept])
    kinds = {}
    for c in roles.attributes:
        continuous = words.get(c.name) == [] and not c.order
        kinds[Attribute(c.name, "continuous" if continuous else "discrete", c.order)] = c
    return kinds


def _table(sheet: Sheet, roles: Roles, decimal: str | None) -> tuple[Table, list[str]]:
    """The table, and notes on the spellings that were merged in it."""
    notes: list[str] = []

    def names(column: Column) -> list[str | None]:
        usual = "." if sheet.separator in (",", None) else None
        merged = respellings(column, column.name in roles.discrete, used or usual)
        notes.extend(merges(column.name, merged))
        return column.mapped(lambda cell: merged.get(cell, cell) or None)

    kinds = _kinds(sheet, roles)
    numeric = [c for a, c in kinds.items() if a.continuous]
    written = [*numeric, roles.weight] if roles.weight else numeric
    used = decimal or decimal_mark(sheet, written)
    mark = used or "."
    values = [read_numbers(sheet, c, mark) if a.continuous else names(c) for a, c in kinds.items()]
    rows = [*zip(*values)] or [()] * sheet.size
    weights = _weights(sheet, roles.weight, mark) if roles.weight else None
    label = roles.label
    table = build_table(list(kinds), rows, names(label), weights, label.order, label.name)
    despite_commas = against_commas(sheet, written, used)
    return replace(table, decimal_mark=used, decimal_despite_commas=despite_commas), notes


def understand(sheet: Sheet, how: Reading) -> Summary:
    """Give each column its role and its kind, and build the table."""
    gaps = markers(sheet, how)
    check_markers(sheet, gaps)
    emptied = replace(sheet, columns=[blanked(c, gaps) for c in sheet.columns])
    roles = without_unused_rows(find_roles(emptied, how))
    _check_classes(roles.label)
    if not roles.label.known:
        problem = f"no usable row: the label {quoted(roles.label.name)} is empty"
        raise InputError(f"{problem}; choose another with --label")
    reasons = useless(roles.attributes, roles.kept, roles.label.name)
    dropped = tuple(reasons) if sheet.encoding else ()  # Only a file loses columns unasked.
    roles = roles._replace(attributes=[c for c in roles.attributes if c.name not in dropped])
    if sheet.encoding and not how.get("all_rows"):
        check_training_rows(sheet, roles.label, roles.ignored, dropped)
    table, merged = _table(emptied, roles, how.get("decimal"))
    chosen = None if how.get("gaps") is None else tuple(gaps)
    table = replace(table, gap_markers=chosen, code_page=code_page(sheet.encoding))
    weight = roles.weight.name if roles.weight else None
    notes = (*merged, *doubts(sheet, table, reasons))
    decoded = decoding(sheet) if table.code_page else ()
    return Summary(
        table,
        sheet.encoding,
        sheet.separator,
        weight,
        tuple(roles.ignored),
        dropped,
        notes,
        decoded,
    )


def _rehearse(how: Reading, excerpt: Sheet) -> None:
    """With the harmless columns emptied, and the kept ones, which a word anywhere makes names."""
    roles = find_roles(excerpt, how)
    idle = {
        c.name for c in roles.attributes if c.name in roles.kept or not may_be_past_limit(c.cells)
    }
    empty = [""] * excerpt.size
    columns = [Column(c.name, empty) if c.name in idle else c for c in excerpt.columns]
    understand(replace(excerpt, columns=columns), {**how, "all_rows": True})


def summarise(path: Path, **how: "Unpack[Reading]") -> Summary:
    """Read a delimited text file, and say what was understood. The table is `.table`."""
    check_keywords(how, Reading)
    wanted = [str(name) for name in (how.get("label"), how.get("weight")) if name is not None]

    headed, check = how.get("header", True), partial(_check_classes_ahead, how)
    sheet = read_sheet(
        path, how.get("encoding"), wanted, headed, partial(_rehearse, how), False, check
    )
    return understand(sheet, how)


def read_table(path: Path, **how: "Unpack[Reading]") -> Table:
    """The training table in a delimited text file; `-` is standard input.

    The keywords are those of `Reading`. What was left out is told through `warnings`.
    """
    summary = summarise(path, **how)
    warn(summary.notes if how.get("encoding") else summary.decoded + summary.notes)
    return summary.table
