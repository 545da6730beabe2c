"""A judge for decision-tree learners. `conformance/README.md` is the manual."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .testing import conformance_tests

__all__ = ["conformance_tests"]


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that an adapter which imports this package starts quickly.
    if name == "conformance_tests":
        from .testing import conformance_tests

        return conformance_tests
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
