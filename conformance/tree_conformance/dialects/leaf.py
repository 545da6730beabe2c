"""What a leaf answers."""

from collections.abc import Sequence

from .settings import ANY, Setting, Waivers


class LeafRule(Setting, axis="leaf", clause="F5"):
    """A value of your own needs `name` and `answer`."""

    waives: Waivers = (
        "all-missing-query",
        "weight-scale",
        "weight-is-copies",
        "class-order",
    )

    def answer(self, weights: Sequence[float]) -> Sequence[float]:
        """Each class's probability, given its training weight in the leaf."""
        whole = sum(weights)
        return [weight / whole for weight in weights]


class ClassShares(LeafRule):
    name = "shares"
    says = "a leaf answered with its class shares"
    waives = ()


class Laplace(LeafRule):
    name = "laplace"
    says = "a leaf added 1 to each class's weight"
    waives = ("all-missing-query", "weight-scale")

    def answer(self, weights: Sequence[float]) -> Sequence[float]:
        return super().answer([weight + 1 for weight in weights])


class AnyLeafRule(LeafRule):
    name = ANY
    says = "a leaf answered by a rule of its own"
    waives = (*LeafRule.waives, "target-shift", "target-scale")
