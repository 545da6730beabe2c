"""The differences of a model that is read, each with what explains it."""

from dataclasses import replace
from typing import Final

import numpy as np

from ..arrays import Floats
from ..differences import Difference
from ..models import Inside
from ..pair import Trials
from ..queries.steering import Steering
from ..tally import Tally
from .causes import Causes
from .misreading import misread_at
from .reasons import extra_tree, usual_reason
from .tracing import Blame, Tracer

_MOST_NAMED: Final = 4


class Explainer:
    """`sample` has telling queries from all over the model."""

    def __init__(
        self, tally: Tally, causes: Causes, steering: Steering, inside: Inside, sample: Floats
    ) -> None:
        self.tally = tally
        self.causes = causes
        self.steering = steering
        self.inside = inside
        self.sample = sample

    def _blamed(self, difference: Difference, example: Trials, blame: Blame) -> Difference:
        forest, (node, *others) = self.inside.forest, blame.nodes
        place = forest.place(node)
        if others:
            more = ", ..." if len(others) >= _MOST_NAMED else ""
            place += f" (or {', '.join(map(forest.place, others[: _MOST_NAMED - 1]))}{more})"
        if blame.change is not None:
            reason = f"the leaf at {place} is off by {blame.change:+.4g} in the copy"
            return replace(difference, cause="plain", place=place, reason=reason)
        low = forest.goes_low(np.array([node]), example.queries[0, forest.column[[node]]])[0]
        difference = replace(difference, place=place, goes_low=bool(low))
        if difference.cause != "plain":
            return difference
        own, other = ("low", "high") if low else ("high", "low")
        return replace(difference, reason=f"at {place} the copy goes {other} and the model {own}")

    def _explained(self, cause: str, traces: bool) -> Difference:
        witnesses, steering = self.tally.witnesses[cause], self.steering
        if cause == "label":
            return self.tally.difference(cause, witnesses)
        example = self.causes.simplest(witnesses, cause)
        if not example.differs[0]:  # The copy does not answer the same query alike twice.
            return self.tally.difference(cause, witnesses)
        difference = self.tally.difference(cause, example)
        if self.inside.link is None or not np.isfinite(example.got).all():
            return difference
        if cause != "plain" and (split := misread_at(steering, example)) is not None:
            return self._blamed(difference, example, Blame([split]))
        if not traces:
            return difference
        tracer = Tracer(steering, example.plus(witnesses) if cause == "plain" else example)
        blame, reason = tracer.blame(), None
        if cause == "plain":
            sample = steering.pair.ask(steering.paths.columns.plain(self.sample))
            reason = usual_reason(steering.pair, tracer.trials.plus(sample), steering.link)
            if reason is None and blame is None:
                reason = extra_tree(sample, self.inside, steering.link)
        if reason is None and blame is not None:
            return self._blamed(difference, example, blame)
        return replace(difference, reason=reason)

    def differences(self) -> list[Difference]:
        """A copy that is wrong on plain values is wrong on others for the same reason."""
        found: list[Difference] = []
        for cause in self.tally.causes:
            plain = [other.place for other in found if other.cause == "plain"]
            one = self._explained(cause, traces=not plain)
            is_new = one.cause != "plain" and one.place not in (None, *plain)
            if not plain or is_new or cause == "label":
                found.append(one)
        return found
