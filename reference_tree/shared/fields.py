"""Taking values out of JSON that nobody has vouched for.

Model files, requests, replies and known-failure lists are all checked with these.
"""

import json
from collections.abc import Collection
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from typing import Any, Final

from ..arithmetic import MAX_EXPONENT, exact
from ..errors import InputError
from .wording import quoted

MAX_STORED_DIGITS: Final = 100_000
_ZERO: Final = Fraction(0)

Json = dict[str, Any]


def require(condition: object, problem: str) -> None:
    if not condition:
        raise InputError(problem)


def _whole(digits: str) -> int | Decimal:
    return int(digits) if len(digits) < 20 else Decimal(digits)


def _object(pairs: list[tuple[str, Any]]) -> Json:
    require(len(entry := dict(pairs)) == len(pairs), "an object repeats a key")
    return entry


def parse(data: bytes) -> Any:
    """JSON with its numbers kept exact."""
    try:
        return json.loads(data, parse_float=Decimal, parse_int=_whole, object_pairs_hook=_object)
    except (RecursionError, ArithmeticError):
        raise InputError("its JSON is nested too deeply, or has too large a number") from None
    except ValueError as error:
        raise InputError(f"it is not valid JSON ({error})") from None


def mapping(entry: Any, what: str) -> Json:
    """An object with any keys."""
    if not isinstance(entry, dict):
        raise InputError(f"{what} must be an object, not {entry!r:.40}")
    return entry


def record(entry: Any, what: str, keys: Collection[str], optional: Collection[str] = ()) -> Json:
    """An object with these keys and no others."""
    found = mapping(entry, what)
    for key in keys:
        if key not in found:
            raise InputError(f"{what} lacks {key!r}")
    for key in found:
        if key not in keys and key not in optional:
            raise InputError(f"{what} has no use for {quoted(key)}")
    return found


def items(entry: Any, what: str, size: int | None = None) -> list[Any]:
    """A list, of this size if one is given."""
    if not isinstance(entry, list):
        raise InputError(f"{what} must be a list, not {entry!r:.40}")
    if size is not None and len(entry) != size:
        raise InputError(f"{what} must be a list of {size}, not of {len(entry)}")
    return entry


def among(entry: Any, what: str, choices: Collection[str]) -> str:
    """One of some names. The error for another suggests the nearest."""
    if not (isinstance(entry, str) and entry in choices):
        folded = {choice.casefold(): choice for choice in choices}
        nearest = get_close_matches(str(entry)[:100].casefold(), folded, n=1, cutoff=0)
        hint = f"; the nearest is {quoted(folded[nearest[0]])}" if nearest else ""
        raise InputError(f"{what} cannot be {entry!r:.40}{hint}")
    return entry


def text(entry: Any, what: str) -> str:
    require(isinstance(entry, str), f"{what} must be text")
    return str(entry)


def names(entry: Any, what: str) -> tuple[str, ...]:
    """A list of distinct texts."""
    found = tuple(text(name, f"each of {what}") for name in items(entry, what))
    require(len(set(found)) == len(found), f"{what} must all differ")
    return found


def position(entry: Any, what: str, size: int) -> int:
    if type(entry) not in (int, float) or not 0 <= entry < size or entry % 1:
        raise InputError(f"{what} must be from 0 to {size - 1}, not {entry!r:.40}")
    return int(entry)


def number(entry: Any, what: str) -> Fraction:
    if type(entry) is int:
        return Fraction(entry) if entry else _ZERO  # Most weights of many classes are 0.
    if type(entry) not in (float, str, Decimal):
        raise InputError(f"{what} must be a number, not {entry!r:.40}")
    try:
        return _exact(str(entry))
    except InputError as error:
        raise InputError(f"{what}: {error}") from None


@lru_cache(maxsize=4096)
def _exact(numeral: str) -> Fraction:
    # A stored number may be long, but a short one must not unfold into a long one.
    return exact(numeral, MAX_STORED_DIGITS, max(MAX_EXPONENT, len(numeral)))
