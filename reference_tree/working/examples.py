"""The examples of 连续值和缺失值详解 ("Continuous and missing values explained"), worked again."""

from collections.abc import Callable, Iterator
from typing import Final

from .. import article
from ..api import fit, to_table
from ..arithmetic import exact
from ..errors import InputError
from ..thresholds import Cut
from .query import explain_prediction
from .replay import Comparison, Replay
from .split import SplitWorking, explain_split
from .tree_text import outline


def _threshold(working: SplitWorking, printed: str) -> Comparison:
    cut = working.winner and working.winner.split
    assert isinstance(cut, Cut)
    return Comparison("best threshold", printed, cut.threshold)


def _shares(working: SplitWorking, *printed: str) -> Iterator[Comparison]:
    (first, *_), sides = working.journeys, ("low", "high")
    for side, text, branch in zip(sides, printed, working.branches):
        yield Comparison(f"share of the {side} side", text, branch.share)
    for side, text, weight in zip(sides, printed, first.arrivals.values()):
        yield Comparison(f"an incomplete row's weight on the {side} side", text, weight)


def _continuous() -> Iterator[Replay]:
    working = explain_split(article.FRUITS)
    worked = {cut.split: cut for cut in working.attributes[0].candidates}
    figures = [Comparison("Gini of all ten", "0.48", working.impurity)]
    for threshold in (155, 165):
        cut = worked[Cut(0, exact(threshold))]
        figures += [
            Comparison(f"at {threshold}: Gini of the low side", "0.32", cut.impurities[0]),
            Comparison(f"at {threshold}: Gini of the high side", "0", cut.impurities[1]),
            Comparison(f"at {threshold}: weighted Gini", "0.16", cut.weighted_impurity),
            Comparison(f"at {threshold}: gain", "0.32", cut.gain),
        ]
    yield Replay(
        "1.3",
        "候选分裂点, 基尼指数",
        "the best threshold for ten fruits",
        "The table is the article's. Each figure that it prints stands beside the exact one.\n"
        "The article counts the 160 g apple on the low side of 155, so the figures that it prints\n"
        "for 155 are those of 165. At 155 both sides are pure, and its conclusion stands.",
        article.FRUITS,
        (*figures, _threshold(working, "155")),
        (working,),
    )


def _simple_methods() -> Iterator[Replay]:
    weights = [120, 130, 140, 170, 240, None]
    colours = ["green", "green", None, "red", "green", "red"]
    table = to_table({"weight": weights, "colour": colours, "fruit": ["pear"] * 3 + ["apple"] * 3})
    for missing, term, title, note in (
        (
            "delete",
            "直接删除",
            "deletion",
            "The article gives no table, so these six fruits are ours. A ? is a missing value.",
        ),
        (
            "mean",
            "众数, 均值",
            "filling with the mode and the mean",
            "The same fruits. The mean is (120 + 130 + 140 + 170 + 240) / 5.",
        ),
        (
            "median",
            "众数, 中位数",
            "filling with the mode and the median",
            "The same fruits. The median is the third of the five known weights.",
        ),
    ):
        yield Replay("2.3", term, title, note, table, (), (explain_split(table, missing=missing),))


def _methods() -> Iterator[Replay]:
    yield from _simple_methods()
    table = article.COLOURED_FRUITS
    working, tree = explain_split(table, missing="surrogate"), fit(table, missing="surrogate")
    queries = [explain_prediction(tree, {"colour": colour}) for colour in ("red", "green", "blue")]
    yield Replay(
        "2.3",
        "替代分裂",
        "colour stands in for weight",
        "The article gives no colours, so here the pears are green, as is one apple.\n"
        "An unweighed red fruit joins the apples and a green one the pears, as the article says.\n"
        "A colour that training never saw takes the heaviest branch.",
        table,
        (_threshold(working, "155"),),
        (working, *queries),
    )
    working = explain_split(article.ALLOCATION)
    yield Replay(
        "2.3",
        "概率分配",
        "an unweighed fruit takes both branches",
        "The ten fruits divide 40 to 60, so these are other fruits, which divide 80 to 20.",
        article.ALLOCATION,
        (_threshold(working, "155"), *_shares(working, "0.8", "0.2")),
        (working,),
    )


def _choosing() -> Iterator[Replay]:
    working, figures = explain_split(article.BORROWERS, criterion="entropy"), []
    printed = [("0.9", "0.3", "0.27"), ("0.95", "0.25", "0.24"), ("1.0", "0.22", "0.22")]
    for title, (rho, gain, score), of in zip(
        ("year", "major", "days"), printed, working.attributes
    ):
        figures += [
            Comparison(f"{title}: rho", rho, of.rho),
            Comparison(f"{title}: gain", gain, of.candidates[0].gain),
            Comparison(f"{title}: rho x gain", score, of.candidates[0].score),
        ]
    yield Replay(
        "Q1",
        "信息增益, 有效比例",
        "choosing among attributes with gaps",
        "The article follows 100 students through Q1 to Q3, and gives figures but no table.\n"
        "This one is ours, made to yield them all. A ? is a missing value.\n"
        "Gain is information gain here, as in the article: the fall in entropy, in bits.\n"
        "It comes from logarithms, so the three gains match the article's only when rounded.",
        article.BORROWERS,
        tuple(figures),
        (working,),
    )


def _dividing() -> Iterator[Replay]:
    working = explain_split(article.BORROWERS, criterion="entropy")
    yield Replay(
        "Q2",
        "概率分配法",
        "a training row lacks the attribute",
        "The students and the split are those of Q1. The low side is years 1-2, and the high side\n"
        "years 3-4. The working ends with the ten students whose year is missing.",
        article.BORROWERS,
        tuple(_shares(working, "2/3", "1/3")),
        (working,),
    )


def _predicting() -> Iterator[Replay]:
    tree = fit(article.BORROWERS, criterion="entropy")
    lawyer = explain_prediction(tree, {"year": "1-2", "major": "law", "days": 7})
    working = explain_prediction(tree, {"major": "art", "days": 7})
    (low, high), (often_low, _), (often_high, _) = working.paths, *working.answers
    figures = (
        Comparison("the leaf of years 1-2, law: often", "0.8", lawyer.probabilities[0]),
        Comparison("the leaf of years 1-2, law: rarely", "0.2", lawyer.probabilities[1]),
        Comparison("weight of the path to years 1-2", "2/3", low.weight),
        Comparison("weight of the path to years 3-4", "1/3", high.weight),
        Comparison("its leaf in years 1-2: often", "0.9", often_low),
        Comparison("its leaf in years 3-4: often", "0.4", often_high),
        Comparison("first term", "0.6", low.weight * often_low),
        Comparison("second term", "0.133", high.weight * often_high),
        Comparison("the new student borrows often", "0.733", working.probabilities[0]),
    )
    yield Replay(
        "Q3",
        "多路径探索, 加权汇总",
        "a query lacks the attribute",
        "The students of Q1 and Q2 grow the tree below. Each group of years is split once more,\n"
        "where the article has one leaf for each. With only those two leaves the answer would be\n"
        "the share of all 100 students who borrow often, and that cannot be 0.733.\n"
        "The first query shows the leaf of 0.8 and 0.2. The second is the article's new student.",
        article.BORROWERS,
        figures,
        (outline(tree), lawyer, working),
    )


SECTIONS: Final[dict[str, Callable[[], Iterator[Replay]]]] = {
    "1.3": _continuous,
    "2.3": _methods,
    "Q1": _choosing,
    "Q2": _dividing,
    "Q3": _predicting,
}


def explain_article(section: str | None = None) -> tuple[Replay, ...]:
    """The examples of one section, or of them all.

    >>> explain_article("Q3")[0].comparisons[-1].verdict
    'rounded'
    """
    if section is not None and section.upper() not in SECTIONS:
        raise InputError(
            f"no example in section {section!r:.40}; choose from {', '.join(SECTIONS)}"
        )
    chosen = SECTIONS if section is None else [section.upper()]
    return tuple(replay for key in chosen for replay in SECTIONS[key]())
