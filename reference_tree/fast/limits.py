"""Which cuts of sorted rows leave enough on each side."""

from collections.abc import Callable, Iterable


def admissible_cuts(size: Callable[[int], int], rows: list[int], least: int) -> range:
    """[D6] The positions after which a cut leaves a size of `least` or more on each side."""
    return range(
        _reaching(size, rows, least) - 1, len(rows) - _reaching(size, reversed(rows), least)
    )


def _reaching(size: Callable[[int], int], rows: Iterable[int], least: int) -> int:
    """How many rows it takes to reach a size: at least one; more than all if they never do."""
    count = 0
    for i in rows:
        count += 1
        least -= size(i)
        if least <= 0:
            return count
    return count + 1
