"""The axes along which learners differ, each with the clause that it departs from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class Axis:
    """One choice that a learner makes."""

    name: str
    clause: str
    values: Mapping[object, str]
    """Each value with the words that complete "as if ...". The article's comes first."""
    numeric: bool = False
    """Whether any number of 0 or more is a value. Those listed are the ones `probe` tries."""
    lenient: object = ()
    """A value that allows all that a value listed before it does, and more."""


_AXES: Final = (
    Axis(
        "criterion",
        "C6",
        {
            "gini": "splits were scored by Gini unless told otherwise",
            "entropy": "splits were scored by entropy unless told otherwise",
            "gain-ratio": "attributes were compared by gain ratio",
            "c4.5": "attributes were compared by gain ratio, with C4.5's filters",
        },
    ),
    Axis(
        "threshold",
        "C2",
        {
            "midpoint": "the threshold were the midpoint",
            "lower-value": "the threshold were the lower of the two values",
            "training-value": "the midpoint were lowered to a value of the training table",
        },
    ),
    Axis(
        "equality",
        "C3",
        {
            "low": "a value equal to the threshold took the first branch",
            "high": "a value equal to the threshold took the second branch",
        },
    ),
    Axis(
        "precision",
        "D12",
        {"float64": "values were held in float64", "float32": "values were rounded to float32"},
    ),
    Axis(
        "least_gap",
        "C2",
        {
            0: "any two distinct values could be separated",
            1e-7: "values within 1e-7 of each other were never separated",
            1e-5: "values within 1e-5 of each other were never separated",
        },
        numeric=True,
    ),
    Axis(
        "epsilon",
        "A2",
        {0: "comparisons allowed for rounding alone", 1e-6: "comparisons allowed 1e-6 of slack"},
        numeric=True,
        lenient=1e-6,
    ),
    Axis(
        "discrete",
        "D8",
        {
            "multiway": "each value had a branch",
            "two-groups": "values were split into two groups",
            "sorted-groups": "values were split into two groups, sorted by share if two classes",
        },
        lenient="sorted-groups",
    ),
    Axis(
        "absent_value",
        "D9",
        {
            "missing": "a value that the node never saw counted as missing",
            "empty-leaf": "a value that the node never saw got the node's own answer",
            "either-group": "values that the node never saw joined one of the two groups",
        },
        lenient="either-group",
    ),
    Axis(
        "prepare",
        "M1",
        {
            "none": "the table were used as given",
            "delete": "incomplete rows were left out",
            "mean": "gaps were filled with the mean",
            "median": "gaps were filled with the median",
        },
    ),
    Axis(
        "gap_score",
        "F2",
        {
            "rho": "gain were discounted by rho",
            "known-only": "rho were left out",
            "shared-first": "rows with a gap were shared out before scoring",
            "each-side": "rows with a gap were tried on each side",
        },
    ),
    Axis(
        "gap_training",
        "F3",
        {
            "fractional": "a row with a gap were shared among the branches",
            "surrogate": "a row with a gap followed surrogates",
            "surrogate-by-rows": "a row with a gap followed surrogates sized in rows",
            "learned-side": "rows with a gap went to the side that scored best",
            "heaviest": "a row with a gap went whole to the heaviest branch",
            "dropped": "a row with a gap went down no branch",
        },
    ),
    Axis(
        "gap_query",
        "F4",
        {
            "multi-path": "a query with a gap followed every path",
            "pooled": "the leaves' counts were pooled",
            "stop": "a query with a gap stopped at the node",
            "heaviest": "a query with a gap took the heaviest child",
            "surrogate": "a query with a gap were routed like a training row",
            "surrogate-then-rows": "a query that no surrogate places took the child with more rows",
            "stored-side": "a query with a gap took the side that training rows with a gap took",
        },
    ),
    Axis(
        "zero_gain",
        "D4",
        {"stop": "a split had to gain something", "split": "a split could gain nothing"},
        lenient="split",
    ),
    Axis(
        "collapse",
        "D4",
        {
            "none": "every split were kept",
            "training-errors": "subtrees that mend no training error were collapsed",
        },
    ),
    Axis(
        "limit_counts",
        "D6",
        {"weight": "the leaf limit counted weight", "rows": "the leaf limit counted rows"},
    ),
    Axis(
        "min_leaf_weight",
        "D7",
        {
            "unit": "the default leaf limit were the unit",
            0: "there were no leaf limit by default",
            1: "the default leaf limit were always 1",
            2: "the default leaf limit were 2",
        },
        numeric=True,
    ),
    Axis(
        "max_depth",
        "D5",
        {None: "depth had no limit by default", 30: "depth were limited to 30 by default"},
        numeric=True,
    ),
    Axis(
        "zero_weight",
        "D11",
        {
            "absent": "a row of weight zero were absent",
            "undefined": "rows of weight zero had no defined effect",
        },
        lenient="undefined",
    ),
)

AXES: Final = {axis.name: axis for axis in _AXES}
