"""An ONNX graph as a copy, run by onnxruntime.

Its outputs are told apart by their types. Those of floats are its numbers: one output, or one for
each class. A first output of another type is its labels. What remains, such as the list of classes
or the leaves that a query ends in, is no answer, and is not compared.
"""

import re
from collections.abc import Sequence
from typing import Any, Final

import numpy as np

from .aliases import Table
from .models import Unusable, said

_TYPES: Final = {"float": np.float32, "double": np.float64, "string": object}
"""By ONNX's name, where numpy's is another."""


def _kind(graph_input: Any) -> np.dtype[Any]:
    name = graph_input.type.removeprefix("tensor(").removesuffix(")")
    try:
        return np.dtype(_TYPES.get(name, name))
    except TypeError:
        raise Unusable(f"the graph takes a {graph_input.type}, which cannot be sent") from None


class OnnxCopy:
    """It takes a matrix, or a frame if the graph has an input for each column."""

    def __init__(self, graph: bytes | str) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:
            raise Unusable(f"onnxruntime cannot load the graph: {said(error)}") from error
        self._inputs = self._session.get_inputs()
        self.takes_matrix = len(self._inputs) == 1 and self._inputs[0].type != "tensor(string)"
        first, *_ = outputs = self._session.get_outputs()
        self._numbers = [one.name for one in outputs if re.search("float|double", one.type)]
        self._labels = [] if first.name in self._numbers else [first.name]
        # Several are understood only as a classifier's, with one probability in each.
        is_wide = any(
            one.shape[1:] not in ([], [1]) for one in outputs if one.name in self._numbers
        )
        if len(self._numbers) > 1 and (is_wide or not self._labels):
            raise Unusable(
                f"cannot tell which output is the answer: {', '.join(self._numbers):.200}"
            )

    def _columns(self, names: Sequence[object] | None, width: int) -> list[int]:
        """For each input, its column. Converters write odd characters in a name as underscores."""
        if names is None and width == len(self._inputs):
            return list(range(width))
        known = {re.sub(r"\W", "_", str(name)): j for j, name in enumerate(names or ())}
        wanted = [re.sub(r"\W", "_", one.name) for one in self._inputs]
        if lacking := ", ".join(name for name in wanted if name not in known):
            raise Unusable(
                f"the graph takes {lacking:.200}: give rows= as a frame with such columns"
            )
        return [known[name] for name in wanted]

    def kinds(self, names: Sequence[str] | None, width: int) -> dict[int, np.dtype[Any]]:
        """By column of a table with these names, the type in which the graph takes it."""
        if len(self._inputs) == 1:
            return dict.fromkeys(range(width), _kind(self._inputs[0]))
        return dict(zip(self._columns(names, width), map(_kind, self._inputs)))

    def _parts(self, table: Table) -> list[Any]:
        """The table's cells for each input."""
        if not hasattr(table, "columns"):
            return [table] if len(self._inputs) == 1 else list(table.T)
        names = list(table.columns)
        return [table[names[j]] for j in self._columns(names, len(names))]

    def _feed(self, table: Table) -> dict[str, Any]:
        feed = {}
        for one, part in zip(self._inputs, self._parts(table)):
            cells = np.asarray(part).astype(_kind(one))
            feed[one.name] = cells.reshape(len(cells), -1) if len(one.shape) == 2 else cells
            width = one.shape[-1] if len(one.shape) == 2 else None
            if isinstance(width, int) and width != feed[one.name].shape[1]:
                raise Unusable(f"the graph takes {width} columns, not {feed[one.name].shape[1]}")
        return feed

    def _run(self, feed: dict[str, Any], count: int) -> list[Any]:
        wanted, size = self._labels + self._numbers, self._inputs[0].shape[0]
        if not isinstance(size, int):
            return list(self._session.run(wanted, feed))
        # The graph was exported for a fixed number of rows.
        parts = (np.arange(start, start + size) % count for start in range(0, count, size))
        runs = [self._session.run(wanted, {k: v[rows] for k, v in feed.items()}) for rows in parts]
        return [[row for run in output for row in run][:count] for output in zip(*runs)]

    def __call__(self, table: Table) -> list[Any]:
        """The graph's labels and its numbers, or the one of them that it gives."""
        found = self._run(self._feed(table), len(table))
        if len(self._numbers) > 1:
            found[len(self._labels) :] = [np.column_stack(found[len(self._labels) :])]
        return found
