"""A learner that hangs, crashes or is slow costs its own tables, and no work is lost."""

import json
import sys
from pathlib import Path

import pytest

from judging import Sampling, all_checks, probe, probe_text, probed, report_of, session_with, text
from learners import FAULTS
from learners.learner import Learner
from tree_conformance import running
from tree_conformance.cli import main

SERVE = Path(__file__).parent / "learners" / "serve.py"


class Clock:
    """Time passes only when a learner says so."""

    now = 0.0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    for module in ("running", "protocol.targets", "checks.schedule", "checks.session"):
        monkeypatch.setattr(f"tree_conformance.{module}.time", clock)
    return clock


def limited(learner, clock, seconds):
    class Slow(learner):
        def answer(self, request):
            clock.now += 1
            return super().answer(request)

    session = session_with(Slow, "article")
    session.target.deadline = seconds
    return session


def test_after_a_few_hangs_such_tables_are_no_longer_sent_and_the_rest_are_judged():
    hangs = []

    class Loops(Learner):
        def handle(self, message):
            if any(None in row for row in message.get("rows", ())):
                hangs.append(message)
                raise TimeoutError("no reply came within 60 s")
            return super().handle(message)

    session = session_with(Loops)
    report = running.run(
        session, all_checks(["gaps", "complete-tables"]), Sampling(0, 0.3, shrink=False)
    )
    assert (report.status, len(hangs)) == (1, 2)
    assert report.tables["pass"] >= len(report.results[0].trials) > 0
    assert "not sent, since others with gaps got no reply" in text(report)


def test_a_time_limit_is_spread_over_the_checks(clock):
    report = report_of(limited(Learner, clock, 150))
    tried = {result.check.id for result in report.results if result.trials}
    assert (report.status, report.out_of_time) == (0, True) and clock.now <= 150
    assert {check.id for check in all_checks(["generated/*"])[-3:]} & tried
    first = text(report).splitlines()[0]
    assert f"cut short by the time limit, after {len(report.trials)} of " in first
    assert 1400 < report.planned < 1700
    assert {name.partition("/")[0] for name in tried} == {"generated", "invariant", "case"}


def test_a_time_limit_bounds_the_explaining_and_the_report_says_so(clock):
    report = report_of(limited(FAULTS["cuts-at-lower-value"].learner, clock, 12))
    assert (report.status, report.cut_short) == (1, True) and clock.now <= 12
    assert "had no time to explain" in text(report)
    assert "no profile states it" not in text(report)


def test_a_time_limit_bounds_a_probe(clock):
    report = probe(limited(FAULTS["cuts-at-lower-value"].learner, clock, 100))
    assert clock.now <= 100 and report.fitted.threshold.name == "lower-value"
    assert "The probe was cut short" in probe_text(report)


@pytest.mark.proof
def test_ctrl_c_in_a_probe_keeps_what_is_known():
    class Interrupted(FAULTS["cuts-at-lower-value"].learner):
        def handle(self, message):
            if len(message.get("rows", ())) > 500:
                raise KeyboardInterrupt
            return super().handle(message)

    report = probed(Interrupted)
    assert report.interrupted and report.fitted.threshold.name == "lower-value"


def test_one_segfault_is_one_cause_in_plain_words(tmp_path):
    code = f"""
import faulthandler, json, os, sys
sys.path.append({str(SERVE.parent.parent)!r})
from learners import make
for line in sys.stdin:
    if len((message := json.loads(line)).get("classes", ())) > 3:
        os.kill(os.getpid(), 11) if os.name == "posix" else faulthandler._read_null()
    print(json.dumps(make().handle(message)), flush=True)
"""
    only = ["--only", "many-classes", "--only", "complete-tables", "--budget", "0.05"]
    assert (
        main(["run", *only, "--json", str(tmp_path / "r"), "--", sys.executable, "-c", code]) == 1
    )
    (cause,) = json.loads((tmp_path / "r").read_text())["failures"]
    plain_words = "access violation" if sys.platform == "win32" else "segmentation fault"
    assert plain_words in cause["message"].lower()


def test_a_report_that_cannot_be_written_is_found_out_before_the_learner_starts(tmp_path, capsys):
    started = tmp_path / "started"
    command = ["--", sys.executable, "-c", f"open({str(started)!r}, 'w')"]
    assert main(["run", "--html", str(tmp_path / ("x" * 300)), *command]) == 2
    assert not started.exists() and len(capsys.readouterr().err.splitlines()) == 1
