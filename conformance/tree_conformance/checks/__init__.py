"""Everything that a run can check: generated tables, invariants, fixed cases, known failures."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from reference_tree.errors import InputError

from ..known import KnownFailure
from .cases import case_checks
from .check import Check
from .generated import GENERATED
from .invariants import INVARIANTS
from .replays import Replay


def all_checks(known: Sequence[KnownFailure] = (), only: Sequence[str] = ()) -> list[Check]:
    """The checks in running order. `only` picks by id, by glob, or by clause."""
    checks: list[Check] = [*GENERATED, *INVARIANTS, *case_checks(), *map(Replay, known)]
    for pattern in only:
        if not any(_picks(pattern, check) for check in checks):
            raise InputError(f"--only {pattern!r} picks no check; see --list")
    return [check for check in checks if not only or any(_picks(p, check) for p in only)]


def _picks(pattern: str, check: Check) -> bool:
    names = (check.id, check.id.partition("/")[2], *check.clauses)
    return pattern in names or fnmatchcase(check.id, pattern)
