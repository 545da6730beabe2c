"""A judge for decision-tree learners. `conformance/README.md` is the manual."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .copies.model.shipping import CopyDiffers, check_copy
    from .properties import assert_conforms, property_tests
    from .testing import conformance_tests

__all__ = ["CopyDiffers", "assert_conforms", "check_copy", "conformance_tests", "property_tests"]

_HOMES = {
    "assert_conforms": ".properties",
    "property_tests": ".properties",
    "CopyDiffers": ".copies.model.shipping",
    "check_copy": ".copies.model.shipping",
    "conformance_tests": ".testing",
}


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that an adapter which imports this package starts quickly, without numpy.
    if name in _HOMES:
        return getattr(import_module(_HOMES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
