"""Where several explanations are at work: which a failure needs, and saying so truly."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

from ..checks.check import Check
from ..checks.session import Session
from .behaviour import MOST_PLAIN_CELLS, Behaviour, Explanation
from .causes import Cause, Failure
from .search import ProfileSearch

_EXACT_PER_CHECK: Final = 4


def attributed(
    search: ProfileSearch, cleared: Sequence[Failure]
) -> dict[Explanation, list[Failure]]:
    """Each failure under the first explanation that it needs.

    That takes judging it again, so only each check's plainest are. The rest go with most of those.
    """
    found = defaultdict[Explanation, list[Failure]](list)
    order = [*search.freedoms, *search.rules]
    without = {one: search.without(one) for one in order}
    of_check = defaultdict[Check, Counter[Explanation]](Counter)
    for failure in cleared:
        tally = of_check[failure.check]
        order.sort(key=lambda one: (not one.frees, -tally[one], -len(found[one])))
        if tally.total() < _EXACT_PER_CHECK:
            needed = (o for o in order[:-1] if search.evidence.fails(without[o], failure.trial))
            tally[one := next(needed, order[-1])] += 1
        else:
            one = tally.most_common(1)[0][0]
        found[one].append(failure)
    small = [failure for failure in cleared if failure.trial.request.size <= MOST_PLAIN_CELLS]
    for one in order:
        if not found[one]:  # It shows only beside a commoner one.
            showing = (f for f in small if search.evidence.fails(without[one], f.trial))
            found[one] = list(islice(showing, _EXACT_PER_CHECK))
    return found


def true_as_printed(session: Session, cause: Cause, given: Sequence[Explanation]) -> Cause:
    """A finding that holds only once other causes are allowed for has to say so."""
    trial, finding = cause.trial, cause.trial.finding
    if not given or trial.compared or not trial.answers:
        return cause
    cause.as_judged = session.judged(trial)
    if finding not in cause.as_judged.judgement.findings:
        needed = list(given)
        for one in given:
            others = [other for other in needed if other is not one]
            left = Behaviour(session.profile).given(others).left_of(trial)
            if left and finding in left.judgement.findings:
                needed = others
        allowed = " and ".join(one.as_if for one in needed)
        finding = replace(finding, message=f"even if {allowed}, {finding.message}")
    cause.trial = replace(trial, judgement=replace(trial.judgement, findings=(finding,)))
    return cause
