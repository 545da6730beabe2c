"""An example from the article, with each printed figure beside the exact one."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ..arithmetic import Measure, exact
from .figures import figure
from .query import PredictionWorking
from .split import SplitWorking
from .text import Printable, columns


@dataclass(frozen=True)
class Comparison:
    """A figure as the article prints it, beside the one that the definitions give."""

    what: str
    printed: str
    exact: Measure

    @property
    def verdict(self) -> Literal["equal", "rounded", "erratum"]:
        error = abs(exact(self.printed) - Fraction(self.exact))
        if not error:
            return "equal"
        places = len(self.printed.partition(".")[2])
        return "rounded" if places and error <= Fraction(1, 2 * 10**places) else "erratum"


@dataclass(frozen=True, repr=False)
class Replay(Printable):
    """One of the article's examples."""

    section: str
    title: str
    note: str
    comparisons: tuple[Comparison, ...]
    workings: tuple[SplitWorking | PredictionWorking, ...]

    def lines(self) -> Iterator[str]:
        rows = [[c.what, c.printed, figure(c.exact), c.verdict] for c in self.comparisons]
        yield f"== {self.section}: {self.title} =="
        yield from self.note.splitlines()
        if rows:
            yield ""
            yield from columns([["", "printed", "exact"], *rows])
        for working in self.workings:
            yield ""
            yield from working.lines()
