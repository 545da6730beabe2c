"""Judging one reply: node by node if it shows its tree, else against every tied-best tree."""

from ..dialects.problem import Problem
from ..dialects.profile import Profile
from ..errors import Undecided
from ..findings import Finding, Judgement
from ..reply import Reply
from ..request import Request
from .audit import Audit, Progress
from .enumeration import check_answers
from .fills import check_fills


def judge(
    request: Request,
    reply: Reply,
    profile: Profile,
    progress: Progress = lambda done, total: None,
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
    problem = Problem(request, profile)
    try:
        if findings := check_fills(problem, reply):
            judgement = Judgement(findings)
        elif reply.nodes:
            judgement = Audit(problem, reply).run(progress, thorough)
        else:
            judgement = Judgement(check_answers(problem, reply))
    except Undecided as reason:
        return Judgement(undecided=str(reason))
    if judgement.findings and (doubt := problem.doubt()):
        return Judgement(undecided=doubt)
    return judgement
