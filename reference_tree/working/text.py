"""Text for a terminal: names made inert, columns lined up, long lists cut short.

All signs are ASCII. Chinese terminals draw the typographic ones at either of two widths.
"""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, Final, TypeVar
from unicodedata import category, east_asian_width

from ..shared.wording import inert, plural

SHORT_LIST: Final = 12
"""A list of up to this many entries is shown whole."""
_LONGEST_NAME: Final = 60

T = TypeVar("T")


class Printable:
    """Data that shows as its `lines`: in `print`, at the prompt and in a notebook."""

    def lines(self) -> Iterable[str]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


def name(text: str) -> str:
    """A name from the user's data. A very long one keeps its two ends."""
    half = _LONGEST_NAME // 2
    return inert(text if len(text) <= _LONGEST_NAME + 3 else f"{text[:half]}...{text[-half:]}")


def width(text: str) -> int:
    """The columns that inert text takes up.

    >>> width("色泽"), width("hue")
    (4, 3)
    """
    if text.isascii():
        return len(text)
    spacing = (c for c in text if category(c) not in ("Mn", "Me"))
    return sum(2 if east_asian_width(c) in "WF" else 1 for c in spacing)


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows of cells as indented lines in which the columns line up."""
    widths = [max(map(width, column)) for column in zip_longest(*rows, fillvalue="")]
    padded = ([cell + " " * (w - width(cell)) for cell, w in zip(row, widths)] for row in rows)
    return ["  ".join(["", *cells]).rstrip() for cells in padded]


def head(entries: Sequence[T], everything: bool) -> Sequence[T]:
    """The part of a list that is shown."""
    return entries if everything else entries[:SHORT_LIST]


def rest(entries: Sequence[object], everything: bool, noun: str) -> list[str]:
    """The line that counts what `head` left out, if it left anything out."""
    hidden = len(entries) - len(head(entries, everything))
    return [f"  ... and {plural(hidden, f'more {noun}')}"] if hidden else []


def listing(entries: Sequence[str], everything: bool = False, separator: str = ", ") -> str:
    """A list on one line, cut short if it is long."""
    shown = head(entries, everything)
    hidden = len(entries) - len(shown)
    return separator.join([*shown, f"{hidden:,} more"] if hidden else shown)
