"""Beyond the article, the judge catches each fault and accuses no right learner."""

import pytest

from judging import Sampling, all_checks, fails, run, session_with
from learners import TIES, VISIBILITIES
from learners.beyond import RIGHT, WRONG

pytestmark = pytest.mark.proof


@pytest.mark.parametrize("name", WRONG)
def test_a_fault_is_caught_by_its_check(name):
    learner, check, hidden = WRONG[name]
    for visibility in ["tree"] if hidden else ["tree", "probabilities"]:
        session = session_with(lambda: learner("first", visibility))  # noqa: B023
        assert fails(session, all_checks(only=[check])), visibility


@pytest.mark.parametrize("shown", ["tree", "probabilities"])
@pytest.mark.parametrize("name", RIGHT)
def test_a_right_learner_raises_no_alarm(name, shown):
    seed = list(RIGHT).index(name)
    ties = list(TIES)[(seed + list(VISIBILITIES).index(shown)) % 3]
    session = session_with(lambda: RIGHT[name](ties, shown))
    checks = all_checks(only=["generated/*", "invariant/*"])
    checks = [check for check in checks if check.id != "generated/lifelike"]
    report = run(session, checks, Sampling(seed, budget=0.04, shrink=False))
    assert [t.finding for t in report.trials if t.judgement.findings] == []
    verdicts = [trial.verdict for trial in report.trials]
    assert verdicts.count("pass") >= 0.9 * len(verdicts) > 50
