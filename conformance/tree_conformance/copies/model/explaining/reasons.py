"""The usual reasons for which a copy differs everywhere. One is given if it fits all trials."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from ..arrays import Floats, batches
from ..links import EXPONENTIAL, IDENTITY, LOGISTIC, SOFTMAX, Link
from ..models import ParsedModel
from ..pair import ModelAndCopy, Trials

Theory = tuple[str, Floats]
"""A reason, and the answers that the copy would give for it."""

_FEWEST_ANSWERS: Final = 5
"""With fewer answers to go by, a wrong leaf can look like another scale."""


def _listed(numbers: Floats) -> str:
    return ", ".join(f"{number:.4g}" for number in numbers)


def _distinct(answers: Floats) -> int:
    return len(np.unique(answers, axis=0))


def _clearest(trials: Trials, link: Link) -> Trials:
    """The trial whose scores can be told most exactly from its answers."""
    slopes = np.minimum(link.slope(trials.expected), link.slope(trials.got)).min(axis=1)
    return trials.at(np.array([np.argmax(np.where(trials.differs, slopes, -np.inf))]))


def _order(trials: Trials) -> Iterator[Theory]:
    columns = trials.expected.T
    order = [int(abs(columns - own).sum(axis=1).argmin()) for own in trials.got.T]
    if sorted(order) == list(range(len(order))) != order:
        yield f"the copy gives the classes or outputs in the order {order}", columns[order].T


def _offset(trials: Trials, link: Link) -> Iterator[Theory]:
    if _distinct(trials.expected) < 2:  # Any fault in a constant model looks like one.
        return
    one = _clearest(trials, link)
    change = link.change(one.expected, one.got)[0]
    shown = change[1:] - change[0] if link is SOFTMAX and len(change) == 2 else change
    what = "answer" if link is IDENTITY else "score"
    said = f"every {what} is off by a constant offset of {_listed(shown)}"
    yield said, link.moved(trials.expected, change)


def _other_link(trials: Trials, link: Link) -> Iterator[Theory]:
    """The copy's scores or answers are a multiple of the model's, or it has another link."""
    expected, got = trials.expected, trials.got
    if _distinct(expected) < _FEWEST_ANSWERS:
        return
    # Of two classes only the second is looked at, since the first may be made up from it.
    if is_binary := link is SOFTMAX and expected.shape[1] == 2:
        expected, got, link = expected[:, 1:], got[:, 1:], LOGISTIC
    theories = {}
    for own, what in ((IDENTITY, "answers"), (link, "scores, before the link function,")):
        scale = np.median(np.nan_to_num(own.scores(got) / own.scores(expected), nan=1))
        theories[f"the copy's {what} are {scale:.4g} times the model's"] = own.answers(
            scale * own.scores(expected)
        )
    for other in (IDENTITY, LOGISTIC, SOFTMAX, EXPONENTIAL):
        said = f"the copy applies {other.name} where the model applies {link.name}"
        theories[said] = other.answers(link.scores(expected))
    for said, answers in theories.items():
        yield said, np.column_stack([1 - answers, answers]) if is_binary else answers


def _runs(count: int) -> list[tuple[int, int]]:
    """The starts and ends of the runs of trees that get lost: each one, the first and the last."""
    runs = [(end - 1, end) for end in range(count, 0, -1)]
    runs += [run for cut in range(1, count) for run in ((cut, count), (0, cut))]
    return [run for run in dict.fromkeys(runs) if run != (0, count)]


def _lost_trees(trials: Trials, parsed: ParsedModel, link: Link) -> Iterator[Theory]:
    forest, count = parsed.forest, len(parsed.forest.roots)
    worst = trials.worst(4)
    sums = forest.added(forest.ends(worst.queries)).cumsum(axis=1)
    sums = np.concatenate([np.zeros_like(sums[:, :1]), sums], axis=1)
    ends = forest.ends(trials.queries)
    for start, end in _runs(count):
        # A forest that lacks some trees may average the others.
        for scale in (1, count / (count - end + start)) if parsed.averaged else (1,):
            scores = link.scores(worst.expected) - sums[:, end] + sums[:, start]
            if worst.fit(link.answers(scale * scores)).all():
                parts = batches(len(ends), (end - start) * forest.outputs)
                lost = [forest.added(ends[rows, start:end]).sum(axis=1) for rows in parts]
                scores = link.scores(trials.expected) - np.concatenate(lost)
                trees = f"tree {start}" if end == start + 1 else f"trees {start} to {end - 1}"
                said = f"the copy is missing {trees}, of the model's {count}"
                yield said, link.answers(scale * scores)


def _theories(pair: ModelAndCopy, trials: Trials, link: Link) -> Iterator[Theory]:
    parsed = pair.original.parsed
    yield from _order(trials)
    if parsed and parsed.unstopped:
        said = "the copy has extra trees: the rounds that early stopping discarded"
        yield said, pair.expected(trials.queries, parsed.unstopped)
    if parsed:
        yield from _lost_trees(trials, parsed, link)
    for own in dict.fromkeys([IDENTITY, link]):
        yield from _offset(trials, own)
    yield from _other_link(trials, link)


def usual_reason(pair: ModelAndCopy, trials: Trials, link: Link) -> str | None:
    """The first theory that predicts the copy's answer in every trial, in words."""
    for reason, predicted in _theories(pair, trials, link):
        # Where the difference is small, any theory would pass within the slack.
        left = trials._replace(expected=predicted).excess
        if left.max() < trials.excess.max() / 4 and trials.fit(predicted).all():
            return f"the answers are as if {reason}"
    return None
