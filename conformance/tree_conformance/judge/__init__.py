"""Judging one reply: node by node if it shows its tree, else against every right tree."""

from collections.abc import Iterator
from itertools import islice
from typing import Final

from ..dialects.profile import Profile
from ..errors import TooLarge, Undecided
from ..protocol.reply import Reply
from ..protocol.request import Request
from .audit import Audit, Watcher
from .enumeration import check_answers
from .findings import Finding, Judgement
from .laws import LAWS, LAWS_OF_TARGETS
from .table.fills import check_fills, followed
from .table.problem import Problem

_MOST_READINGS: Final = 32


def _readings(request: Request, reply: Reply, profile: Profile) -> Iterator[Problem]:
    """The ways in which a right learner may have read the table, the reference's first."""
    for own in profile.readings:
        problem = Problem(request, own)
        if reply.fills is not None:
            yield followed(problem, reply.fills)
            continue
        yield problem
        yield from (
            Problem(request, own, fills) for fills in islice(problem.right_fills(), 1, None)
        )


def _left_open(problem: Problem) -> str | None:
    """The clause of a free decision that hides what table the learner grew its tree on."""
    if problem.profile.fills_freely and any(problem.gappy):
        return "M1"
    if problem.profile.zero_weight.free and 0 in problem.request.row_weights:
        return "D11"
    return None


def _targets_blur(problem: Problem) -> bool:
    """Whether the targets differ by so little for their size that any tree would pass."""
    targets = problem.loss.targets if problem.loss else ()
    return len(targets) > 1 and targets[-1] - targets[0] <= 4 * problem.target_rounding


def _by_reading(problem: Problem, reply: Reply, watcher: Watcher, thorough: bool) -> Judgement:
    if clause := _left_open(problem):
        problem.coverage.free[clause] += 1
        return Judgement(coverage=problem.coverage)
    doubt, too_large = None, False
    try:
        if not (findings := check_fills(problem, reply)):
            if reply.nodes:
                audit = Audit(problem, reply)
                findings, doubt, too_large = (
                    audit.run(watcher, thorough),
                    audit.doubt,
                    audit.too_large,
                )
            else:
                findings = check_answers(problem, reply)
    except Undecided as reason:
        return Judgement(undecided=str(reason), too_large=isinstance(reason, TooLarge))
    if findings and (reason_for_doubt := problem.doubt()):
        return Judgement(undecided=reason_for_doubt)
    if not findings and _targets_blur(problem):
        return Judgement(undecided="the targets are within rounding of each other")
    return Judgement(findings, doubt, too_large=too_large, coverage=problem.coverage)


def _by_profile(
    request: Request, reply: Reply, profile: Profile, watcher: Watcher, thorough: bool
) -> Judgement:
    judgements: list[Judgement] = []
    for problem in _readings(request, reply, profile):
        if len(judgements) == _MOST_READINGS:
            return Judgement(undecided="too many tied modes to try", too_large=True)
        judgements.append(_by_reading(problem, reply, watcher, thorough))
        if not judgements[-1].findings:
            return judgements[-1]
    return judgements[0]


def judge(
    request: Request,
    reply: Reply,
    profile: Profile,
    watcher: Watcher = lambda done, total: None,
    thorough: bool = True,
) -> Judgement:
    """Whether a right learner of this profile could have given this reply.

    Unless `thorough`, an audit stops at the first wrong node.
    """
    if reply.refused is not None:
        return Judgement(refused=reply.refused)
    if reply.error is not None:
        message = f"the learner failed on a valid request: {reply.error}"
        return Judgement((Finding("error", "P1", message),))
    judgement = _by_profile(request, reply, profile, watcher, thorough)
    judgement.coverage.checked["P1"] += 1
    slack = profile.answer_tolerance(request.targets)
    if judgement.findings:
        return judgement
    for law, fault, clause in LAWS_OF_TARGETS if request.regresses else LAWS:
        if breach := law(request, reply, slack):
            return Judgement((Finding(fault, clause, breach),), coverage=judgement.coverage)
    return judgement
