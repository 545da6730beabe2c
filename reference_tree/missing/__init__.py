"""The ways to handle gaps (article 2.3), by the name that `missing=` takes."""

from functools import partial
from typing import Final

from . import deletion, filling, surrogates
from .method import Method

METHODS: Final = {
    "fractional": Method(),
    "surrogate": Method(rule=surrogates.with_surrogates),
    "delete": Method(prepare=deletion.delete),
    "mean": Method(prepare=partial(filling.impute, average=filling.mean)),
    "median": Method(prepare=partial(filling.impute, average=filling.median)),
}
