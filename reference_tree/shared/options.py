"""Checking the options that a user gave."""

from collections.abc import Collection
from numbers import Integral
from typing import Any

from ..arithmetic import exact
from ..errors import InputError
from ..impurity import CRITERIA
from ..missing import METHODS
from ..tree import Options


def check_choice(name: str, given: object, choices: Collection[str]) -> None:
    if given not in list(choices):
        raise InputError(f"{name} is {given!r:.40}; choose from {', '.join(choices)}")


def checked_options(
    criterion: str = Options.criterion,
    missing: str = Options.missing,
    max_depth: Any = None,
    min_leaf_weight: Any = None,
) -> Options:
    """Options that either engine can grow a tree by."""
    check_choice("criterion", criterion, CRITERIA)
    check_choice("missing", missing, METHODS)
    if max_depth is not None and not (isinstance(max_depth, Integral) and int(max_depth) >= 0):
        raise InputError("max_depth must be a whole number, 0 or more")
    limit = None if min_leaf_weight is None else exact(min_leaf_weight)
    if limit is not None and limit < 0:
        raise InputError("min_leaf_weight must be 0 or more")
    return Options(criterion, missing, None if max_depth is None else int(max_depth), limit)
