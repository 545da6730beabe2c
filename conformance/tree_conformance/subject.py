"""What a command or a test names, and how it is to be judged."""

import atexit
import json
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from reference_tree.errors import InputError

from .adapters.python_class import ClassAdapter
from .checks.catalogue import all_checks
from .checks.check import Check, Sampling
from .checks.session import Session
from .diagnose.diagnosis import Diagnosis
from .diagnose.evidence import Evidence
from .diagnose.grouping import Grouping
from .dialects.profile import PROFILES, Profile, read_profile
from .dialects.settings import Setting
from .known.files import list_in_force, read_json
from .known.replays import with_replays
from .planting import BUGS, Bug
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
    """A profile from a name, a dict, JSON, or a file of JSON."""
    if given is None:
        return None
    if isinstance(given, Path):
        given = read_json(given)
    elif isinstance(given, str) and given not in PROFILES:
        given = _spelt_out(given)
    return read_profile(given, own)


class Subject:
    """A target, and all that it is judged by. A subclass serves another kind of target."""

    grouping: type[Grouping] = Diagnosis
    bugs: Sequence[Bug] = BUGS
    """What the self-test plants."""

    def __init__(
        self,
        target: Target,
        profile: object,
        own: tuple[Setting, ...],
        known: File,
        bundled: bool = True,
    ) -> None:
        """Without a `known` list, a bundled target has its own, unless `bundled` is false."""
        self.target, self.own, self.profile = target, own, profile_of(profile, own)
        listed = target.known_failures if bundled else None
        self.known = list_in_force(known, listed, profile is not None)

    def own_checks(self) -> list[Check]:
        return all_checks()

    def checks(self, only: Sequence[str]) -> list[Check]:
        """Its own checks and its list's, as far as `only` picks them."""
        return with_replays(self.own_checks(), self.known, only)

    def start(self) -> Session:
        return Session(self.target, self.profile, self.own)

    @cached_property
    def evidence(self) -> Evidence:
        """What the tests of one subject share.

        The learner is started when it is first needed, and runs until Python exits.
        """
        atexit.register(self.target.close)
        return Evidence(self.start())

    def run(self, check: Check, sampling: Sampling, rerun: str | None) -> Report:
        """Run one check as a test, and leave the learner running."""
        session, commands = self.evidence.session, Commands(lambda check: rerun)
        report = run(
            session,
            [check],
            sampling,
            self.known,
            commands,
            evidence=self.evidence,
            grouping=self.grouping,
        )
        if report.interrupted:
            raise KeyboardInterrupt
        return report
