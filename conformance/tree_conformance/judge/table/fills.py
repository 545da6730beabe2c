"""Checking the fill values that a learner reports."""

from fractions import Fraction

from reference_tree.table import Row

from ...clauses import Clause
from ...dialects.preparation import Fill
from ...engine import NodeRows, level_sizes
from ...protocol.reply import Reply
from .. import words
from ..findings import Finding
from .problem import Problem


def followed(problem: Problem, shown: Row) -> Problem:
    """The problem with the learner's own choice among tied modes."""
    fills, root = list(problem.fills), NodeRows.root(problem.given)
    slack = 0 if problem.exact_sums else root.size * problem.profile.sums.rounding
    for j, (got, due) in enumerate(zip(shown, problem.fills)):
        if isinstance(due, str) and got != due:
            sizes = dict(zip(problem.given.levels[j], level_sizes(root, j)))
            fills[j] = got if sizes.get(got, 0) >= max(sizes[due] - slack, 1) else due
    same = tuple(fills) == problem.fills
    return problem if same else Problem(problem.request, problem.profile, tuple(fills))


def check_fills(problem: Problem, reply: Reply) -> tuple[Finding, ...]:
    rule = problem.profile.prepare
    if not isinstance(rule, Fill) or problem.profile.fills_freely:
        return ()
    for j, (attribute, due) in enumerate(zip(problem.table.attributes, problem.fills)):
        of_fill: Clause = rule.clauses[0] if attribute.continuous else "M3"
        clause: Clause = "M6" if due is None else of_fill
        problem.coverage.checked[clause] += reply.fills is not None or problem.gappy[j]
        got = due if reply.fills is None else reply.fills[j]
        if isinstance(got, Fraction) and isinstance(due, Fraction):
            got = due if abs(got - due) <= problem.fill_slack(j, due) else got
        if got != due:
            average = rule.name if attribute.continuous else "mode"
            right = (
                "it has no known value" if due is None else f"its {average} is {words.value(due)}"
            )
            message = (
                f"{words.value(attribute.name)} is filled with {words.value(got)}, but {right}"
            )
            return (Finding("fills", clause, message),)
    return ()
