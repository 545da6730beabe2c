"""Writing SVG. It has no style sheet, id or script, so that it is safe to inline in any page."""

from collections.abc import Iterable
from html import escape
from typing import Final

from ..shared.wording import inert
from ..working.text import width

LINE_HEIGHT: Final = 16
INK: Final = "#1f2328"
GREY: Final = "#6e7781"
PALE: Final = "#f3f5f7"
ACCENT: Final = "#b4440a"
PALE_ACCENT: Final = "#ffedd5"

# A fixed-width font lets text be measured without the font at hand: 0.6 em a column, plus a margin.
_FONT: Final = "Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_FONT_SIZE: Final = 12
_COLUMN_WIDTH: Final = 7.4


class Svg(str):
    """SVG text, which a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def text_width(lines: Iterable[str]) -> float:
    """The room that the longest of some lines needs."""
    return max((width(inert(line)) for line in lines), default=0) * _COLUMN_WIDTH


def element(tag: str, content: str = "", **attributes: str | float) -> str:
    """An element around markup. An underscore in an attribute's name stands for a hyphen."""
    written = "".join(
        f' {key.replace("_", "-")}="{value if isinstance(value, str) else round(value, 1)}"'
        for key, value in attributes.items()
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def text(line: str, x: float, y: float, **attributes: str | float) -> str:
    """One line of anyone's text, centred on x, with its baseline at y."""
    return element("text", escape(inert(line), quote=False), x=x, y=y, **attributes)


def line(points: Iterable[tuple[float, float]], colour: str, thickness: float = 1) -> str:
    """Straight strokes through some points."""
    through = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return element("polyline", points=through, fill="none", stroke=colour, stroke_width=thickness)


def document(parts: Iterable[str], size: tuple[int, int], title: str) -> Svg:
    """A whole picture. It brings its own white ground, so that it reads on a dark page too."""
    across, down = size
    ground = element("rect", width=across, height=down, rx=8, fill="#fff")
    content = "\n".join(["", element("title", escape(inert(title))), ground, *parts, ""])
    root = element(
        "svg",
        content,
        xmlns="http://www.w3.org/2000/svg",
        width=across,
        height=down,
        viewBox=f"0 0 {across} {down}",
        role="img",
        font_family=_FONT,
        font_size=_FONT_SIZE,
        text_anchor="middle",
        fill=INK,
    )
    return Svg(root + "\n")
