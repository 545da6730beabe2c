"""Taking values out of JSON that nobody has vouched for."""

import json
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ..arithmetic import MAX_EXPONENT, exact
from ..errors import InputError
from .model import MAX_STORED_DIGITS, Json
from .sheet import quoted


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


def record(entry: Any, what: str, keys: Collection[str], optional: Collection[str] = ()) -> Json:
    """An object with these keys and no others."""
    if not isinstance(entry, dict):
        raise InputError(f"{what} must be an object")
    for key in keys:
        require(key in entry, f"{what} lacks {key!r}")
    for key in entry:
        if key not in keys and key not in optional:
            raise InputError(f"{what} has no use for {quoted(key)}")
    return entry


def items(entry: Any, what: str, size: int | None = None) -> list[Any]:
    """A list, of this size if one is given."""
    require(isinstance(entry, list), f"{what} must be a list")
    require(size is None or len(entry) == size, f"{what} must be a list of {size}")
    return list(entry)


def text(entry: Any, what: str) -> str:
    require(isinstance(entry, str), f"{what} must be text")
    return str(entry)


def names(entry: Any, what: str) -> tuple[str, ...]:
    """A list of distinct texts."""
    found = tuple(text(name, f"each of {what}") for name in items(entry, what))
    require(len(set(found)) == len(found), f"{what} must all differ")
    return found


def position(entry: Any, what: str, size: int) -> int:
    require(type(entry) is int and 0 <= entry < size, f"{what} must be from 0 to {size - 1}")
    return int(entry)


def number(entry: Any, what: str) -> Fraction:
    require(type(entry) in (int, str, Decimal), f"{what} must be a number")
    return _exact(str(entry))


@lru_cache(maxsize=4096)
def _exact(numeral: str) -> Fraction:
    # A stored number may be long, but a short one must not unfold into a long one.
    return exact(numeral, MAX_STORED_DIGITS, max(MAX_EXPONENT, len(numeral)))
