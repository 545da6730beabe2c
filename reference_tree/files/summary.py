"""What was understood of a table, as data and as text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Final

from ..shared.wording import flag, listed, plural, quoted
from ..table import Table
from .encoding import telling_cell
from .gaps import GAPS
from .numerals import meaning
from .sheet import Column, Sheet

_MOST_SHOWN: Final = 8
_SEPARATORS: Final = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces"}
_GAP_LIKE: Final = re.compile(
    r"[-–—._]+|\.[a-z]|na|n\.a\.|N/a|#[A-ZÀ-ÝА-Я/0¡¿]+[!?]|#N[./]?[VD]|Err:\d+"
)


@dataclass(frozen=True)
class Summary:
    """A table with the decisions that were taken in reading it. `str` gives them as text."""

    table: Table
    encoding: str | None
    separator: str | None
    weight: str | None
    ignored: tuple[str, ...]
    identifiers: tuple[str, ...]
    """The columns that were left out because they teach nothing."""
    notes: tuple[str, ...]
    """What was left out unasked, and what may have been misunderstood."""
    decoded: tuple[str, ...] = ()
    """For a file that is not Unicode, a line that shows one cell as it was read."""

    @property
    def gaps(self) -> dict[str, int]:
        """For each attribute, how many of the rows in use lack it."""
        columns = zip(self.table.attributes, zip(*self.table.rows))
        return {a.name: sum(value is None for value in column) for a, column in columns}

    def __str__(self) -> str:
        asked = [f"left out column {quoted(name)}, as asked" for name in self.ignored]
        return "\n".join([*self._read(), *asked, *self.notes])

    def _read(self) -> Iterator[str]:
        table = self.table
        between = _SEPARATORS.get(self.separator or "", repr(self.separator))
        written = f" ({self.encoding}, separated by {between})" if self.encoding else ""
        yield plural(len(table.rows), "row") + written
        yield from self.decoded
        classes = plural(len(table.classes), "class", "classes")
        yield f"label {quoted(table.label)}: {classes} ({listed(table.classes)})"
        if self.weight is not None:
            yield f"weight {quoted(self.weight)}"
        for a, gaps in zip(table.attributes, self.gaps.values()):
            values = "" if a.continuous else f", {plural(len(a.values), 'value')}"
            yield f"  {quoted(a.name)}: {a.kind}{values}, {plural(gaps, 'gap')}"


def decoding(sheet: Sheet) -> tuple[str, ...]:
    """One cell as it was read, so that a wrong code page is seen."""
    cell = telling_cell(chain.from_iterable((c.name, *c.cells) for c in sheet.columns))
    advice = "if that is garbled, give the right --encoding"
    return (f"in {sheet.encoding}, one cell reads {quoted(cell)}; {advice}",) if cell else ()


def _lookalikes(name: str, values: Iterable[str]) -> Iterator[str]:
    """Two values that differ only in letter case or width, a full stop, or a number's spelling."""
    seen: dict[object, str] = {}
    for value in values:
        folded = unicodedata.normalize("NFKC", value).casefold().rstrip(".。")
        if (first := seen.setdefault(meaning(folded), value)) != value:
            yield f"in column {quoted(name)}, {listed([first, value])} count as different values"
            return


def _is_sign(text: str) -> bool:
    return not any(map(str.isalnum, text))


def _taken_for_gaps(column: Column, values: Iterable[str], label: bool) -> Iterator[str]:
    """A usual marker may be a class, or a value if it is written like them: `NA` beside `EU`."""
    kept = set(values)
    for cell in [c for c in column.known if c in GAPS and c not in kept]:
        alike = [v for v in kept if v.isupper() == cell.isupper() and 1 < len(v) <= len(cell) + 2]
        among_signs = cell == "." and any(map(_is_sign, kept))
        if label or among_signs or (cell.isalpha() and 2 * len(alike) > len(kept)):
            problem = f"in column {quoted(column.name)}, {quoted(cell)} counts as a gap"
            yield f"{problem}; if it is a value, give {flag('gaps', column.name + '=')}"


def _taken_for_values(name: str, values: Sequence[str]) -> Iterator[str]:
    """Some programs' markers, such as `-` or `#WERT!`, are values in other tables."""
    if "+" not in values and (value := next(filter(_GAP_LIKE.fullmatch, values), None)):
        problem = f"in column {quoted(name)}, {quoted(value)} counts as a value"
        yield f"{problem}; if it marks a gap, give {flag('gaps', f'{name}={value}')}"


def merges(name: str, merged: Mapping[str, str]) -> Iterator[str]:
    """The note on a column in which each key of `merged` was read as its value."""
    if merged:
        pairs = [f"{quoted(long)} as {quoted(short)}" for long, short in merged.items()]
        more = f", and {len(pairs) - _MOST_SHOWN:,} more" if pairs[_MOST_SHOWN:] else ""
        shown = ", ".join(pairs[:_MOST_SHOWN])
        note = f"in column {quoted(name)}, merged spellings of one number: read {shown}{more}"
        if any("." in short or "," in short for short in merged.values()):
            note += f"; if they are codes, give {flag('discrete', name)}"
        yield note


def doubts(sheet: Sheet, table: Table, reasons: Mapping[str, str]) -> Iterator[str]:
    """The notes of a summary. `reasons` has, by name, the columns that teach nothing."""
    if count := table.left_out.unlabelled:
        yield f"left out {plural(count, 'row')} without a label"
    if count := table.left_out.weightless:
        yield f"left out {plural(count, 'row')} of weight 0"
    for name, reason in reasons.items():
        if sheet.encoding:
            yield f"left out column {quoted(name)}: {reason} ({flag('keep', name)} keeps it)"
        else:
            yield f"column {quoted(name)} may teach nothing: {reason} (ignore= leaves it out)"
    names = {table.label: table.classes} | {a.name: a.values for a in table.attributes}
    for column in (column for column in sheet.columns if names.get(column.name)):
        yield from _lookalikes(column.name, names[column.name])
        yield from _taken_for_gaps(column, names[column.name], column.name == table.label)
        yield from _taken_for_values(column.name, names[column.name])
    yield from sheet.notes
