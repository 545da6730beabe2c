"""A learner that a test names, and how it is to be judged."""

import atexit
import json
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from reference_tree.errors import InputError

from .adapters.python_class import ClassAdapter
from .checks.check import Check, Search
from .copies.via.session import session_with
from .diagnose.evidence import Evidence
from .dialects.own import load_rules
from .dialects.profile import PROFILES, Profile, read_profile
from .dialects.settings import Setting
from .known.files import list_in_force, read_json
from .protocol.targets import Target
from .report import Commands, Report
from .running import run

Named = type | str | Sequence[str]
"""A class, a bundled target's name, `"module:Class"`, or a command as a list."""
File = str | Path | None


def target_of(named: Named, arguments: Mapping[str, object] | None) -> Target:
    if isinstance(named, type):
        return Target.of_handler(lambda: ClassAdapter(named, arguments).handle, is_class=True)
    return Target.named(named) if isinstance(named, str) else Target.of_command(named)


def _spelt_out(given: str) -> object:
    if given.endswith(".json") or os.path.isfile(given):
        return read_json(given)
    try:
        return json.loads(given) if given.lstrip().startswith("{") else given
    except json.JSONDecodeError as error:
        raise InputError(f"the profile is not JSON: {error}") from None


def profile_of(given: object, own: tuple[Setting, ...]) -> Profile | None:
    """From a name, a dict, JSON, or a file of JSON."""
    if given is None:
        return None
    if isinstance(given, Path):
        given = read_json(given)
    elif isinstance(given, str) and given not in PROFILES:
        given = _spelt_out(given)
    return read_profile(given, own)


class Subject:
    """The learner is started when it is first needed, and runs until Python exits."""

    def __init__(self, target: Target, profile: object, rules: File, known_failures: File) -> None:
        self.target, self.own = target, load_rules(rules)
        self.profile = profile_of(profile, self.own)
        self.known = list_in_force(known_failures, target.known_failures, profile is not None)

    @cached_property
    def evidence(self) -> Evidence:
        atexit.register(self.target.close)
        return Evidence(session_with(self.target, self.profile, self.own))

    def run(self, check: Check, search: Search, rerun: str | None) -> Report:
        commands = Commands(lambda check: rerun)
        session = self.evidence.session
        report = run(session, [check], search, self.known, commands, evidence=self.evidence)
        if report.interrupted:
            raise KeyboardInterrupt
        return report
