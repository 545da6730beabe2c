"""Rules beyond the article that end growth early. `spec/beyond.md` states them."""

from .settings import ANY, Amount, FreesStop, Setting
from .stopping import BY_ROWS


class SplitLimit(Setting, axis="min_split_weight", clause="T1"):
    """A lighter node is a leaf. It is counted as `limit_counts` says."""


class SplitLimitOf(SplitLimit, Amount):
    says = "a node under {} were never split"
    tried = (0,)
    waives = ("perfect-split", *BY_ROWS)


class AnySplitLimit(FreesStop, SplitLimit):
    name = ANY
    says = "it left small nodes unsplit by a limit of its own"
    waives = BY_ROWS


class LeastGain(Setting, axis="min_gain", clause="T2"):
    """What a split's gain, times its node's share of the weight, has to reach."""


class LeastGainOf(LeastGain, Amount):
    says = "a split's gain, times its node's share of the weight, had to reach {}"
    tried = (0,)
    waives = ("perfect-split", "target-scale")


class AnyLeastGain(FreesStop, LeastGain):
    name = ANY
    says = "a split had to gain some amount of its own"
    waives = ("target-scale",)


class LeafBudget(Setting, axis="max_leaves", clause="T3"):
    """The most leaves that a tree may have."""


class NoLeafBudget(LeafBudget):
    name = None
    says = "leaves had no budget"


class LeafBudgetOf(LeafBudget, Amount):
    says = "it grew best first to {} leaves"
    least = 1
    whole = True
    waives = ("perfect-split",)


class AnyLeafBudget(FreesStop, LeafBudget):
    name = ANY
    says = "it had a leaf budget of its own"
