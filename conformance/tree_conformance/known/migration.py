"""Entries of formats 1 and 2 could match on the judge's own words. Those become keys.

The words here are those of the releases that wrote such lists, and never change.
"""

import re
from typing import Any, Final

from reference_tree.shared.fields import Json

_INVARIANTS: Final = {
    "probabilities are not negative and sum to 1": "probabilities-sum-to-one",
    "the label is a likeliest class": "label-is-likeliest",
    "a query gets the same answer wherever it stands in a batch": "batch-position",
    "two hundred rows that one column parts perfectly are answered right": "perfect-split",
    "a node's children together weigh what it weighs": "weight-is-conserved",
    "a query with every value missing gets the root's class shares": "all-missing-query",
    "without gaps, whole weights stay whole": "whole-weights",
    "no admissible candidate beats the chosen split": "best-split",
    "row order does not matter": "row-order",
    "column order does not matter": "column-order",
    "the names and the order of the classes do not matter": "class-names",
    "a whole weight k is k copies of a row": "weight-is-copies",
    "scaling the weights and the limit together changes nothing": "weight-scale",
    "a row of weight zero changes nothing": "zero-weight",
    "a constant column changes nothing": "constant-column",
    "a column with no known value changes nothing": "all-missing-column",
    "an order-preserving map of a column keeps the training rows' answers": "order-preserving-map",
    "an earlier request leaves no trace": "earlier-request",
}
_NODE_TRAITS: Final = {
    "whose exact gain is zero": "zero-gain",
    "was split, though its rows all have one class": "pure",
}
_OF_A_COPY: Final = re.compile(r"(\w+Classifier(?: forest)?): (.*)")
_COPY_CAUSES: Final = {
    "a value far from any threshold": "plain",
    "a gap": "gap",
    "a value on the threshold": "threshold",
    "a value within rounding of the threshold": "rounding",
    "the copy gave answers of shape ": "shape",
}
_BEFORE_THE_LEARNERS_WORDS: Final = re.compile(
    "(the learner failed on a valid request|the adapter broke the protocol):? ?"
    "|the copy failed with "
)
_MISREADINGS: Final = {
    "weights were ignored": "ignores-weights",
    "every weight above zero were 1": "weights-as-flags",
    "a gap were the number 0": "gap-as-zero",
    "the number 0 were a gap": "zero-as-gap",
    "the number -1 were a gap": "minus-one-as-gap",
    "the number -999 were a gap": "minus-999-as-gap",
    "a value named like NA were a gap": "na-as-gap",
    "weights were rounded down": "whole-weights",
    "values were cut to whole numbers": "whole-values",
    "max_depth were one more": "one-level-more",
    "max_depth were one less": "one-level-less",
    "max_depth 0 were no limit": "depth-0-as-no-limit",
    "a branch had to exceed the limit, not just reach it": "exceeds-limit",
    "a branch had to exceed a given limit": "exceeds-given-limit",
}
_WITHDRAWN: Final = {
    r"weights were (rounded|rounded up|capped at [\d,]+)|a weight of zero were 1": "weights",
    r"min_leaf_weight (0 )?were .+": "min-leaf-weight",
    r"max_depth were ignored": "max-depth",
    r"entropy were Gini": "entropy",
    r"values lost their sign": "negative-values",
    r"Gini were entropy|repeated rows counted once|accents were normalised|names .+": None,
    r"the number -?\d+ were a gap|values were (rounded to \d decimals|held in \d+ bits)": None,
    r"the last (row|column) were left out|only the first [\d,]+ (rows|columns) were \w+": None,
}
"""Misreadings that the judge no longer tries, each with a trait of the tables that it alters."""


def _narrow(entry: Json, trait: str | None) -> None:
    when: Any = entry.get("when", [])
    if trait and isinstance(when, list) and trait not in when:
        entry["when"] = [*when, trait]


def _of_message(entry: Json, message: str) -> str:
    """Put into keys what the judge's words said. Returns the rest."""
    if name := _INVARIANTS.get(message.removeprefix("it does not hold that ").rstrip(": ")):
        entry["invariant"] = name
        return ""
    if message == "got [0, 0]":
        _narrow(entry, "tiny-weights")
        return ""
    if message in _NODE_TRAITS:
        _narrow(entry, _NODE_TRAITS[message])
        return ""
    if copy := _OF_A_COPY.fullmatch(message):
        entry["model"], message = copy.groups()
        causes = [key for words, key in _COPY_CAUSES.items() if words.startswith(message)]
        if len(causes) == 1:
            entry["cause"] = causes[0]
            return ""
    if start := _BEFORE_THE_LEARNERS_WORDS.match(message):
        message = message[start.end() :]
    if re.match(r"it exited with status( |$)", message):
        entry["faults"] = ["crash"]
        return ""
    return message


def _of_misreading(entry: Json, words: str) -> None:
    entry["misreads"] = _MISREADINGS.get(words, words)
    for pattern, trait in _WITHDRAWN.items():
        if words not in _MISREADINGS and re.fullmatch(pattern, words):
            del entry["misreads"]
            _narrow(entry, trait)
            entry["everywhere"] = True
            return


def migrated(stored: Json) -> Json:
    """An entry as format 3 has it. What is malformed is left for the reader to refuse."""
    entry = dict(stored)
    faults, message, misreads = map(entry.get, ("faults", "message", "misreads"))
    if isinstance(faults, list) and "protocol" in faults:
        entry["faults"] = [*faults, "crash"]  # A crash used to count as a break of the protocol.
    if isinstance(message, str) and message:
        entry["message"] = _of_message(entry, message)
        if not (entry["message"] or entry.keys() & {"invariant", "model", "when"}):
            entry["everywhere"] = True
    if isinstance(misreads, str):
        _of_misreading(entry, misreads)
    return entry
