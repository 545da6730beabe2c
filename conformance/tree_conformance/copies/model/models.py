"""The model that was copied: how to ask it, and what is known of its inside."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from .aliases import Predict, Table
from .answers import Misshapen, as_numbers
from .arrays import Bools, Floats
from .forest import Forest
from .links import IDENTITY, Link


class Unreadable(Exception):
    """The model has no trees that can be read. It can still be searched."""


class Unusable(Exception):
    """The model, the rows or the copy's file cannot be used at all."""


class ModelFailed(Exception):
    """The model itself gave no answer, which is not its copy's fault."""


@dataclass(frozen=True)
class Inside:
    """What a model's trees say."""

    forest: Forest
    link: Link | None = IDENTITY
    """None if the answers do not follow the scores in a known way."""
    averaged: bool = False
    categories: Mapping[int, Sequence[object]] = field(default_factory=dict)
    """By column of the frame that it was fitted to, the category that each code stands for."""
    codes: Mapping[int, Floats] = field(default_factory=dict)
    """By categorical column, the codes that it saw in training, where it keeps them."""
    unstopped: Predict | None = None
    """It predicts with the rounds that early stopping discarded, too."""

    def astray(self, queries: Floats, answers: Floats) -> Bools:
        """Which of the model's answers its trees do not give. One answer tells the base score."""
        link, sums = self.link or IDENTITY, self.forest.sums(queries)
        clearest = np.argmax(link.slope(answers).min(axis=1))
        by_trees = link.moved(answers[clearest], sums - sums[clearest])
        return np.asarray(~(abs(by_trees - answers) <= 1e-3 * abs(answers).max()).all(axis=1))


@dataclass(frozen=True)
class Original:
    predict: Predict
    inside: Inside | None = None
    classes: Sequence[object] | None = None
    """Given where the answers are their probabilities."""
    label: Predict | None = None
    """Given where a label may be other than the likeliest class."""
    names: Sequence[str] | None = None
    notes: tuple[str, ...] = ()
    """What the summary has to say of it."""
    class_counts: Sequence[int] = ()
    """Of a classifier of several outputs. A copy may pad them all to the largest."""

    def answers(self, table: Table, predict: Predict | None = None) -> Floats:
        """A row of numbers for each query."""
        try:
            found = as_numbers(quietly(predict or self.predict, table), table.shape[0])
        except Misshapen:
            raise ModelFailed("its answers are not numbers") from None
        if not np.isfinite(found).all():
            raise ModelFailed("its answers are not finite")
        return self.completed(found)

    def completed(self, answers: Floats) -> Floats:
        """In the model's own columns. Of two classes, the second's probability is enough."""
        if answers.shape[1] == 1 and self.classes is not None and len(self.classes) == 2:
            return np.column_stack([1 - answers, answers])
        most = max(self.class_counts, default=0)
        if most and answers.shape[1] == most * len(self.class_counts):
            return answers[:, (np.arange(most) < np.array(self.class_counts)[:, None]).ravel()]
        return answers


def quietly(predict: Predict, table: object) -> object:
    with warnings.catch_warnings():
        # A model warns of every plain matrix if it knows names, and of every unseen category.
        warnings.simplefilter("ignore")
        try:
            return predict(table)
        except Exception as error:
            raise ModelFailed(said(error)) from error


def said(error: BaseException) -> str:
    """An exception in one line."""
    first = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first:.200}"
