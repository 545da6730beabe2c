"""Loading a maintainer's own values, from the file that `--rules` names."""

import runpy
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reference_tree.errors import InputError

from .settings import Setting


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


def load_rules(path: str | Path | None) -> tuple[Setting, ...]:
    """The values that a file states: one for each of its classes that has a `name`."""
    if path is None:
        return ()
    try:
        with blaming(path):
            defined = runpy.run_path(str(path), run_name="rules").values()
    except (SyntaxError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path} is not Python: {error}") from None
    classes = [one for one in defined if isinstance(one, type) and issubclass(one, Setting)]
    named = [one() for one in classes if "name" in vars(one)]
    own = tuple(one for one in named if one != one.axis.values.get(one.name))
    for one in own:
        if one.name in one.axis.values:
            raise InputError(f"{path}: {one.axis.name} already has a value named {one.name!r}")
    if not own:
        raise InputError(f"{path} states no value: subclass Score, Fill or QueryRule, with a name")
    return own
