"""What a Python caller says about reading, and is told about it."""

import sys
import warnings
from collections.abc import Iterable, Mapping
from typing import TypedDict

from ..errors import InputError
from .numerals import MARKS

Names = str | Iterable[str]
"""One name, or several."""


class Spelling(TypedDict, total=False):
    """How a table or its queries are written. Named like the command's flags."""

    gaps: Names | None
    decimal: str | None
    encoding: str | None
    header: bool
    all_rows: bool


class Reading(Spelling, total=False):
    """The same, with the roles of a training table's columns."""

    label: str | None
    weight: str | None
    discrete: Names
    ignore: Names
    keep: Names


def check_keywords(how: Mapping[str, object], kind: type) -> None:
    if unknown := how.keys() - kind.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    # By type too, for pandas' `header=0` means the opposite of False.
    if how.get("decimal") not in (None, *MARKS) or type(how.get("header", True)) is not bool:
        raise InputError("decimal must be '.' or ',', and header True or False")


def several(names: Names | None) -> list[str] | None:
    """Names as a list, so that one name is not taken for its letters."""
    many = isinstance(names, Iterable) and not isinstance(names, str)
    return None if names is None else [*map(str, names if many else [names])]


def warn(notes: Iterable[str]) -> None:
    """Issue each note as a warning that points at the line which called into this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("reference_tree."):
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, stacklevel=level)
