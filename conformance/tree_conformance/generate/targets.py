"""Giving a table targets in place of its classes, and making those awkward.

A plain target is a small multiple of a power of two, as the values are.
"""

from random import Random
from typing import Final

from ..protocol.request import Request
from .scope import Scope
from .variants import in_turn

_STEPS: Final = (1, 1, 0.25, 8, 0.125)
_STARTS: Final = (0, 0, 1, -8, -20, 16)
"""Steps and starts that floats add exactly, with zero and negative targets among them."""
_CHANCES: Final = {"squared_error": 2, "absolute_error": 1, "poisson": 1}
"""Squared error is every library's default, so it is drawn most."""


def some_loss(rng: Random, scope: Scope) -> str:
    return rng.choices(scope.losses, [_CHANCES[name] for name in scope.losses])[0]


def with_targets(rng: Random, request: Request, loss: str) -> Request:
    """Each class becomes a number. In most tables some rows stray from it, as real targets do."""
    step, count = rng.choice(_STEPS), len(request.classes)
    start = rng.choice((0, 0, 1) if loss == "poisson" else _STARTS)
    numbers = [0, *rng.sample(range(1, 4 * count + 4), count - 1)]
    of_class = dict(zip(request.classes, rng.choice([sorted(numbers), numbers])))
    strays = rng.choice(([0], [0, 0, 1], [0, 1, 2], [0, 0, 1, 3, 7]))
    targets = [step * (start + of_class[label] + rng.choice(strays)) for label in request.labels]
    return request.with_targets(targets if any(targets) else [step] * len(targets), loss)


def target_offset(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Close targets far from zero, where a mean square less a squared mean cancels."""
    offsets = (
        (2**30, 10**6, 1_700_000_000, 2**36) if scope.profile.sums.bits > 24 else (2**10, 5000)
    )
    sign = 1 if request.options["criterion"] == "poisson" else rng.choice((1, -1))
    return request.with_targets(sign * in_turn(offsets, turn) + t for t in request.targets)


def target_scale(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Targets that are all tiny, or all huge. The tiny ones are for a learner with no epsilon."""
    powers = [30, 16] if scope.profile.epsilon.name else [-30, 30, -12, -40, -20]
    if scope.profile.sums.bits > 24:
        powers.append(140)
    return request.with_targets(t * 2.0 ** in_turn(powers, turn) for t in request.targets)


def outlier(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """One target dwarfs the rest, whose own splits still have to be right."""
    sizes = (10**6, 2**30, 10**4) if scope.profile.sums.bits > 24 else (2**10,)
    sign = 1 if request.options["criterion"] == "poisson" else rng.choice((1, -1))
    targets = list(request.targets)
    targets[rng.randrange(len(targets))] = sign * in_turn(sizes, turn)
    return request.with_targets(targets)


def inexact_targets(rng: Random, request: Request, scope: Scope, turn: int) -> Request:
    """Decimals that floats cannot add exactly. In every third table all rows have the same."""
    decimals = {t: round(rng.lognormvariate(1, 1.5), 2) + 0.01 for t in request.targets}
    if turn % 3 == 0:
        decimals = dict.fromkeys(decimals, rng.choice((0.1, 7, 1234.56, 0.7, 0)))
    return request.with_targets(round(decimals[t], 2) for t in request.targets)
