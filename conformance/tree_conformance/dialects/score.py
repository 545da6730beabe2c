"""What ranks splits: the criterion, and the parts that C4.5 adds to gain ratio."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import inf, log2
from operator import add

from reference_tree import impurity
from reference_tree.gain import gain

from ..clauses import Clause
from ..engine import EntropySweep, GiniSweep, NodeRows, RoughSweep, Scored, Sweep, admissible_cuts
from .settings import ANY, Freedom, Setting, Situation, Waivers

Branches = Sequence[Sequence[float]]


class Score(Setting, axis="criterion", clause="C6"):
    """A value of your own needs `name` and `score`."""

    waives: Waivers = (
        "weight-is-copies",
        "weight-scale",
        "class-order",
        "column-order-below",
        "target-shift",
        "target-scale",
    )
    measure = "score"
    exact: str | None = None
    """The reference's criterion that has the same gain, by which a zero is told exactly."""
    is_impurity = False
    """Whether it is the fall in an impurity. Any other is compared relative to its own size."""
    ratio = False
    """Whether attributes are compared by gain over split information."""
    filtered = False
    """Whether C4.5's three filters apply, whatever their own axes say."""

    def score(self, branches: Branches) -> float:
        """What a split is worth, given each branch's class weights. Zero or less is no gain.

        Rows with a gap are not in the branches: `gap_score` decides what they do to the score.
        """
        raise NotImplementedError

    def admits(self, rows: NodeRows, branches: Iterable[list[int]]) -> bool:
        """Whether a node's rows may be divided so."""
        return True

    def sweep(self, rows: NodeRows) -> Sweep:
        """What scores all of a node's cuts."""
        return _OneByOne(rows, self.score)

    def rough(self, rows: NodeRows) -> Sweep | None:
        """A quicker and less exact one, if there is any."""
        return None


class _OneByOne(Sweep):
    def __init__(self, node: NodeRows, score: Callable[[Branches], float]) -> None:
        super().__init__(node)
        self.labels, self.totals = node.table.labels, [0.0] * len(node.class_parts)
        self._score, self._weight = score, float(node.weight())

    def gain(self, branches: Branches) -> float:
        weights = [[count * self._weight for count in b] for b in branches if any(b)]
        return sum(map(sum, branches)) * float(self._score(weights)) if weights[1:] else 0.0

    def _prefixes(self, rows: Iterable[int]) -> list[list[float]]:
        found = [self.totals]
        for i in rows:
            found.append(list(map(add, found[-1], self.counts([i]))))
        return found[1:]

    def cuts(
        self, rows: list[int], rank: list[int], least: int, floor: float, margin: float = inf
    ) -> Scored:
        below, above = self._prefixes(rows), self._prefixes(rows[::-1])[::-1]
        allowed = admissible_cuts(self.node.parts.__getitem__, rows, least)
        distinct = (p for p in allowed if rank[rows[p]] != rank[rows[p + 1]])
        scored = ((p, self.gain([below[p], above[p + 1]])) for p in distinct)
        return [(p, one) for p, one in scored if one >= floor]


class Gini(Score):
    name = "gini"
    says = "splits were scored by Gini unless told otherwise"
    waives: Waivers = ()
    departs: tuple[Clause, ...] = ("C4",)
    measure = "gain"
    exact = "gini"
    is_impurity = True

    def score(self, branches: Branches) -> float:
        return float(gain(branches, impurity.gini))

    def sweep(self, rows: NodeRows) -> Sweep:
        return GiniSweep(rows)

    def rough(self, rows: NodeRows) -> Sweep | None:
        return RoughSweep(rows)


class Entropy(Score):
    name = "entropy"
    says = "splits were scored by entropy unless told otherwise"
    waives: Waivers = ()
    departs: tuple[Clause, ...] = ("C4",)
    measure = "gain"
    exact = "entropy"
    is_impurity = True

    def score(self, branches: Branches) -> float:
        return float(gain(branches, impurity.entropy))

    def sweep(self, rows: NodeRows) -> Sweep:
        return EntropySweep(rows)


class GainRatio(Entropy):
    name = "gain-ratio"
    says = "attributes were compared by gain ratio"
    waives: Waivers = ("best-split",)
    departs: tuple[Clause, ...] = ("C6", "C7")
    measure = "gain ratio"
    ratio = True


class C45(GainRatio):
    name = "c4.5"
    says = "attributes were compared by gain ratio, with C4.5's filters"
    waives = ("best-split", "weight-is-copies", "weight-scale")
    departs = ("C6", "C7", "D6", "D10")
    filtered = True


class AnyScore(Gini):
    name = ANY
    says = "it had a score of its own"
    departs = ("C7", "C6")
    waives = ("best-split", *Score.waives)

    def frees(self, at: Situation) -> Freedom:
        return Freedom.CHOICE


class Approximated(Setting, axis="approximated", clause="R2"):
    """A criterion of regression whose splits the learner only approximates, as boosters do."""


class NoneApproximated(Approximated):
    name = None
    says = "every criterion chose its splits exactly"


class AbsoluteErrorApproximated(Approximated):
    name = "absolute_error"
    says = "under absolute error its splits were only approximate"


class RatioPicks(Setting, axis="ratio_picks", clause="C7"):
    cuts = False
    """Whether an attribute offers its split of highest gain ratio, not of highest gain."""


class RatioPicksAttribute(RatioPicks):
    name = "attribute"
    says = "gain picked each attribute's split, and gain ratio the attribute"


class RatioPicksSplit(RatioPicks):
    name = "split"
    says = "gain ratio picked each attribute's split too"
    cuts = True


class AnyRatioPicks(RatioPicks):
    name = ANY
    says = "gain ratio picked splits in a way of its own"

    def frees(self, at: Situation) -> Freedom:
        return Freedom.CHOICE if at.ranks_by_ratio else Freedom.NONE


class SplitInformation(Setting, axis="split_information", clause="C6"):
    def sizes(self, branches: list[float], gaps: float) -> list[float]:
        """The shares whose entropy divides the gain."""
        return [*branches, gaps]


class WithGaps(SplitInformation):
    name = "with-gaps"
    says = "split information counted the gaps as one more branch"


class OfKnownRows(SplitInformation):
    name = "known-only"
    says = "split information were that of the known rows"

    def sizes(self, branches: list[float], gaps: float) -> list[float]:
        return [size / sum(branches) for size in branches]


class AnySplitInformation(SplitInformation):
    name = ANY
    says = "split information treated gaps in a way of its own"

    def frees(self, at: Situation) -> Freedom:
        return Freedom.CHOICE if at.ranks_by_ratio and at.has_gaps else Freedom.NONE


class _Filter(Setting):
    """One of C4.5's filters, as Weka's J48 applies it. Each is an axis with the same values."""

    on = False

    def __init_subclass__(cls, axis: str = "", clause: Clause | None = None) -> None:
        super().__init_subclass__(axis, clause)
        if axis:
            here = {"__module__": __name__}
            waives, rule = ("best-split", "weight-is-copies", "weight-scale"), cls.says
            for name, says in (("off", f"it were not so that {rule}"), ("on", rule)):
                traits = {"on": True, "waives": waives} if name == "on" else {}
                type(name, (cls,), {"name": name, "says": says, **traits, **here})
            type(ANY, (cls,), {"name": ANY, "waives": waives, **here})

    def frees(self, at: Situation) -> Freedom:
        return Freedom.CHOICE | Freedom.STOP if self.free else Freedom.NONE


class MeanGainFilter(_Filter, axis="mean_gain_filter", clause="C7"):
    says = "only attributes of mean gain or more competed"
    below_mean = 0.001
    """An attribute competes if its gain is no further than this below the mean gain."""

    def counts(self, rows: NodeRows, attribute: int) -> bool:
        """An attribute with very many values is left out of the mean, unless all are like it."""
        size, attributes = len(rows.table.rows), rows.table.attributes
        many = [not a.continuous and 10 * len(a.values) >= 3 * size for a in attributes]
        return not many[attribute] or all(many)


class CutPenalty(_Filter, axis="cut_penalty", clause="C6"):
    says = "a continuous attribute paid for having a choice of cuts"

    def charge(self, cuts: int, weight: Fraction) -> float:
        return log2(max(cuts, 1)) / float(weight)


class SideLimit(_Filter, axis="side_limit", clause="D6"):
    says = "each side of a cut needed a tenth of the known weight per class"

    def least(self, known: Fraction, classes: int, limit: Fraction) -> Fraction:
        tenth = known / (10 * classes)
        return limit if tenth <= limit else min(tenth, Fraction(25))
