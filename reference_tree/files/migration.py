"""From a model of format 1 to one of today that reads its queries in the same way."""

from dataclasses import replace
from typing import Final

from ..tree import Tree

_USUAL_GAPS: Final = r"? . NA N/A NaN null <NA> \N #N/A #NULL! #VALUE! #DIV/0! #REF! #NAME? #NUM!"


def _code_page(tree: Tree) -> str | None:
    """Format 1 knew two code pages, and stored neither. Its names show which one queries are in.

    That holds for a table in a third one too: its names were garbled, and so were its queries.
    """
    names = "".join(a.name + "".join(a.values) for a in tree.attributes)
    if names.isascii():
        return None
    is_western = names.encode("cp1252", "ignore").decode("cp1252") == names
    return "cp1252" if is_western else "gb18030"


def from_format_1(tree: Tree) -> Tree:
    """The tree, with what its format left unsaid."""
    return replace(tree, code_page=_code_page(tree), format_1_gaps=tuple(_USUAL_GAPS.split()))
