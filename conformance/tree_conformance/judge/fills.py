"""Checking the fill values that a learner reports."""

from fractions import Fraction

from ..dialects.problem import Problem
from ..findings import Finding
from ..reply import Reply
from . import words


def check_fills(problem: Problem, reply: Reply) -> tuple[Finding, ...]:
    if reply.fills is None or problem.profile.prepare not in ("mean", "median"):
        return ()
    for j, (got, due) in enumerate(zip(reply.fills, problem.fills)):
        if isinstance(got, Fraction) and isinstance(due, Fraction):
            got = due if abs(got - due) <= problem.fill_slack(j, due) else got
        if got == due:
            continue
        attribute = problem.table.attributes[j]
        average = problem.profile.prepare if attribute.continuous else "mode"
        clause = "M6" if due is None else {"mode": "M3", "mean": "M4", "median": "M5"}[average]
        right = "it has no known value" if due is None else f"its {average} is {words.value(due)}"
        message = f"{attribute.name} is filled with {words.value(got)}, but {right}"
        return (Finding("fills", clause, message),)
    return ()
