"""The same boxes and edges in Graphviz's DOT language."""

from collections.abc import Sequence
from typing import Final

from ..shared.wording import inert
from .boxes import Box, Edge
from .svg import ACCENT, GREY, PALE, PALE_ACCENT

# Graphviz reads backslash codes and HTML entities inside a quoted label.
_ESCAPES: Final = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def _label(lines: Sequence[str]) -> str:
    padded = (f" {inert(line).translate(_ESCAPES)} " for line in lines)
    return 'label="' + "\\n".join(padded) + '"'


def dot(boxes: Sequence[Box], edges: Sequence[Edge]) -> str:
    """A tree as DOT text."""
    bold = f', color="{ACCENT}", penwidth=2.5'
    box_style, edge_style = f'{bold}, fillcolor="{PALE_ACCENT}"', f'{bold}, fontcolor="{ACCENT}"'
    statements = [
        "ordering=out",
        f'node [shape=box, style="rounded,filled", color="{GREY}", fillcolor="{PALE}",'
        ' fontname="Helvetica"]',
        f'edge [color="{GREY}", fontname="Helvetica"]',
        *(f"{i} [{_label(b.lines)}{box_style * b.highlighted}]" for i, b in enumerate(boxes)),
        *(
            f"{e.parent} -> {e.child} [{_label(e.lines)}{edge_style * e.highlighted}]"
            for e in edges
        ),
    ]
    return "digraph tree {\n" + "".join(f"  {statement};\n" for statement in statements) + "}\n"
