"""Finding a learner's dialect from its replies alone.

A profile is fitted to a few hundred small tables, and then held against a whole run. Where ordinary
tables fail again and again, the decision is set free, so that a run is told of defects only.
"""

from collections.abc import Callable
from typing import Final

from ..checks.check import Search
from ..dialects.profile import ARTICLE, Profile
from ..errors import CannotRun
from ..generate.traits import REQUEST_TRAITS
from ..protocol.targets import Target
from .asking import DRAWING, Asker
from .findings import Dialect, found_dialect
from .fitting import Fitter
from .settling import by_rounding, settled
from .tables import first_tables

_MOST_EDGES: Final = 40


def _with_tolerances(asker: Asker, fitter: Fitter, profile: Profile, seed: int) -> Profile:
    """A run has more kinds of extreme number than the first tables."""
    drawn = (one for check in DRAWING for one in asker.of_check(check, profile, Search(seed)))
    edges = [one for one in drawn if one.edge and one not in fitter.answered]
    edges.sort(key=lambda one: one.request.size)
    wrong = [one for one in edges if one.departs_from(profile)]
    close = (one for one in edges if REQUEST_TRAITS["neighbouring-singles"](one.request))
    right = [one for one in close if not one.fails(profile)]
    fitter.answered += wrong[:_MOST_EDGES] + right[:_MOST_EDGES]
    return fitter.with_tolerances(profile) if wrong else profile


def probe(
    target: Target, seed: int = 0, progress: Callable[[str], None] = lambda text: None
) -> Dialect:
    """The profile that the adapter declares is not read."""
    asker = Asker(target, progress)
    tables = first_tables(asker.scope(ARTICLE.but({"epsilon": 1e-6})), seed)
    if not (first := asker.answered(tables)):
        why = next(iter(asker.bad_replies(ARTICLE)), "it takes none")
        raise CannotRun(f"the target answered no table: {why}")
    fitter = Fitter(first, asker.session.hello.supports, progress)
    profile = _with_tolerances(asker, fitter, fitter.fit(), seed)
    if asker.minds_zero_weights(seed):
        profile = profile.but({"zero_weight": "undefined"})
    if asker.is_random(seed):
        profile = profile.but({"candidates": "random"})
    progress("holding the profile against a run")
    profile = settled(asker, profile, seed)
    profile = fitter.plainest(profile, asker.tables)
    progress("gathering the evidence")
    return found_dialect(asker, fitter, profile, by_rounding(asker, profile))
