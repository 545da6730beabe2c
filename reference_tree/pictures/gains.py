"""Gain against threshold, for one continuous attribute at one node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, log10
from typing import Final

from ..arithmetic import TOLERANCE
from ..errors import InputError
from ..search import Candidate
from ..thresholds import Cut
from ..working.figures import equation, measurement
from ..working.query import position_of
from ..working.reached import best_of
from ..working.split import SplitWorking
from ..working.text import name
from . import svg
from .svg import ACCENT, GREY, INK, Svg

_MOST_POINTS: Final = 300
_PLOT_WIDTH: Final = 560
_TOP: Final = 64
_BOTTOM: Final = 324


@dataclass(frozen=True)
class _Axis:
    """Stays in fractions until it has pixels, since values may lie beyond the range of floats."""

    ticks: Sequence[Fraction]
    start: float
    end: float

    def at(self, value: Fraction) -> float:
        along = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + float(along) * (self.end - self.start)


def _ticks(low: Fraction, high: Fraction) -> list[Fraction]:
    """A few round numbers that span a range."""
    span = high - low or abs(high) or Fraction(1)
    power = Fraction(10) ** floor(log10(span.numerator) - log10(span.denominator) - 1)
    step = next(power * n for n in (1, 2, 5, 10, 20, 50) if span <= 6 * power * n)
    first, last = floor(low / step), ceil(high / step)
    return [n * step for n in range(first, max(last, first + 1) + 1)]


def _threshold(candidate: Candidate) -> Fraction:
    assert isinstance(candidate.split, Cut)
    return candidate.split.threshold


def _points(working: SplitWorking, attribute: str) -> list[Candidate]:
    at = working.at
    j = position_of(at.table.attributes, attribute)
    if not at.table.attributes[j].continuous:
        raise InputError(f"{attribute!r} is discrete, so it has no thresholds to plot")
    if not at.count(j):
        raise InputError(f"{attribute!r} has no two different values at node {at.number}")
    return at.curve(j, _MOST_POINTS)


def _grid(x: _Axis, y: _Axis) -> Iterator[str]:
    for tick in y.ticks:
        yield svg.line([(x.start, y.at(tick)), (x.end, y.at(tick))], "#d8dee4" if tick else INK)
        yield svg.text(measurement(tick), x.start - 8, y.at(tick) + 4, text_anchor="end")
    for tick in x.ticks:
        yield svg.line([(x.at(tick), y.start), (x.at(tick), y.start + 5)], INK)
        yield svg.text(measurement(tick), x.at(tick), y.start + 20)


def _curve(points: list[Candidate], best: Candidate | None, x: _Axis, y: _Axis) -> Iterator[str]:
    places = [(x.at(_threshold(c)), y.at(Fraction(c.score))) for c in points]
    yield svg.line(places, GREY)
    for candidate, (cx, cy) in zip(points, places):
        fill = INK if candidate.admissible else "#fff"
        yield svg.element(
            "circle", cx=cx, cy=cy, r=3 if len(points) < 60 else 1.5, fill=fill, stroke=INK
        )
    if best:
        cx, cy = places[points.index(best)]
        yield svg.line([(cx, cy), (cx, y.start)], ACCENT)
        yield svg.element("circle", cx=cx, cy=cy, r=5, fill=ACCENT)


def _captions(
    working: SplitWorking, title: str, points: list[Candidate], best: Candidate | None
) -> list[str]:
    heading = f"Node {working.at.number}: rho x gain ({working.options.criterion}) by threshold"
    hollow = "" if all(c.admissible for c in points) else " (hollow: a branch is too light)"
    if best is None:
        return [heading, "no admissible cut gains anything", title + hollow]
    winner = f"best: {title} <= {measurement(_threshold(best))}, with rho x gain"
    return [heading, equation(winner, best.score), title + hollow]


def gain_svg(working: SplitWorking, attribute: str) -> Svg:
    """Each threshold's score, with the attribute's best marked."""
    points = _points(working, attribute)
    best = next(iter(best_of(points)), None)
    highest = max(Fraction(c.score) for c in points)
    y = _Axis(_ticks(Fraction(0), highest if highest > TOLERANCE else Fraction(1)), _BOTTOM, _TOP)
    ticks = _ticks(_threshold(points[0]), _threshold(points[-1]))
    heading, verdict, label = captions = _captions(working, name(attribute), points, best)
    slot = svg.text_width(map(measurement, ticks)) + 12
    margin = max(svg.text_width(map(measurement, y.ticks)), slot / 2) + 24
    across = max(_PLOT_WIDTH, slot * len(ticks), svg.text_width(captions))
    x, middle = _Axis(ticks, margin, margin + across), margin + across / 2
    parts = [
        svg.text(heading, middle, 24, font_weight="bold"),
        svg.text(verdict, middle, 44, fill=ACCENT),
        svg.text(label, middle, _BOTTOM + 42),
        *_grid(x, y),
        *_curve(points, best, x, y),
    ]
    return svg.document(parts, (ceil(across + 2 * margin), _BOTTOM + 56), heading)
