"""Judging one reply: could a right learner of this profile have given it?

A right learner has many right replies, since splits tie and a profile may leave decisions free. So
the reply is never compared with the reference's. If it shows its tree, `audit` checks that tree
node by node. If not, `enumeration` looks among all the right trees for one that gives its answers.
Either way the `laws`, which hold under every profile, are checked last.

Before that, the table has to be read as the learner read it: at its precision, and with its fills.
Where that can be done in several right ways, the reply passes if it is right under any one of them.

Nothing here sends a request, or knows of known failures. A judgement depends on the request, the
reply and the profile alone, so a stored reply can be judged again, under any profile.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Final

from ..clauses import Clause
from ..dialects.profile import Profile
from ..errors import TooLarge, Undecided
from ..protocol.reply import Reply
from ..protocol.request import Request
from ..tolerances import are_blurred
from .audit import Audit, Watcher
from .enumeration import check_answers
from .findings import Finding, Judgement
from .laws import broken_law
from .table.fills import check_fills, followed
from .table.problem import Problem

_MOST_READINGS: Final = 32
"""Each reading is a whole judgement. This many cover five columns whose modes tie two ways."""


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


def _left_open(problem: Problem) -> Clause | None:
    """The clause of a free decision that hides what table the learner grew its tree on."""
    if problem.profile.fills_freely and any(problem.gappy):
        return "M1"
    if problem.profile.zero_weight.free and 0 in problem.request.row_weights:
        return "D11"
    return None


def _blurred_targets(problem: Problem) -> str | None:
    """A reason for doubt, if the targets are so close for their size that any tree passes."""
    targets = problem.loss.targets if problem.loss else ()
    is_blurred = targets[1:] and are_blurred(targets[0], targets[-1], problem.target_rounding)
    return "the targets are within rounding of each other" if is_blurred else None


def _by_reading(problem: Problem, reply: Reply, watcher: Watcher, thorough: bool) -> Judgement:
    if clause := _left_open(problem):
        problem.coverage.free[clause] += 1
        return Judgement(coverage=problem.coverage)
    doubt = None
    try:
        findings = check_fills(problem, reply)
        if reply.nodes and not findings:
            audit = Audit(problem, reply)
            findings, doubt = audit.run(watcher, thorough), audit.doubt
        elif not findings:
            findings = check_answers(problem, reply)
        if reason := problem.doubt() if findings else _blurred_targets(problem):
            raise Undecided(reason)
    except Undecided as undecided:
        return Judgement(undecided=undecided.with_traceback(None))
    return Judgement(findings, doubt, coverage=problem.coverage)


def _by_profile(
    request: Request, reply: Reply, profile: Profile, watcher: Watcher, thorough: bool
) -> Judgement:
    judgements: list[Judgement] = []
    for problem in _readings(request, reply, profile):
        if len(judgements) == _MOST_READINGS:
            return Judgement(undecided=TooLarge("too many tied modes to try"))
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
    if profile.approximates(request.options.get("criterion")):
        profile = profile.with_free_splits()
    judgement = _by_profile(request, reply, profile, watcher, thorough)
    judgement.coverage.checked["P1"] += 1
    breach = None if judgement.findings else broken_law(request, reply, profile)
    return Judgement((breach,), coverage=judgement.coverage) if breach else judgement
