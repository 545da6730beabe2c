"""How a model is fitted to one of the suite's tables. It needs no library until it is fitted."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, Final

Table = list[list[float]]
"""NaN is a gap."""

_CODES: Final = 100


@dataclass(frozen=True)
class Fitting:
    """All that a fit is given, as plain values that can be printed in a script."""

    rows: Table
    targets: Sequence[float]
    queries: Table
    arguments: Mapping[str, object]
    fit_arguments: Mapping[str, object] = field(default_factory=dict)

    def with_cells(self, change: Callable[[list[float]], list[float]]) -> "Fitting":
        return replace(self, rows=[*map(change, self.rows)], queries=[*map(change, self.queries)])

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

    @property
    def module(self) -> str:
        return self.path.rpartition(".")[0]

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def title(self) -> str:
        """In messages, and in known-failure lists."""
        return f"{self.name} {self.variant}".strip()

    def fitting(self, rows: Table, codes: Sequence[int], queries: Table) -> Fitting:
        fitting = Fitting(rows, codes, queries, self.arguments)
        for step in self.steps:
            fitting = step(fitting)
        return fitting

    def fitted(self, fitting: Fitting) -> Any:
        from numpy import array

        model = getattr(import_module(self.module), self.name)(**fitting.arguments)
        if self.scaled:
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            model = make_pipeline(StandardScaler(), model)
        return model.fit(array(fitting.rows, float), fitting.targets, **fitting.fit_arguments)

    def script(self, fitting: Fitting) -> str:
        """Python that does what `fitted` does."""
        lines = ["from numpy import array, nan", f"from {self.module} import {self.name}"]
        model = f"{self.name}({', '.join(_keywords(fitting.arguments))})"
        if self.scaled:
            lines.append("from sklearn.pipeline import make_pipeline")
            lines.append("from sklearn.preprocessing import StandardScaler")
            model = f"make_pipeline(StandardScaler(), {model})"
        given = [f"array({fitting.rows}, float)", str(fitting.targets)]
        given += _keywords(fitting.fit_arguments)
        return "\n".join([*lines, f"model = {model}", f"model.fit({', '.join(given)})"])


def _keywords(arguments: Mapping[str, object]) -> list[str]:
    return [f"{name}={value!r}" for name, value in arguments.items()]


def as_table(rows: Sequence[Sequence[Any]]) -> Table:
    return [[math.nan if cell is None else cell for cell in row] for row in rows]


def codes_of(labels: Sequence[str], classes: Sequence[str]) -> list[int]:
    """The classes that occur, numbered from 0, as XGBoost needs them."""
    present = [name for name in classes if name in labels]
    return list(map(present.index, labels))


def targets(change: Callable[[float], float]) -> Step:
    return lambda fitting: replace(fitting, targets=[*map(change, fitting.targets)])


def gaps_as(blank: float) -> Step:
    return lambda one: one.with_cells(lambda row: [blank if math.isnan(x) else x for x in row])


def last_column_as_codes(fitting: Fitting) -> Fitting:
    """Any number stands for some code, so that a table stays valid as it is shrunk."""

    def coded(row: list[float]) -> list[float]:
        return [*row[:-1], row[-1] if math.isnan(row[-1]) else int(abs(row[-1])) % _CODES]

    return fitting.with_cells(coded)


def checked_against_other_targets(**more: object) -> Step:
    """Later rounds do worse on them, so that early stopping has rounds to discard."""

    def step(fitting: Fitting) -> Fitting:
        others = [max(fitting.targets) - target for target in fitting.targets]
        return replace(fitting, fit_arguments={"eval_set": [(fitting.rows, others)], **more})

    return step
