"""How a model is fitted to one of the suite's tables. It needs no library until it is fitted."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, Final

Json = dict[str, Any]
Matrix = list[list[float]]
"""NaN is a gap."""

_CODES: Final = 1000
"""Well past what a byte holds. Libraries keep a bit for each code, so huge ones are costly."""


@dataclass(frozen=True)
class Fitting:
    """All that a fit is given, as plain values that can be printed in a script."""

    rows: Matrix
    targets: Sequence[float]
    queries: Matrix
    arguments: Mapping[str, object]
    fit_arguments: Mapping[str, object] = field(default_factory=dict)
    other_targets: Sequence[float] = ()
    """Those that early stopping checks the rows against."""

    def with_arguments(self, **more: object) -> "Fitting":
        return replace(self, arguments={**self.arguments, **more})


Step = Callable[[Fitting], Fitting]


@dataclass(frozen=True)
class Recipe:
    """A model's class, as `module.Name`, and its arguments."""

    path: str
    arguments: Mapping[str, object]
    variant: str = ""
    """It tells apart the recipes of one class."""
    aims: tuple[str, ...] = ("thresholds", "decimals", "odd-numbers", "classes", "gaps")
    """The kinds of table that it is fitted to."""
    steps: tuple[Step, ...] = ()
    scaled: bool = False
    """Whether it is the last step of a pipeline, after a scaler."""
    options: Mapping[str, object] = field(default_factory=dict)
    """The further arguments of a variant, and those that were drawn. An entry may name them."""

    @property
    def module(self) -> str:
        return self.path.rpartition(".")[0]

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def title(self) -> str:
        """Its name in messages, and in known-failure lists."""
        return f"{self.name} {self.variant}".strip()

    @property
    def method(self) -> str:
        return "predict_proba" if self.name.endswith("Classifier") else "predict"

    def fitting(self, request: Json) -> Fitting:
        """The classes that occur are numbered from 0, as XGBoost needs them."""
        present = [name for name in request["classes"] if name in request["labels"]]
        codes = [present.index(label) for label in request["labels"]]
        rows, queries = _matrix(request["rows"]), _matrix(request["queries"])
        fitting = Fitting(rows, codes, queries, {**self.arguments, **self.options})
        for step in self.steps:
            fitting = step(fitting)
        return fitting

    def fitted(self, fitting: Fitting) -> object:
        from numpy import array

        model = getattr(import_module(self.module), self.name)(**fitting.arguments)
        if self.scaled:
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            model = make_pipeline(StandardScaler(), model)
        rows, more = array(fitting.rows, float), dict(fitting.fit_arguments)
        if fitting.other_targets:
            more["eval_set"] = [(rows, fitting.other_targets)]
        return model.fit(rows, fitting.targets, **more)

    def script(self, fitting: Fitting) -> str:
        """Python that does what `fitted` does."""
        lines = ["from numpy import array, nan", f"from {self.module} import {self.name}"]
        model = f"{self.name}({', '.join(keywords(fitting.arguments))})"
        if self.scaled:
            lines.append("from sklearn.pipeline import make_pipeline")
            lines.append("from sklearn.preprocessing import StandardScaler")
            model = f"make_pipeline(StandardScaler(), {model})"
        given = ["rows", str(fitting.targets), *keywords(fitting.fit_arguments)]
        if fitting.other_targets:
            given.append(f"eval_set=[(rows, {fitting.other_targets})]")
        lines += [f"rows = array({fitting.rows}, float)", f"model = {model}"]
        return "\n".join([*lines, f"model.fit({', '.join(given)})"])


def keywords(arguments: Mapping[str, object]) -> list[str]:
    return [f"{name}={value!r}" for name, value in arguments.items()]


def _matrix(rows: Sequence[Sequence[float | None]]) -> Matrix:
    return [[math.nan if cell is None else cell for cell in row] for row in rows]


def targets(change: Callable[[float], float]) -> Step:
    return lambda fitting: replace(fitting, targets=[*map(change, fitting.targets)])


def gaps_as(blank: float) -> Step:
    def step(fitting: Fitting) -> Fitting:
        rows = [[blank if math.isnan(cell) else cell for cell in row] for row in fitting.rows]
        return replace(fitting, rows=rows)

    return step


def last_column_as_codes(fitting: Fitting) -> Fitting:
    """Any number stands for some code, so that a table stays valid as it is shrunk."""

    def coded(table: Matrix, code: Callable[[float], float]) -> Matrix:
        return [
            [*row, x if math.isnan(x) else int(math.fmod(code(x), _CODES))] for *row, x in table
        ]

    # A query may hold a negative code, which no row can.
    rows, queries = coded(fitting.rows, abs), coded(fitting.queries, float)
    return replace(fitting, rows=rows, queries=queries)


def checked_against_other_targets(**more: object) -> Step:
    """Later rounds do worse on them, so that early stopping has rounds to discard."""

    def step(fitting: Fitting) -> Fitting:
        others = [max(fitting.targets) - target for target in fitting.targets]
        return replace(fitting, other_targets=others, fit_arguments=more)

    return step
