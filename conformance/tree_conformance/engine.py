"""All that the judge takes from the reference's fast engine. Nothing else here imports it.

A fault in these would be shared by the judge and by `run reference`. The code map says what
guards them.
"""

from reference_tree.fast.collector import collector_paused
from reference_tree.fast.limits import admissible_cuts
from reference_tree.fast.parts import Ratio, least_reaching, shares
from reference_tree.fast.prediction import QueryColumns, Travellers
from reference_tree.fast.preparation import filled, level_sizes, prepared, unit
from reference_tree.fast.ranks import GAP, RankedTable
from reference_tree.fast.rough import RoughSweep
from reference_tree.fast.rows import NodeRows
from reference_tree.fast.scores import score
from reference_tree.fast.surrogates import (
    Imitation,
    Taken,
    best_cuts,
    sent,
    taken_by,
    value_imitation,
)
from reference_tree.fast.sweeps import EntropySweep, GiniSweep, Scored, Sweep

__all__ = [
    "GAP",
    "EntropySweep",
    "GiniSweep",
    "Imitation",
    "NodeRows",
    "QueryColumns",
    "RankedTable",
    "Ratio",
    "RoughSweep",
    "Scored",
    "Sweep",
    "Taken",
    "Travellers",
    "admissible_cuts",
    "best_cuts",
    "collector_paused",
    "filled",
    "least_reaching",
    "level_sizes",
    "prepared",
    "score",
    "sent",
    "shares",
    "taken_by",
    "unit",
    "value_imitation",
]
