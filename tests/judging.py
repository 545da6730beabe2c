"""Running the judge on the float learner, in this process.

Tests also take from here the judge's internal names that several of them use. So moving a module
changes this file and that module's own test, and no other.
"""

from functools import partial

import learners
from tree_conformance.adapters import reference
from tree_conformance.adapters.python_class import ClassAdapter
from tree_conformance.checks.cases import Case, case_checks
from tree_conformance.checks.catalogue import all_checks
from tree_conformance.checks.check import Check, Result, Sampling
from tree_conformance.checks.generated import GENERATED, Generated
from tree_conformance.checks.invariants.listed import INVARIANTS
from tree_conformance.checks.session import Session
from tree_conformance.checks.trial import Answered, Trial
from tree_conformance.clauses import BEYOND, CLAUSES, OF_THE_ARTICLE
from tree_conformance.dialects.own import load_rules
from tree_conformance.dialects.profile import ARTICLE, AXIS_NAMES, PROFILES, read_profile
from tree_conformance.dialects.pruning import estimated_errors
from tree_conformance.dialects.settings import ANY, AXES, Amount
from tree_conformance.errors import AdapterError
from tree_conformance.judge import findings, growth, judge
from tree_conformance.judge.findings import FAULTS as KINDS
from tree_conformance.judge.findings import NODE_TRAITS, Judgement
from tree_conformance.judge.table.problem import Problem, out_of_scope
from tree_conformance.known.drafting import draft
from tree_conformance.known.entries import KnownFailure, KnownFailures
from tree_conformance.known.files import (
    KEYS,
    known_failures_from,
    known_failures_text,
    read_known_failures,
)
from tree_conformance.known.replays import with_replays
from tree_conformance.planting import BUGS
from tree_conformance.probing import probe
from tree_conformance.protocol import process, reply
from tree_conformance.protocol.reply import Reply, read_hello, read_reply
from tree_conformance.protocol.request import REGRESSION, Request
from tree_conformance.protocol.shorthand import request_from, shorthand_of
from tree_conformance.protocol.targets import BUNDLED, WEKA_JAR, Target
from tree_conformance.reports.machine import as_json, as_junit
from tree_conformance.reports.page import as_html
from tree_conformance.reports.probe import probe_text
from tree_conformance.reports.text import KINDS as CAUSE_KINDS
from tree_conformance.reports.text import not_judged, text
from tree_conformance.running import run


def session_with(make, by=None):
    """`make` gives a fresh learner, and `by` is the profile to judge it by."""
    return Session(Target.of_handler(lambda: make().handle), by and read_profile(by))


def session_for(name="right", by=None, **how):
    return session_with(lambda: learners.make(name, **how), by)


def report_of(session, only=(), seed=0, budget=1, known=KnownFailures()):
    return run(session, with_replays(all_checks(), known, only), Sampling(seed, budget), known)


def report_on(name="right", only=(), seed=0, budget=1, known=KnownFailures(), **how):
    return report_of(session_for(name, **how), only, seed, budget, known)


def fails(session, checks, search=Sampling(shrink=False), known=KnownFailures()):
    """Whether any table fails. Nothing is tried after the first that does."""
    for check in checks:
        steps = check.steps(session, search, Result(check))
        if any(known.sifted(trial, session.profile).verdict == "fail" for trial in steps):
            return True
    return False


def answered(session, checks, budget):
    """The trials that got a reply of their own, one at a time."""
    for check in checks:
        steps = check.steps(session, Sampling(budget=budget), Result(check))
        yield from (t for t in steps if isinstance(t, Answered))


def verdict_on(tables, profile, failures):
    """What the judge makes of stored replies, under a list with these entries."""
    known = known_failures_from({"format": 3, "failures": failures})

    def replying(stored, message):
        return {"protocol": 1, "supports": []} if message["op"] == "hello" else stored

    for table in tables:
        target = Target.of_handler(partial(partial, replying, table["reply"]))
        session = Session(target, read_profile(profile))
        trial = session.trial(Request.from_json(table["request"]))
        found = [[f.fault, f.clause, f.node, sorted(f.traits)] for f in trial.judgement.findings]
        yield {"verdict": known.sifted(trial, session.profile).verdict, "findings": found}


def drafted(session, only=(), seed=0, budget=1, known=KnownFailures()):
    """The list that `--write-known-failures` gives."""
    return draft(session, report_of(session, only, seed, budget, known)).known


def probed(make, seed=0):
    """What `probe` reports. The profile that it writes is its `fitted`."""
    return probe(session_with(make, by="article"), seed)
