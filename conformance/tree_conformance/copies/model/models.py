"""The model that was copied: how to ask it, and what its trees were read to be."""

import copy
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from .aliases import Model, Predict, Table
from .answers import Labels, Unanswered, as_labels, as_numbers
from .arrays import Floats
from .forest import Forest
from .links import IDENTITY, Link


class Unreadable(Exception):
    """The model has no trees, or they were misread, or too few of their nodes can be checked."""


class Unusable(Exception):
    """The model, the rows or the copy's file cannot be used at all."""


class ModelFailed(Exception):
    """The model itself gave no answer, which is not its copy's fault."""


@dataclass(frozen=True)
class ParsedModel:
    """A model's trees as they were read from its library, and how they make an answer."""

    forest: Forest
    link: Link = IDENTITY
    averaged: bool = False
    categories: Mapping[int, Sequence[object]] = field(default_factory=dict)
    """By column of the frame that it was fitted to, the category that each code stands for."""
    codes: Mapping[int, Floats] = field(default_factory=dict)
    """By categorical column, the codes that it saw in training, where it keeps them."""
    unstopped: Predict | None = None
    """It predicts with the rounds that early stopping discarded, too."""

    names: Sequence[str] | None = None
    classes: range | None = None
    """Their positions, if a booster predicts their probabilities. A bare one names no classes."""
    decode: Predict | None = None
    """From a matrix of codes to the categories themselves, for a model that takes only those."""
    notes: tuple[str, ...] = ()
    """What the summary has to say of it."""

    def without_link(self) -> "ParsedModel":
        """The same trees, answering with their plain sums as `decision_function` does."""
        forest = copy.copy(self.forest)
        if forest.output.min() == 1:  # Of two classes, only the second has a score.
            forest.outputs, forest.output = 1, forest.output - 1
        return replace(self, forest=forest, link=IDENTITY, classes=None)


@dataclass(frozen=True)
class Original:
    """The model, with the one method by which it is compared."""

    model: Model
    method: str
    predict: Predict
    """That method."""
    label: Predict | None
    """The model's own `predict`, unless it is a bare booster or a function."""
    shares: Predict | None
    """It gives the probabilities of the classes."""
    classes: Sequence[Labels]
    """For each output of a classifier, its classes."""
    parsed: ParsedModel | None

    @property
    def gives_labels(self) -> bool:
        """Whether its labels are themselves what is compared."""
        return self.method == "predict" and self.label is not None

    @property
    def gives_shares(self) -> bool:
        """Whether probabilities are what is compared."""
        is_booster = self.label is None and bool(self.classes)
        return self.method == "predict_proba" or is_booster

    def answers(self, table: Table, predict: Predict | None = None) -> Floats:
        """The model's row of numbers for each query."""
        try:
            found = self.numbers(quietly(predict or self.predict, table), table.shape[0])
        except Unanswered:
            raise ModelFailed("its answers are not numbers") from None
        if not np.isfinite(found).all():
            raise ModelFailed("its answers are not finite")
        return found

    def numbers(self, given: object, count: int) -> Floats:
        """The model's answers or the copy's, as a row for each query in the model's own columns."""
        if self.gives_labels and self.classes:
            # A label counts as its position among the classes, and any other answer as -1.
            known = np.concatenate(self.classes).tolist()
            codes = {key: code for code, one in enumerate(known) for key in (one, str(one))}
            labels = as_labels(given, count)
            given = np.reshape(
                [codes.get(one, codes.get(str(one), -1)) for one in labels.flat], labels.shape
            )
        answers = as_numbers(given, count, self.classes)
        counts = np.array([len(own) for own in self.classes if self.gives_shares])
        # Fitted to one class, a booster still gives two probabilities.
        is_binary = counts.tolist() == [2] or (self.parsed and self.parsed.classes == range(2))
        if answers.shape[1] == 1 and is_binary:  # The second class's probability is enough.
            return np.column_stack([1 - answers, answers])
        if len(counts) > 1 and answers.shape[1] == counts.max() * len(counts):
            # A copy may pad the classes of each output to the largest number.
            return answers[:, (np.arange(counts.max()) < counts[:, None]).ravel()]
        return answers


def quietly(predict: Predict, table: object) -> object:
    """Ask the model. Whatever it raises becomes `ModelFailed`."""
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
