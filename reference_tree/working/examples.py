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
    note = (
        "Each figure that the article prints stands beside the exact one. The working follows.\n"
        "The article counts the 160 g apple on the low side of 155, so the figures that it prints\n"
        "for 155 are those of 165. At 155 both sides are pure, and its conclusion stands."
    )
    figures.append(_threshold(working, "155"))
    yield Replay("1.3", "the best threshold for ten fruits", note, tuple(figures), (working,))


def _simple_methods() -> Iterator[Replay]:
    weights = [120, 130, 140, 170, 240, None]
    colours = ["green", "green", None, "red", "green", "red"]
    table = to_table({"weight": weights, "colour": colours, "fruit": ["pear"] * 3 + ["apple"] * 3})
    note = (
        "The article gives no table, so here are six fruits, of 120, 130, 140, 170 and 240 g and\n"
        "one that was not weighed. The third has no colour; three of the others are green."
    )
    yield Replay("2.3", "deletion", note, (), (explain_split(table, missing="delete"),))
    for average, note in (
        ("mean", "The same fruits. The mean is (120 + 130 + 140 + 170 + 240) / 5."),
        ("median", "The same fruits. The median is the third of the five known weights."),
    ):
        working = explain_split(table, missing=average)
        yield Replay("2.3", f"filling with the mode and the {average}", note, (), (working,))


def _methods() -> Iterator[Replay]:
    yield from _simple_methods()
    table = article.COLOURED_FRUITS
    working, tree = explain_split(table, missing="surrogate"), fit(table, missing="surrogate")
    queries = [explain_prediction(tree, {"colour": colour}) for colour in ("red", "green", "blue")]
    note = (
        "The article gives no colours, so here the pears are green, as is one apple.\n"
        "An unweighed red fruit joins the apples and a green one the pears, as the article says.\n"
        "A colour that training never saw takes the heaviest branch."
    )
    figures = (_threshold(working, "155"),)
    yield Replay("2.3", "colour stands in for weight", note, figures, (working, *queries))
    working = explain_split(article.ALLOCATION)
    note = "The ten fruits divide 40 to 60, so these are other fruits, which divide 80 to 20."
    allocated = (_threshold(working, "155"), *_shares(working, "0.8", "0.2"))
    yield Replay("2.3", "an unweighed fruit takes both branches", note, allocated, (working,))


def _choosing() -> Iterator[Replay]:
    working, figures = explain_split(article.LIBRARY), []
    printed = [("0.9", "0.3", "0.27"), ("0.95", "0.25", "0.24"), ("1.0", "0.22", "0.22")]
    for title, (rho, gain, score), of in zip(
        ("year", "major", "days"), printed, working.attributes
    ):
        figures += [
            Comparison(f"{title}: rho", rho, of.rho),
            Comparison(f"{title}: gain", gain, of.candidates[0].gain),
            Comparison(f"{title}: rho x gain", score, of.candidates[0].score),
        ]
    note = "The article gives the gains without data. These 100 students are made to yield them."
    yield Replay("Q1", "choosing among attributes with gaps", note, tuple(figures), (working,))


def _dividing() -> Iterator[Replay]:
    working = explain_split(article.STUDENTS_WITH_GAPS)
    note = "Years 1-2 against years 3-4 is the year as a continuous attribute, cut at 2.5."
    figures = tuple(_shares(working, "2/3", "1/3"))
    yield Replay("Q2", "a training row lacks the attribute", note, figures, (working,))


def _predicting() -> Iterator[Replay]:
    working = explain_prediction(fit(article.STUDENTS), {})
    (low, high), (often_low, _), (often_high, _) = working.paths, *working.answers
    figures = (
        Comparison("weight of the path to years 1-2", "2/3", low.weight),
        Comparison("weight of the path to years 3-4", "1/3", high.weight),
        Comparison("years 1-2 borrow often", "0.9", often_low),
        Comparison("years 3-4 borrow often", "0.4", often_high),
        Comparison("first term", "0.6", low.weight * often_low),
        Comparison("second term", "0.133", high.weight * often_high),
        Comparison("the new student borrows often", "0.733", working.probabilities[0]),
    )
    note = "The tree is that of the 90 students of Q2 whose year is known."
    yield Replay("Q3", "a query lacks the attribute", note, figures, (working,))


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
