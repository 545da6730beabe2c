"""Loading a maintainer's own values. Nothing else in the suite runs a user's code."""

import runpy
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reference_tree.errors import InputError

from .settings import AXES


@contextmanager
def blaming(path: str | Path | None) -> Iterator[None]:
    """An error raised within the rules file is bad input, and says its line."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        if not lines:
            raise
        raise InputError(f"{path}, line {lines[-1]}: {type(error).__name__}: {error}") from None


def load_rules(path: str | Path) -> None:
    """Run a file, whose classes register themselves."""
    before = list(AXES.values()), [dict(axis.values) for axis in AXES.values()]
    try:
        with blaming(path):
            runpy.run_path(str(path), run_name="rules")
    except (SyntaxError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path} is not Python: {error}") from None
    pairs = ((a.values[n], old.get(n)) for a, old in zip(*before) for n in a.values)
    if all(new is old for new, old in pairs):
        raise InputError(f"{path} states no value: subclass Score, Fill or QueryRule, with a name")
