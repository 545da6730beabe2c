"""Names for the other libraries' objects, whose types are not known here."""

from collections.abc import Callable
from typing import Any

Model = Any
"""A library's fitted model."""
Table = Any
"""A matrix, a sparse matrix or a frame."""
Predict = Callable[[Table], object]
"""From queries to answers, in any form that `answers` reads."""
Converter = Callable[[Model], Predict]
