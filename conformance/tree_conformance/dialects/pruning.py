"""Cutting a grown tree back: a subtree stays only if its leaves cost less than one leaf would.

Libraries differ only in what a leaf costs, so each rule here is little more than its `cost`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import Protocol

from .settings import ANY, Amount, FreesStop, Setting, Waivers
from .stopping import BY_ROWS


class Leaf(Protocol):
    """What a cost may ask of the training rows that a leaf would hold."""

    @property
    def weight(self) -> float: ...

    @property
    def class_weights(self) -> Sequence[float]: ...

    @property
    def impurity(self) -> float:
        """By the criterion in force."""

    @property
    def errors(self) -> float:
        """The misclassified weight. With targets, the weight times the impurity."""


@dataclass(frozen=True)
class Terms:
    """What a cost may ask of the whole tree: its root, and the profile's two numbers."""

    root: Leaf
    leaf_cost: float
    confidence: float


class CostRule(Setting):
    """What the values of `collapse` and of `pruning` have in common."""

    prunes = True
    margin = 0.0
    """A subtree has to save more than this."""
    top_down = False
    """Whether a subtree is costed as it was grown, and not as it is left by pruning below."""
    raises = False
    """Whether a node's heaviest subtree may take the node's place."""
    prunes_more = False
    """Whether a node below the root may be a leaf though its subtree would pay."""
    by_impurity = False
    """Whether the cost depends on the criterion, so that a free one hides it."""
    of_classes = False
    """Whether the cost has no meaning for targets."""

    def cost(self, leaf: Leaf, terms: Terms) -> float:
        """What a leaf costs, in units of weight."""
        raise NotImplementedError

    def least_cost(self, terms: Terms) -> float:
        """No leaf costs less. It spares growing subtrees that cannot pay."""
        return float("-inf")


class Collapse(CostRule, axis="collapse", clause="D4"):
    """Pruning by training errors alone, which a learner may do before its own pruning."""


class KeepAll(Collapse):
    name = "none"
    says = "every split were kept"
    prunes = False


class ByTrainingErrors(Collapse):
    name = "training-errors"
    says = "subtrees that do not lower the training errors were collapsed"
    margin = 0.001
    top_down = True
    waives = ("weight-scale", "target-scale")

    def cost(self, leaf: Leaf, terms: Terms) -> float:
        return leaf.errors


class AnyCollapse(FreesStop, KeepAll):
    name = ANY
    says = "subtrees were collapsed by a rule of its own"
    waives = BY_ROWS


class Pruning(CostRule, axis="pruning", clause="T4"):
    """A value of your own needs `name` and `cost`, and may have a `margin`."""

    waives: Waivers = ("perfect-split", *BY_ROWS, "class-order", "target-scale")
    by_impurity = True


class Unpruned(Pruning):
    name = "none"
    says = "nothing were pruned"
    prunes = False
    waives: Waivers = ()


class ByImpurity(Pruning):
    """scikit-learn's, with `ccp_alpha` for `leaf_cost`."""

    name = "impurity"
    says = "subtrees were pruned by their impurity and a cost per leaf"
    waives = ("perfect-split", "target-scale")

    def cost(self, leaf: Leaf, terms: Terms) -> float:
        return leaf.weight * leaf.impurity + self.least_cost(terms)

    def least_cost(self, terms: Terms) -> float:
        return terms.leaf_cost * terms.root.weight


class ByErrors(Pruning):
    name = "errors"
    says = "subtrees were pruned by their errors and a cost per leaf"
    waives: Waivers = ("perfect-split",)
    by_impurity = False

    def cost(self, leaf: Leaf, terms: Terms) -> float:
        return leaf.errors + self.least_cost(terms)

    def least_cost(self, terms: Terms) -> float:
        return terms.leaf_cost * terms.root.errors


class ByErrorsOrMore(ByErrors):
    """rpart's, with `cp` for `leaf_cost`. It stops growing on an estimate of what would pay."""

    name = "errors-or-more"
    says = "subtrees were pruned by their errors, or sooner"
    prunes_more = lenient = True
    # The estimate depends on which child is grown first.
    waives = ("perfect-split", "class-order", "target-scale")


class Pessimistic(Pruning):
    """C4.5's, as Weka's J48 has it."""

    name = "pessimistic"
    says = "subtrees were pruned by C4.5's estimate of their errors"
    waives: Waivers = ("perfect-split", "weight-scale")
    margin = 0.1
    by_impurity = False
    of_classes = True

    def cost(self, leaf: Leaf, terms: Terms) -> float:
        return estimated_errors(leaf.weight, leaf.errors, terms.confidence) if leaf.weight else 0


class PessimisticWithRaising(Pessimistic):
    name = "pessimistic-raising"
    says = "subtrees were pruned and raised as C4.5 does"
    raises = lenient = True
    waives = (*Pessimistic.waives, "best-split", "order-preserving-map")


class AnyPruning(FreesStop, Unpruned):
    name = ANY
    says = "subtrees were pruned by a rule of its own"
    waives = (*BY_ROWS, "target-scale")


def estimated_errors(weight: float, errors: float, confidence: float) -> float:
    """The upper end of a confidence interval for a leaf's errors.

    >>> round(estimated_errors(2, 0, 0.25), 9)  # 2 x (1 - 0.25 ** (1 / 2))
    1.0
    """
    if errors < 1:
        flawless: float = weight * (1 - confidence ** (1 / weight))
        with_one = max(estimated_errors(weight, 1, confidence), 1) - 1
        return errors + flawless + errors * (with_one - flawless)
    if errors + 0.5 >= weight:
        return weight
    z, rate = NormalDist().inv_cdf(1 - confidence), (errors + 0.5) / weight
    reach = z * sqrt(rate * (1 - rate) / weight + (z / (2 * weight)) ** 2)
    return weight * (rate + z * z / (2 * weight) + reach) / (1 + z * z / weight)


class LeafCost(Setting, axis="leaf_cost", clause="T4"):
    """The charge per leaf in `impurity` and `errors`. To free it, free `pruning`."""

    name: float


class LeafCostOf(LeafCost, Amount):
    says = "a leaf cost {}"
    tried = (0,)


class Confidence(Setting, axis="confidence", clause="T4"):
    """The confidence factor in `pessimistic`. To free it, free `pruning`."""

    name: float


class ConfidenceOf(Confidence, Amount):
    says = "the confidence factor were {}"
    tried = (0.25,)
    least = 1e-9
    most = 0.5
