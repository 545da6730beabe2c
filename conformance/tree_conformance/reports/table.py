"""A request's training rows, as every form of report shows them."""

from collections import Counter
from typing import Final

from reference_tree.shared.wording import inert, plural
from reference_tree.working.text import columns

from ..judge import words
from ..protocol.request import MODEL, Request

MOST_ROWS: Final = 30
"""About a screenful."""
_MOST_COLUMNS: Final = 12
"""More do not fit the width of a report."""


def table_cells(request: Request) -> list[list[str]] | None:
    """The header first. Rows that repeat in a long table are counted. None if it is too large."""
    entries = list(zip(request.rows, request.labels, request.row_weights))
    copies = Counter(entries)
    if len(copies) > MOST_ROWS or len(request.attributes) > _MOST_COLUMNS:
        return None
    counted = len(entries) > MOST_ROWS
    header = [words.value(attribute.name) for attribute in request.attributes]
    lines = [[*header, "target" if request.regresses else "class"]]
    if request.weights:
        lines[0].append("weight")
    if counted:
        lines[0].append("rows")
    for row, label, weight in copies if counted else entries:
        line = [*map(words.value, row), label if request.regresses else words.value(label)]
        if request.weights:
            line.append(words.value(weight))
        if counted:
            line.append(str(copies[row, label, weight]))
        lines.append(line)
    return [list(map(inert, line)) for line in lines]


def too_large(request: Request) -> str:
    size = f"{plural(len(request.rows), 'row')} and {plural(len(request.attributes), 'column')}"
    return f"The table has {size}; --json writes its request."


def options_in_words(request: Request) -> str:
    """The model of a copy is left out, since the message describes it better than its key does."""
    given = {name: value for name, value in request.options.items() if name != MODEL}
    options = ", ".join(f"{name} {value}" for name, value in given.items())
    return options and f"with {options}"


def table_lines(request: Request) -> list[str]:
    if not (cells := table_cells(request)):
        return [too_large(request)]
    options = options_in_words(request)
    return [*columns(cells), f"  {options}"] if options else columns(cells)
