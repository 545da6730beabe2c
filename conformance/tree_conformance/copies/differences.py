"""What a comparison of a model with its copy found, and its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

CAUSES: Final = {
    "plain": "a value far from any threshold",
    "gap": "a gap",
    "threshold": "a value on the threshold",
    "rounding": "a value within rounding of the threshold",
}
"""What a query holds when the answers differ. An earlier cause may bring on a later one."""

_MOST_CELLS: Final = 12


@dataclass(frozen=True)
class Difference:
    """The queries that differ for one cause, and the simplest of them."""

    cause: str
    nodes: int
    """How many nodes' queries differ. Trees share columns, so some differ for another's fault."""
    query: Sequence[float | None]
    """None is a gap."""
    expected: Sequence[float]
    got: Sequence[float]
    place: str | None = None
    """The node at which the copy turns the other way, if its answer shows one."""
    goes_low: bool = False
    """Whether the model goes low there."""

    @property
    def sentence(self) -> str:
        if self.place is None:
            return f"{CAUSES[self.cause]} is answered differently"
        own, other = ("low", "high") if self.goes_low else ("high", "low")
        return (
            f"{CAUSES[self.cause]} at {self.place} goes {other} in the copy and {own} in the model"
        )

    @property
    def example(self) -> str:
        expected, got = (", ".join(f"{p:.7g}" for p in row) for row in (self.expected, self.got))
        return (
            f"query {_written(self.query)} gets [{got}] from the copy, [{expected}] from the model"
        )


@dataclass(frozen=True)
class CopyComparison:
    nodes: int
    reached: int
    """The others lie where no query can go."""
    differing: int
    asked: dict[str, int]
    """How many queries were built for each cause."""
    differences: Sequence[Difference]

    def __str__(self) -> str:
        verdict = f"differs at {self.differing:,}" if self.differences else "agrees"
        asked = f"queries: {sum(self.asked.values()):,}"
        gaps = "" if self.asked["gap"] else ", none for gaps"
        lines = [f"reached {self.reached:,} of {self.nodes:,} nodes, and the copy {verdict}"]
        lines[0] += f" ({asked}{gaps})"
        for one in self.differences:
            lines += [f"  {one.nodes:,} with {CAUSES[one.cause]}. The simplest:"]
            lines += [f"    {one.sentence}"] * bool(one.place) + [f"    {one.example}"]
        return "\n".join(lines)


def _written(query: Sequence[float | None]) -> str:
    cells = ["nan" if cell is None else repr(cell).removesuffix(".0") for cell in query]
    if len(cells) <= _MOST_CELLS:
        return f"[{', '.join(cells)}]"
    named = [f"{j}: {cell}" for j, cell in enumerate(cells) if cell != "0"]
    return f"{{{', '.join(named)}}}" + " (0 elsewhere)" * (len(named) < len(cells))
