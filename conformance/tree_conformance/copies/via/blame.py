"""What each cause of a difference counts as in a run."""

from typing import Final

from ...clauses import Clause
from ...judge.findings import Fault

BLAME: Final[dict[str, tuple[Fault, Clause]]] = {
    "plain": ("probabilities", "F5"),
    "label": ("label", "D3"),
    "tie": ("label", "D3"),
    "marker": ("missing-to", "F4"),
    "extreme": ("threshold", "D12"),
    "batch": ("probabilities", "F5"),
    "gap": ("missing-to", "F4"),
    "unseen": ("branches", "D9"),
    "moved": ("threshold", "C2"),
    "threshold": ("threshold", "C3"),
    "rounding": ("threshold", "D12"),
    "shape": ("error", "P1"),
}
"""Each cause's fault, and the clause on the same subject."""
