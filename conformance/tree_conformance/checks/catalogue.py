"""Everything that a run can check, and picking among it."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from reference_tree.errors import InputError

from .cases import case_checks
from .check import Check
from .generated import GENERATED
from .invariants.listed import INVARIANTS


def all_checks(only: Sequence[str] = ()) -> list[Check]:
    """A learner's checks in running order. A known-failure list adds its own."""
    return picked([*GENERATED, *INVARIANTS, *case_checks()], only)


def picked(checks: list[Check], only: Sequence[str]) -> list[Check]:
    """`only` picks by id, by glob, or by clause. Without it, all are picked."""
    for pattern in only:
        if not any(_picks(pattern, check) for check in checks):
            raise InputError(f"--only {pattern!r} picks no check; see --list")
    return [check for check in checks if not only or any(_picks(p, check) for p in only)]


def _picks(pattern: str, check: Check) -> bool:
    names = (check.id, check.id.partition("/")[2], *check.clauses)
    return pattern in names or fnmatchcase(check.id, pattern)
