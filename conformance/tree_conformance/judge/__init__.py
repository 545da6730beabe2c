"""Judging one reply: node by node if it shows its tree, else against every right tree."""

from collections.abc import Iterator
from itertools import islice
from typing import Final

from ..dialects.profile import Profile
from ..errors import Undecided
from ..protocol.reply import Reply
from ..protocol.request import Request
from .audit import Audit, Watcher
from .enumeration import check_answers
from .fills import check_fills, followed
from .findings import Finding, Judgement, Ledger
from .laws import LAWS
from .problem import Problem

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


def _by_reading(problem: Problem, reply: Reply, watcher: Watcher, thorough: bool) -> Judgement:
    if problem.profile.fills_freely and any(problem.gappy):
        problem.ledger.free["M1"] += 1
        return Judgement(ledger=problem.ledger)
    doubt = None
    try:
        if not (findings := check_fills(problem, reply)):
            if reply.nodes:
                findings, doubt = Audit(problem, reply).run(watcher, thorough)
            else:
                findings = check_answers(problem, reply)
    except Undecided as reason:
        return Judgement(undecided=str(reason))
    if findings and (reason_for_doubt := problem.doubt()):
        return Judgement(undecided=reason_for_doubt)
    return Judgement(findings, doubt, ledger=problem.ledger)


def _by_profile(
    request: Request, reply: Reply, profile: Profile, watcher: Watcher, thorough: bool
) -> Judgement:
    judgements: list[Judgement] = []
    for problem in _readings(request, reply, profile):
        if len(judgements) == _MOST_READINGS:
            return Judgement(undecided="too many tied modes to try")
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
        return Judgement((Finding("error", "P1", message),), ledger=Ledger())
    judgement = _by_profile(request, reply, profile, watcher, thorough)
    judgement.ledger.checked["P1"] += 1
    slack = profile.sums.tolerance + profile.epsilon.name
    for law, fault, clause in () if judgement.findings else LAWS:
        if breach := law(request, reply, slack):
            return Judgement((Finding(fault, clause, breach),), ledger=judgement.ledger)
    return judgement
