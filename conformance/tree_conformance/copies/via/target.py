"""A source and a converter as a target."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from reference_tree.errors import InputError
from reference_tree.shared.fields import Json

from ...protocol.process import Process, check_python
from ...protocol.reply import Reply
from ...protocol.request import Request
from ...protocol.targets import TIMEOUT, Connection, InProcess, Target
from ..converters import CONVERTERS
from ..model.aliases import Converter
from ..model.differences import CopyComparison, Difference
from .recipes import Recipe
from .sources import SOURCES, recipe_for

_HERE: Final = Path(__file__).parent


@dataclass(frozen=True)
class CopyReply(Reply):
    """What `worker` replies. Its `error` is an exception of the converter or of the copy."""

    comparison: CopyComparison | None = None
    """If the copy failed on gaps, it is the comparison without them."""
    cause: str | None = None
    """The cause, if a fault needs no comparison to show, as with answers of another shape."""
    words: str = ""
    declined: bool = False
    """Whether it was refused because the converter takes no such model."""


def _checked(source: object) -> str:
    if not isinstance(source, str) or source not in SOURCES:
        raise InputError(f"a converter needs one of these as its source: {', '.join(SOURCES)}")
    return source


class CopyTarget(Target):
    def __init__(
        self, connect: Callable[[], Connection], source: str, via: str, timeout: float = TIMEOUT
    ) -> None:
        super().__init__(connect, f"{source} via {via}", timeout=timeout)
        self.source, self.via = source, via
        known = _HERE.parents[1] / "known" / "copies" / f"{source}-{via}.json"
        self.known_failures = known if via in CONVERTERS and known.exists() else None

    @classmethod
    def via_converter(
        cls, source: object, via: str, python: str | None = None, timeout: float = TIMEOUT
    ) -> "CopyTarget":
        name = _checked(source)
        if via not in CONVERTERS and ":" not in via:
            raise InputError(
                f"no converter {via!r}; use {', '.join(CONVERTERS)} or module:function"
            )
        if name not in CONVERTERS.get(via, SOURCES):
            raise InputError(f"{via} takes the models of {' and '.join(CONVERTERS[via])} only")
        check_python(python)
        command = [python or sys.executable, "-B", str(_HERE / "launch.py"), name, via]
        return cls(lambda: Process(command), name, via, timeout)

    @classmethod
    def via_function(cls, source: object, convert: Converter) -> "CopyTarget":
        """A converter in this process."""
        from .worker import Copier

        via = f"{convert.__module__}:{getattr(convert, '__qualname__', 'convert')}"
        copier = Copier(name := _checked(source), convert, f"{name} via {via}")
        return cls(lambda: InProcess(copier.handle), name, via)

    def recipe(self, request: Request) -> Recipe:
        return recipe_for(self.source, request.options)

    def _read(self, message: Json, request: Request) -> Reply:
        if "comparison" not in message:
            return CopyReply(**message)
        found = json.loads(message["comparison"])
        differences = [Difference(**one) for one in found.pop("differences")]
        comparison = CopyComparison(**found, differences=differences)
        return CopyReply(**{**message, "comparison": comparison})

    def script(self, request: Request) -> str | None:
        if "<" in self.via:  # A lambda, or a function within another, cannot be imported.
            return None
        recipe, (module, _, name) = self.recipe(request), self.via.rpartition(":")
        fitting = recipe.fitting(request.to_json())
        return (
            f"from {module or 'tree_conformance.copies.converters'} import {name.split('.')[0]}\n"
            f"{recipe.script(fitting)}\nqueries = array({fitting.queries}, float)\n"
            f"print(model.{recipe.method}(queries), {name}(model)(queries))"
        )
