"""An ONNX graph as a copy, run by onnxruntime."""

import re
from typing import Any, Final

import numpy as np

from .aliases import Table
from .models import Unusable, said

_TYPES: Final = {"float": np.float32, "double": np.float64, "string": object}
"""By ONNX's name, where numpy's is another."""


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

    def _parts(self, table: Table) -> list[Any]:
        """Converters write what is not a letter or a digit in a name as an underscore."""
        if self.takes_matrix:
            return [table]
        if not hasattr(table, "columns"):
            return list(table.T) if table.shape[1] == len(self._inputs) else self._refuse("")
        columns = {re.sub(r"\W", "_", str(name)): name for name in table.columns}
        names = [re.sub(r"\W", "_", one.name) for one in self._inputs]
        return [table[columns[name]] if name in columns else self._refuse(name) for name in names]

    def _refuse(self, name: str) -> list[Any]:
        wanted = name or ", ".join(one.name for one in self._inputs)
        raise Unusable(f"the graph takes {wanted:.200}: give rows= as a frame with such columns")

    def _feed(self, table: Table) -> dict[str, Any]:
        feed = {}
        for one, part in zip(self._inputs, self._parts(table)):
            kind = one.type.removeprefix("tensor(").removesuffix(")")
            cells = np.asarray(part).astype(_TYPES.get(kind, kind))
            feed[one.name] = cells.reshape(len(cells), -1) if len(one.shape) == 2 else cells
            width = one.shape[-1] if len(one.shape) == 2 else None
            if isinstance(width, int) and width != feed[one.name].shape[1]:
                raise Unusable(f"the graph takes {width} columns, not {feed[one.name].shape[1]}")
        return feed

    def __call__(self, table: Table) -> list[Any]:
        """All the graph's outputs."""
        feed = self._feed(table)
        size = self._inputs[0].shape[0]
        if not isinstance(size, int):
            return list(self._session.run(None, feed))
        # The graph was exported for a fixed number of rows.
        count = len(table)
        starts = range(0, count, size)
        parts = (np.arange(start, start + size) % count for start in starts)
        runs = [self._session.run(None, {k: v[rows] for k, v in feed.items()}) for rows in parts]
        return [[row for run in output for row in run][:count] for output in zip(*runs)]
