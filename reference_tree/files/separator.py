"""Finding what separates a file's cells."""

import io
import re
from collections import Counter
from collections.abc import Collection
from itertools import islice
from typing import Final, NamedTuple

from ..errors import InputError
from .records import opening, records
from .sheet import folded
from .source import Text

SEPARATORS: Final = "\t;,| "
"""In order of preference: a comma within a cell is common, a tab or a semicolon is not."""

_DECLARED: Final = re.compile(r'"?sep=([^\w\n"])"?[\t;,]*\n', re.IGNORECASE)
_ARFF: Final = re.compile(r"(\s*%.*\n)*\s*@relation\s", re.IGNORECASE)
_BLANK_LINES: Final = re.compile(r"\n\s*\n")
_SAMPLE_CHARACTERS: Final = 2**21
_SAMPLE_ROWS: Final = 10_000


class Separation(NamedTuple):
    separator: str
    declared: bool
    """Whether the first line is Excel's `sep=;`."""
    one_column: bool


def _sample(text: Text) -> str:
    """The start of a text, without its blank lines."""
    sample = ""
    for piece in text.pieces():
        sample += _BLANK_LINES.sub("\n", piece)
        if len(sample) >= _SAMPLE_CHARACTERS:
            break
    return sample


def _trial(sample: str, separator: str) -> list[list[str]]:
    """The opening rows under one separator. Where it fails to parse, a row of no cells."""
    rows = []
    try:
        for row in opening(islice(records(io.StringIO(sample), separator), _SAMPLE_ROWS)):
            rows.append(row.cells)
    except InputError:
        rows.append([])
    return rows or [[]]


def named(cells: Collection[str], wanted: Collection[str]) -> float:
    """How many of the wanted names a row holds. In another letter case they count for less."""
    if not wanted:
        return 0
    alike = {*map(folded, cells)} & {*map(folded, wanted)}
    return (3 * len(alike) + len({*cells} & {*wanted})) / 4


def _fitness(
    rows: list[list[str]], separator: str, wanted: Collection[str]
) -> tuple[float, float, bool]:
    """How many wanted names a separator brings out, and what share of rows have one width."""
    header = max(rows, key=lambda row: (named(row, wanted), len(row)))
    width, count = Counter(map(len, rows)).most_common(1)[0]
    # Where a comma is followed by a tab, the tab is padding.
    padding = all(row[0].endswith((",", ";")) for row in rows if row)
    # Under a header of one name, commas are decimal marks: no share may favour them.
    share = count / len(rows) if width > 1 and len(header) > 1 else 0
    # Any table may hold spaces, so they count for less.
    share /= 3 if separator == " " else 1
    # NumPy's `# a, b` may stand above rows that hold no comma.
    names = named(header, wanted) if share or not "".join(header).startswith("# ") else 0
    return names, share, not padding and len(header) > 1


def find_separator(text: Text, wanted: Collection[str]) -> Separation:
    """Names that are expected in the header help to find it."""
    sample = _sample(text)
    if _ARFF.match(sample):
        raise InputError("the file is in Weka's ARFF format; have Weka save it as CSV")
    if declared := _DECLARED.match(sample):
        sample = sample[declared.end() :]
    trials = {s: _trial(sample, s) for s in (declared[1] if declared else SEPARATORS)}
    separator = max(trials, key=lambda s: _fitness(trials[s], s, wanted))
    return Separation(separator, bool(declared), all(len(row) == 1 for row in trials[separator]))
