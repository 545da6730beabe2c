"""The clause of a failure that no known rule reproduces, as far as its shrunk table shows it."""

from collections.abc import Collection

from ..dialects.profile import Profile
from ..dialects.settings import AXES
from .session import Trial
from .triggers import has_particular_numbers, ordinary_features, triggers


def _of_gaps(trial: Trial, profile: Profile, in_training: bool) -> str:
    """Under a method that fills or deletes, that method is what meets the gap."""
    request, fill = trial.request, profile.prepare.method in ("mean", "median")
    if not (fill or (in_training and profile.prepare.method)):
        return ""
    if not (fill and in_training):
        return "M6" if fill else "M2"
    gappy = [a for a, column in zip(request.attributes, zip(*request.rows)) if None in column]
    return profile.prepare.clauses[0] if all(a.continuous for a in gappy) else "M3"


def _of_surrogates(trial: Trial) -> str:
    """With one column there is no surrogate, and only the last resort is left."""
    return "S5" if len(trial.request.attributes) == 1 else "S1"


def located(trial: Trial, profile: Profile, freed: Collection[str], shrunk: bool) -> str | None:
    """`freed` are the axes which, set free, clear the failure. None if nothing points anywhere."""
    request, finding, features = trial.request, trial.finding, ordinary_features(trial.request)
    asked_gap = any(None in query for query in request.queries)
    if not shrunk:
        return (
            finding.clause if finding.located else AXES[next(iter(freed))].clause if freed else None
        )
    if trial.earlier:
        return "D13"
    if finding.fault in ("invariant", "unlearnt"):
        return finding.clause
    if clause := next(filter(None, (trigger.clause for trigger in triggers(request))), None):
        return clause
    if "zero-weight" in features:
        return "D11"
    if finding.located and finding.fault not in ("error", "protocol", "fills", "weights"):
        return finding.clause
    if finding.fault in ("error", "protocol"):
        return "P1"
    if ("gaps" in features or asked_gap) and (
        clause := _of_gaps(trial, profile, "gaps" in features)
    ):
        return finding.clause if finding.fault == "fills" else clause
    if finding.located:
        return finding.clause
    if (
        profile.gap_training.has_surrogates
        and ("gaps" in features or asked_gap)
        and set(freed) != {"gap_score"}
    ):
        return _of_surrogates(trial)
    if not freed:
        return "D12" if has_particular_numbers(request) else None
    axis = next(iter(freed))
    if axis in ("stopping", "min_leaf_weight", "max_depth"):
        if "min-leaf-weight" in features:
            return "D6"
        if "max-depth" in features and axis == "max_depth":
            return "D5"
        if axis == "stopping" and "gaps" in features:
            return "F1"
    if axis == "criterion":
        return "C5" if "entropy" in features else "C7"
    return AXES[axis].clause
