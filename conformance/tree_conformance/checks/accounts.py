"""Accounting for every table: the one place where a run's exit status is decided.

A table that was planned ends in one of few ways. It was judged; or something that the user
committed excuses it; or its check does not apply; or it is left open, being refused, undecided or
withheld for a known failure; or the user's time limit left it unsent. Only these can be green, and
the open ones only while they are the minority. Whatever this module does not know is not green.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, Literal

from ..generate.traits import REQUEST_TRAITS
from ..protocol.request import REGRESSION, Request
from .check import Result
from .trial import Answered, Broke, Compared, Inapplicable, Replayed, Trial, Verdict, Withheld

Standing = Literal["failed", "judged", "unchanged", "excused", "open", "inapplicable", "lost"]

_OF_JUDGED: Final[dict[Verdict, Standing]] = {
    "fail": "failed",
    "pass": "judged",
    "known failure": "judged",
    "excused": "excused",
    "undecided": "open",
    "skipped": "open",
}
_STANDINGS: Final[dict[type[Trial], dict[Verdict, Standing]]] = {
    Answered: _OF_JUDGED,
    Compared: _OF_JUDGED,
    Broke: {"fail": "failed", "known failure": "open"},
    Withheld: {"known failure": "open"},
    Replayed: {"fail": "failed", "unchanged": "unchanged"},
    Inapplicable: {"skipped": "inapplicable"},
}
_ENOUGH_TO_TELL: Final = 5
"""With fewer tables of a feature, that most were refused may be chance."""


def _is_complete_under(loss: str, request: Request) -> bool:
    """Whether a table uses a loss, and has no gap.

    A learner may take gaps under some losses only.
    """
    return loss in request.needs() and "missing" not in request.needs()


USES: Final[dict[str, Callable[[Request], bool]]] = {
    "gaps in rows": REQUEST_TRAITS["gaps"],
    "gaps in queries": REQUEST_TRAITS["query-with-gap"],
    "categorical columns": REQUEST_TRAITS["discrete"],
    "weights": lambda r: r.weights is not None,
    "entropy": REQUEST_TRAITS["entropy"],
    "max_depth": REQUEST_TRAITS["max-depth"],
    "min_leaf_weight": REQUEST_TRAITS["min-leaf-weight"],
}
"""The features that a learner may lack, in a report's words, each with its test of a table."""
_CRITERIA: Final[dict[str, Callable[[Request], bool]]] = {
    "gini": lambda r: r.options.get("criterion") == "gini",
    **{loss: partial(_is_complete_under, loss) for loss in REGRESSION},
}


def standing(trial: Trial) -> Standing:
    """What a table counts for. It is "lost" if nothing here provides for what became of it."""
    known = (ways for case, ways in _STANDINGS.items() if isinstance(trial, case))
    return next(known, {}).get(trial.verdict, "lost")


def mostly_refused(trials: Sequence[Trial]) -> str | None:
    """The declared feature that a learner mostly refuses, in words, if there is one."""
    asked = [trial for trial in trials if isinstance(trial, Answered | Compared)]
    refused = [trial for trial in asked if trial.verdict == "skipped"]
    for feature, uses in (USES | _CRITERIA).items() if refused else ():
        count, sent = (sum(uses(t.sent) for t in some) for some in (refused, asked))
        if sent >= _ENOUGH_TO_TELL and 2 * count > sent:
            return f"it declares {feature}, but refused {count:,} of the {sent:,} tables with them"
    return None


def unaccounted(results: Sequence[Result], out_of_time: bool) -> str | None:
    """What was planned and came to no known end, in words, if anything did."""
    for result in results:
        if not (result.finished or out_of_time):
            return f"{result.check.id} did not finish"
        if lost := sum(standing(trial) == "lost" for trial in result.trials):
            return f"nothing accounts for {lost:,} of the tables of {result.check.id}"
    return None


def too_little(trials: Sequence[Trial]) -> str | None:
    """Why too little was judged for a run to count as a success, if that is so."""
    counts = Counter(map(standing, trials))
    tried = counts["judged"] + counts["excused"] + counts["open"]
    if not (counts["judged"] or counts["unchanged"]):
        excused = counts["excused"] and not counts["open"]
        return "free decisions excuse every table" if excused else "nothing could be checked"
    if 2 * counts["open"] > tried:
        return (
            f"{counts['open']:,} of its {tried:,} tables were refused or undecided, or got no reply"
        )
    return None


def status(results: Sequence[Result], out_of_time: bool = False) -> tuple[int, str | None]:
    """The exit status of a run that was not stopped, and for status 2 the reason."""
    if any(result.verdict == "fail" for result in results):
        return 1, None
    trials = [trial for result in results for trial in result.trials]
    reason = unaccounted(results, out_of_time) or too_little(trials) or mostly_refused(trials)
    return (2, reason) if reason else (0, None)
