"""Rules beyond the article that end growth early. `spec/beyond.md` states them."""

from .settings import ANY, Amount, FreesStop, Setting
from .stopping import BY_ROWS


class SplitLimit(Setting, axis="min_split_weight", clause="T1"):
    least: float = 0
    """A lighter node is a leaf. It is counted as `limit_counts` says."""


class SplitLimitOf(SplitLimit, Amount):
    says, tried = "a node under {} were never split", (0,)

    def __init__(self, number: float) -> None:
        super().__init__(number)
        self.least = number
        self.waives = ("perfect-split", *BY_ROWS) if number else ()


class AnySplitLimit(FreesStop, SplitLimit):
    name, says, waives = ANY, "it left small nodes unsplit by a limit of its own", BY_ROWS


class LeastGain(Setting, axis="min_gain", clause="T2"):
    least: float = 0
    """What a split's gain, times its node's share of the weight, has to reach."""


class LeastGainOf(LeastGain, Amount):
    says, tried = "a split's gain, times its node's share of the weight, had to reach {}", (0,)

    def __init__(self, number: float) -> None:
        super().__init__(number)
        self.least = number
        self.waives = ("perfect-split", "target-scale") if number else ()


class AnyLeastGain(FreesStop, LeastGain):
    name, says, waives = ANY, "a split had to gain some amount of its own", ("target-scale",)


class LeafBudget(Setting, axis="max_leaves", clause="T3"):
    leaves: int | None = None


class NoLeafBudget(LeafBudget):
    name, says = None, "leaves had no budget"


class LeafBudgetOf(LeafBudget, Amount):
    says, least, whole = "it grew best first to {} leaves", 1, True
    waives = ("perfect-split",)

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.leaves = number


class AnyLeafBudget(FreesStop, LeafBudget):
    name, says = ANY, "it had a leaf budget of its own"
