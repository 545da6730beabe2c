"""What a comparison of a model with its copy found, and its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

CAUSES: Final = {
    "plain": "a value far from any threshold",
    "label": "a label that is not the model's",
    "tie": "another label where the model's classes tie",
    "gap": "a gap",
    "unseen": "an unseen category",
    "marker": "a number that often stands for a gap",
    "extreme": "a value far outside the training range",
    "moved": "a value near the threshold, but beyond rounding",
    "threshold": "a value on the threshold",
    "rounding": "a value within rounding of the threshold",
    "batch": "a batch of one query",
}
"""What a query holds when the answers differ. An earlier cause may bring on a later one."""

SWITCHES: Final = {
    "tie": "ties=False accepts these",
    "gap": "gaps=False leaves these out",
    "unseen": "unseen=False leaves these out",
    "extreme": "extremes=False leaves these out",
    "rounding": "rounding=False accepts these, on up to 5% of the given rows",
}
"""By cause, what a caller can do who does not mind it."""


@dataclass(frozen=True)
class Difference:
    """The queries that differ for one cause, and a simple one of them."""

    cause: str
    count: int
    query: Sequence[float | None]
    """None is a gap, and a category is its code."""
    written: str
    """The query with the names of its columns and categories."""
    expected: Sequence[float]
    got: Sequence[float]
    place: str | None = None
    """The node that explains the difference, if one does."""
    goes_low: bool | None = None
    """Whether the model goes low there, if it is a split."""
    reason: str | None = None
    """What explains the difference, if that is not a wrong turn."""

    @property
    def sentence(self) -> str:
        if self.goes_low is None:
            start = f"{CAUSES[self.cause]} is answered differently"
            if self.cause in ("label", "tie"):
                start = "the answers agree, and the labels do not"
            return f"{start}: {self.reason}" if self.reason else start
        own, other = ("low", "high") if self.goes_low else ("high", "low")
        # Only the copy's answers are seen, and never the way that it takes.
        turn = f"at {self.place} goes {other} in the copy and {own} in the model"
        return f"the answers are as if {CAUSES[self.cause]} {turn}"

    @property
    def example(self) -> str:
        expected, got = (", ".join(f"{p:.7g}" for p in row) for row in (self.expected, self.got))
        return f"query {self.written} gets [{got}] from the copy, [{expected}] from the model"

    def lines(self) -> list[str]:
        lines = [f"{self.count:,} with {CAUSES[self.cause]}:"]
        if self.reason or self.place:
            lines.append(f"  {self.reason or self.sentence}")
        lines.append(f"  {self.example}")
        return [*lines, f"  {SWITCHES[self.cause]}"] if self.cause in SWITCHES else lines


@dataclass(frozen=True)
class CopyComparison:
    asked: dict[str, int]
    """How many queries were built for each cause. Real rows count as plain."""
    differing: int
    """How many of them differ, besides those that are accepted."""
    differences: Sequence[Difference]
    nodes: int = 0
    """0 if the model was searched, and not read."""
    reached: int = 0
    """The others lie where no query can go."""
    checked: int = 0
    """The nodes at which a wrong turn, or a leaf that is a tenth off, would have shown."""
    jumps: int | None = None
    """The number of values at which a search saw the model's answer jump."""
    notes: Sequence[str] = ()
    splits: int = 0
    """How many of the nodes are splits."""

    @property
    def _extent(self) -> str:
        if self.jumps is not None:
            return f"the model was searched, not read: found {self.jumps:,} jumps in its answer"
        extent = f"checked {self.checked:,} of {self.nodes:,} nodes"
        if self.checked < self.nodes:
            extent += f"; at the other {self.nodes - self.checked:,} a fault might not have shown"
        return extent

    def __str__(self) -> str:
        if not self.asked:  # The copy gave nothing that could be compared.
            return "\n  ".join(self.notes)
        asked = f"{sum(self.asked.values()):,} queries"
        verdict = f"differs on {self.differing:,} of" if self.differences else "passes on"
        gaps = "" if self.asked["gap"] else ", none for gaps"
        details = [line for one in self.differences for line in one.lines()]
        lines = [f"the copy {verdict} {asked}{gaps}", *details, self._extent, *self.notes]
        return "\n  ".join(lines)
