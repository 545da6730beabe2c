"""Proving, on every call, that the trees were read rightly.

Libraries change their saved formats from release to release, and a reader that is out of date
seldom fails outright: it gives trees, only not the model's. Queries built from those would pass
nearly any copy. So the trees as read have to give the model's own answers.

They have to do so on the queries that were built from them, which show a wrong threshold, leaf or
side for gaps. And they have to do so on queries that owe nothing to them, which show what the
reading left out altogether, such as a tree, or a kind of split.
"""

from typing import Final

import numpy as np

from .arrays import Floats
from .models import ParsedModel, Unreadable
from .pair import ModelAndCopy
from .queries.columns import Columns
from .tolerance import tolerance_for

_SLACK: Final = 8
"""The error allowed, in default tolerances.

The base score is taken from one answer, whose rounding adds to every other's, and the model's own
sum may be kept in float32.
"""


def scattered(columns: Columns, starts: Floats) -> Floats:
    """The starting points, with half their numbers replaced by ones of any size up to 100,000."""
    rng = np.random.default_rng(0)
    cells = rng.choice([-1, 1, 1], starts.shape) * 10 ** rng.uniform(-2, 5, starts.shape)
    # Small whole numbers are what a column of categories holds, if it was mistaken for numbers.
    cells = np.where(rng.random(starts.shape) < 0.5, cells, rng.integers(16, size=starts.shape))
    stays = columns.is_categorical | (rng.random(starts.shape) < 0.5)
    return np.where(stays, starts, columns.types.held(columns.all, cells))


def prove(pair: ModelAndCopy, parsed: ParsedModel, queries: Floats) -> None:
    """Raise `Unreadable` unless the trees, as read, give the model's answers to these queries."""
    link, answers, sums = parsed.link, pair.expected(queries), parsed.forest.sums(queries)
    if answers.shape != sums.shape:
        raise Unreadable(f"its {pair.original.method} does not give a number for each score")
    # The base score is not read. It shows best in an unsure answer that is made of small terms.
    clearest = np.lexsort((abs(sums).max(axis=1), -link.slope(answers).min(axis=1)))[0]
    by_trees = link.moved(answers[clearest], sums - sums[clearest])
    tolerance = tolerance_for(pair.original, queries[:128], answers[:128], None)
    if not (
        abs(by_trees - answers) <= _SLACK * tolerance.allowed(queries, answers, by_trees)
    ).all():
        raise Unreadable(
            f"its trees, as read, do not give the answers of its {pair.original.method}"
        )
