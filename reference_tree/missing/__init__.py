"""The ways to handle gaps (article 2.3), by the name that `missing=` takes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Final

from ..routing import Rule
from ..sample import Sample
from ..table import Row, Table
from ..thresholds import Split
from .deletion import delete
from .filling import impute, mean, median
from .surrogates import with_surrogates


def _unfilled(table: Table) -> tuple[Table, Row]:
    return table, (None,) * len(table.attributes)


@dataclass(frozen=True)
class Method:
    """With both defaults a row with a gap takes every branch: the fractional method."""

    prepare: Callable[[Table], tuple[Table, Row]] = _unfilled
    """Gives the table to grow on, and per attribute the value that fills a query's gap."""
    rule: Callable[[Sample, Split], Rule] = lambda sample, split: Rule(split)


METHODS: Final = {
    "fractional": Method(),
    "surrogate": Method(rule=with_surrogates),
    "delete": Method(prepare=lambda table: _unfilled(delete(table))),
    "mean": Method(prepare=partial(impute, average=mean)),
    "median": Method(prepare=partial(impute, average=median)),
}
