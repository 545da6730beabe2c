"""Everything that a run can check: generated tables, invariants, fixed cases, known failures."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from reference_tree.errors import InputError

from ..known.entries import KnownFailures
from ..known.replays import replays
from .cases import case_checks
from .check import Check
from .generated import GENERATED
from .invariants.listed import INVARIANTS


def all_checks(known: KnownFailures = KnownFailures(), only: Sequence[str] = ()) -> list[Check]:
    """The checks in running order."""
    checks: list[Check] = [*GENERATED, *INVARIANTS, *case_checks()]
    return picked([*checks, *replays(known, checks)], only)


def picked(checks: list[Check], only: Sequence[str]) -> list[Check]:
    """`only` picks by id, by glob, or by clause. Without it, all are picked."""
    for pattern in only:
        if not any(_picks(pattern, check) for check in checks):
            raise InputError(f"--only {pattern!r} picks no check; see --list")
    return [check for check in checks if not only or any(_picks(p, check) for p in only)]


def _picks(pattern: str, check: Check) -> bool:
    names = (check.id, check.id.partition("/")[2], *check.clauses)
    return pattern in names or fnmatchcase(check.id, pattern)
