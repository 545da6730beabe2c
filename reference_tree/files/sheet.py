"""Named columns of text: what a file or a Python object becomes before anything is understood."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Final, TypeVar

from ..errors import InputError
from ..shared.wording import quoted, suggestion

T = TypeVar("T")


@dataclass(frozen=True)
class Column:
    """One cell per row. An empty cell is a gap."""

    name: str
    cells: Sequence[str]
    typed: bool = False
    """Whether the cells were Python numbers, so that their spelling needs no guess."""
    order: tuple[str, ...] = ()
    """The declared values of a categorical column."""
    amounts: Mapping[str, str] = field(default_factory=dict)
    """The numbers that cells other than numerals stand for, such as a time's seconds."""
    position: int = 0
    """Where it stands in the rows of its file."""

    @cached_property
    def known(self) -> Counter[str]:
        """How often each value occurs, in order of first appearance."""
        return Counter(filter(None, self.cells))

    @property
    def values(self) -> list[str | None]:
        return [cell or None for cell in self.cells]

    def mapped(self, function: Callable[[str], T]) -> list[T]:
        """A function of each cell, worked out once per distinct cell."""
        results = {cell: function(cell) for cell in dict.fromkeys(self.cells)}
        return list(map(results.__getitem__, self.cells))

    def rewritten(self, function: Callable[[str], str]) -> "Column":
        return replace(self, cells=self.mapped(function))


@dataclass(frozen=True)
class Sheet:
    """Columns of equal length, and for a file, how it was written."""

    columns: Sequence[Column]
    size: int
    lines: Sequence[int] = ()
    """The line of the file on which each row starts."""
    encoding: str | None = None
    separator: str | None = None
    notes: Sequence[str] = ()
    sparse: bool = False
    """Whether the rows were dicts, in which an absent key is a gap."""
    excerpt: bool = False
    """Whether it holds only some of its file's rows."""

    def matching(self, name: str) -> list[Column]:
        """The columns of this name or, failing any, of this name in another letter case."""
        for same in _LIKENESSES:
            if found := self._by_name.get((same, same(name))):
                return found
        return []

    @cached_property
    def _by_name(self) -> dict[tuple[Callable[[str], str], str], list[Column]]:
        groups = defaultdict(list)
        for same, column in product(_LIKENESSES, self.columns):
            groups[same, same(column.name)].append(column)
        return groups

    def find(self, name: object, purpose: str) -> Column:
        """The column of this name. The error for an unknown one suggests the nearest."""
        check_names(found := self.matching(str(name)))
        if len(found) == 1:
            return found[0]
        wanted = clean(str(name))
        hint = suggestion(wanted, [column.name for column in self.columns], "the columns")
        raise InputError(f"no column {quoted(wanted)} {purpose}; {hint}")

    def error(self, column: Column, cell: str, problem: str) -> InputError:
        """An error that says where a cell first occurs."""
        row = column.cells.index(cell)
        line = f" (line {self.lines[row]})" if self.lines else ""
        where = f"line {self.lines[row]}" if self.excerpt else f"row {row + 1}{line}"
        return InputError(f"{where}, column {quoted(column.name)}: {problem}")


def check_names(columns: Iterable[Column]) -> None:
    """Refuse columns that share a name. Those that nobody uses may."""
    for name, count in Counter(column.name for column in columns).items():
        if count > 1:
            raise InputError(f"{count} columns are named {quoted(name)}; rename all but one")


def folded(name: str) -> str:
    """A column's name without its letter case, or the `# ` that NumPy puts before a header."""
    return clean(name).casefold().removeprefix("# ")


def clean(text: str) -> str:
    """Text without what cannot be seen (spaces, how accents are composed), or Weka's quotes."""
    if not text.isascii():
        visible = text.replace("\xa0", " ").replace("\u200b", "").replace("\ufeff", "")
        text = unicodedata.normalize("NFC", visible)
    text = text.strip()
    return text[1:-1].replace("\\'", "'") if text[:1] == text[1:][-1:] == "'" else text


_LIKENESSES: Final[tuple[Callable[[str], str], ...]] = (str, clean, folded)
"""Ways to compare two names, the strictest first."""
