"""The clause of a failure that no known rule reproduces, as far as its shrunk table shows it.

A shrunk table holds only what its fault needs. Each function below reads one kind of sign in it,
and gives the clause that this points to, or None.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from reference_tree.sample import Sample
from reference_tree.search import best_splits

from ..checks.trial import Trial
from ..dialects.losses import LOSSES
from ..dialects.profile import ARTICLE, Profile
from ..dialects.settings import AXES
from ..generate.tables import SENTINELS
from ..generate.traits import REQUEST_TRAITS
from ..judge import judge, laws
from ..judge.findings import CRASHES
from ..judge.table.problem import given_table
from ..protocol.request import Request
from .edits import mirrored
from .triggers import has_odd_numbers, has_particular_numbers, triggers

_CRASHES_ON: Final = {"query-with-unseen-value": "D9", "entropy": "C5", "gaps": "F1"}


@dataclass(frozen=True)
class Clues:
    trial: Trial
    profile: Profile
    freed: list[str]
    """The axes which, set free, clear the failure and most that are like it."""
    fails: Callable[[Request], object]
    """Tries another table."""

    def has(self, trait: str) -> bool:
        return REQUEST_TRAITS[trait](self.request)

    @property
    def request(self) -> Request:
        return self.trial.request

    @property
    def fault(self) -> str:
        return self.trial.finding.fault

    @property
    def fills(self) -> bool:
        return self.profile.prepare.method in ("mean", "median")

    @property
    def may_be_choice(self) -> bool:
        """Whether a node may have chosen wrongly: so the tree shows, or no tree was shown."""
        return self.fault in ("split", "leaf", "gain") or not self.trial.finding.located


def _of_state(c: Clues) -> str | None:
    """An earlier request, or another query, is needed."""
    if c.trial.earlier or c.trial.flaky:
        return "D13"
    if c.fault in ("invariant", "unlearnt"):
        return c.trial.finding.clause
    queries, tied = c.request.queries, c.trial.finding.tied
    if tied or c.trial.family != "answers" or not 1 < len(queries) <= 3:
        return None
    alone = any(c.fails(c.request.with_queries([query])) for query in queries)
    return None if alone else "M6" if c.fills else "D13"


def _of_stop_rules(c: Clues) -> str | None:
    """The tree shows such a rule to be broken, or a wrong end of it can be no other rule's."""
    if c.trial.finding.clause.startswith("T"):
        return c.trial.finding.clause
    rules, reply = c.profile.stop_rules, c.trial.answers
    if (
        c.trial.finding.located
        or not reply
        or "stopping" not in c.freed
        or has_odd_numbers(c.request)
    ):
        return None
    for rule in rules:
        without = c.profile.but({rule.axis.name: getattr(ARTICLE, rule.axis.name).name})
        if len(rules) == 1 or judge(c.request, reply, without).passed:
            return rule.axis.clause
    return None


def _of_tolerance(c: Clues) -> str | None:
    """A tolerance says by how much a reply is off, and the finding says where."""
    if c.freed == ["least_gap"]:
        return "D12"
    return c.trial.finding.clause if c.freed in (["sums"], ["epsilon"]) else None


def _of_laws(c: Clues) -> str | None:
    """The reply is at odds with itself."""
    if not (reply := c.trial.answers) or c.trial.family != "answers":
        return None
    if c.request.regresses:
        return "R4" if len(set(c.request.rows)) == 1 or c.freed == ["leaf"] else None
    if laws.not_a_distribution(c.request, reply, c.profile.sums.tolerance):
        return "F4" if c.has("query-with-gap") else "F5"
    return "D3" if laws.unlikely_label(c.request, reply, c.profile.sums.tolerance) else None


def _of_oddities(c: Clues) -> str | None:
    """A size, a number or a name that a tidy table lacks. Two together point to neither."""
    found = [trigger.clause for trigger in triggers(c.request)]
    wide = found == ["C7"] and c.profile.gap_training.has_surrogates
    if len(found) == 1 and found[0] and not wide:
        return found[0]
    return "D11" if c.has("zero-weight") else None


def _of_tie(c: Clues) -> str | None:
    """It gives up at a root whose best splits tie."""
    gave_up = c.fault == "error" or (c.freed == ["stopping"] and not c.trial.finding.node)
    if not gave_up or len(c.request.rows) > 3 or any(map(c.has, ("gaps", "weights", "targets"))):
        return None
    return "D2" if best_splits(Sample.of(given_table(c.request, 53)))[1:] else None


def _of_crash(c: Clues) -> str | None:
    if c.fault not in CRASHES:
        return None
    otherwise = "D12" if has_particular_numbers(c.request) else "P1"
    return next((clause for trait, clause in _CRASHES_ON.items() if c.has(trait)), otherwise)


def _of_preparation(c: Clues) -> str | None:
    """Under a method that fills or deletes, that method is what meets a gap."""
    method, reply = c.profile.prepare, c.trial.answers
    if method.method == "delete":
        marked = has_particular_numbers(c.request) and {*c.request.cells()} & {*SENTINELS}
        return "M2" if c.has("gaps") or marked else None
    if not (c.fills and reply):
        return None
    if c.fault == "fills":
        unkept = None in (reply.fills or ()) and not c.has("discrete")
        return "M6" if unkept else c.trial.finding.clause
    columns = zip(c.request.attributes, zip(*c.request.rows, *c.request.queries))
    gappy = [attribute for attribute, column in columns if None in column]
    if reply.fills or not gappy or (c.trial.finding.located and c.trial.finding.clause == "M6"):
        return "M6" if gappy or has_particular_numbers(c.request) else None
    return method.clauses[0] if all(attribute.continuous for attribute in gappy) else "M3"


def _unoffered(c: Clues) -> str:
    """Why a surrogate may be lacking: it was no candidate, or its branches were sent wrongly."""
    sized = c.has("discrete") or c.has("weights") or c.has("min-leaf-weight")
    if sized or not c.fails(c.request.with_columns([1, 0])):
        return "S2"
    if all(c.fails(mirrored(c.request, j)) for j in (0, 1)):
        return "S1"
    return "S3"


def _of_surrogates(c: Clues) -> str | None:
    """It takes two columns to have a surrogate, and three to rank them."""
    two = len(c.request.attributes) == 2
    if c.trial.family == "surrogates":
        return _unoffered(c) if two and c.trial.finding.clause == "S1" else c.trial.finding.clause
    meets = c.has("gaps") or c.has("query-with-gap") or c.has("query-with-unseen-value")
    if not (c.profile.gap_training.has_surrogates and meets) or c.freed == ["gap_score"]:
        return None
    if c.freed == ["absent_value"]:
        return "D9"
    if len(c.request.attributes) == 1 or (c.trial.finding.located and two):
        return "S5"
    return _unoffered(c) if two else "S4"


def _of_order(c: Clues) -> str | None:
    """It passes with the rows in another order, or the columns, where no score is at fault."""
    if c.freed == ["zero_gain"]:
        return None
    rows, columns = range(len(c.request.rows)), range(len(c.request.attributes))
    others = [c.request.with_rows(o) for o in (rows[::-1], [*rows[1:], 0]) if c.may_be_choice]
    if c.fault == "leaf" or (c.trial.family == "answers" and not c.freed):
        others.append(c.request.with_columns(columns[::-1]))
    return None if all(map(c.fails, others)) else "D13"


def _of_limits(c: Clues) -> str | None:
    if not c.may_be_choice:
        return None
    if c.has("min-leaf-weight") or c.freed in (["max_depth"], ["zero_gain"]):
        return "D6" if c.has("min-leaf-weight") else AXES[c.freed[0]].clause
    if c.has("weights") and c.freed == ["stopping"]:
        return "D10" if len(set(c.request.row_weights)) == 1 else "D4"
    limited = c.freed == ["min_leaf_weight"] or c.trial.finding.clause == "D7"
    if limited and c.has("weights"):
        return "D7"
    return "D6" if c.trial.finding.clause == "D7" and c.has("gaps") else None


def _of_gaps(c: Clues) -> str | None:
    if c.has("query-with-unseen-value") or c.freed == ["absent_value"]:
        return "D9"
    if c.has("gaps"):
        if not c.may_be_choice or c.freed == ["gap_training"]:
            return "F3"
        return "F1" if c.fault == "leaf" or "stopping" in c.freed else "F2"
    if not c.has("query-with-gap") or c.trial.family != "answers":
        return None
    if "gap_training" in c.freed:
        return "D1" if c.has("weights") else "F3"
    return "F4" if {*c.freed} <= {"gap_query", "unseen_gap", "prepare"} else None


def _of_counting(c: Clues) -> str | None:
    """The root has the wrong weights, or with no tree, a lone leaf has."""
    alike = len(set(c.request.rows)) == 1 and not c.trial.finding.located
    if not (alike or (c.fault == "weights" and c.trial.finding.node == 0)):
        return None
    if c.has("weights"):
        return "D11" if min(c.request.row_weights) < 0.01 else "D10"
    return "F5" if c.freed == ["leaf"] else "D10" if len(c.request.rows) > 1 else "D3"


def _of_choice(c: Clues) -> str | None:
    impurity, rows = "C5" if c.has("entropy") else "C4", len(c.request.rows)
    if c.request.regresses and (c.fault == "gain" or "criterion" in c.freed):
        return LOSSES[c.request.options["criterion"]].departs[0]
    if c.fault == "gain":
        # If it takes no two rows of one class, the branches' sizes are not to blame.
        return impurity if rows == len(set(c.request.labels)) else "C6"
    if not c.may_be_choice or c.freed in ([], ["leaf"], ["threshold"], ["equality"]):
        return None
    if c.has("discrete") or (rows == 2 and len(c.request.classes) > 2):
        return "D8" if c.has("discrete") else impurity
    one_column, nodes = len(c.request.attributes) == 1, c.trial.reply and c.trial.reply.nodes
    scored_right = c.fault == "split" and any(node.gain is not None for node in nodes or ())
    if one_column and (scored_right or has_particular_numbers(c.request)):
        return "C2"
    if "criterion" not in c.freed:
        return "D4"
    # Three rows are the fewest on which one attribute is used twice.
    return "C1" if one_column and rows == 3 and "stopping" in c.freed else "C7"


def _as_found(c: Clues) -> str | None:
    if c.trial.finding.located or c.freed:
        return c.trial.finding.clause if c.trial.finding.located else AXES[c.freed[0]].clause
    return None


_SIGNS: Final = (
    _of_state,
    _of_stop_rules,
    _of_tolerance,
    _of_laws,
    _of_oddities,
    _of_tie,
    _of_crash,
    _of_preparation,
    _of_surrogates,
    _of_order,
    _of_limits,
    _of_gaps,
    _of_counting,
    _of_choice,
    _as_found,
)


def located(clues: Clues, shrunk: bool) -> str | None:
    """The clause of the first sign that shows. A table that was not shrunk shows none."""
    return next(filter(None, (sign(clues) for sign in (_SIGNS if shrunk else [_as_found]))), None)
