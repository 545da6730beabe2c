"""The differences of a model that is read, each with what explains it."""

from dataclasses import replace
from typing import Final

import numpy as np

from ..arrays import Floats
from ..differences import Difference
from ..pair import Trials
from ..queries.building import QueryBuilder
from ..tally import Tally
from .causes import Causes
from .misreading import misread_at
from .reasons import usual_reason
from .tracing import Blame, Tracer

_OWN_FAULTS: Final = ("label", "tie", "batch")
"""These lie in no node and no cell, so no other fault accounts for them."""
_MOST_NAMED: Final = 4
"""Nodes that explain a difference equally well. More would not fit a line."""


class Explainer:
    """`sample` has telling queries from all over the model."""

    def __init__(
        self,
        tally: Tally,
        causes: Causes,
        builder: QueryBuilder,
        sample: Floats,
    ) -> None:
        self.tally = tally
        self.causes = causes
        self.builder = builder
        self.sample = sample

    def _blamed(self, difference: Difference, example: Trials, blame: Blame) -> Difference:
        forest, (node, *others) = self.builder.forest, blame.nodes
        place = forest.place(node)
        if others:
            more = ", ..." if len(others) >= _MOST_NAMED else ""
            place += f" (or {', '.join(map(forest.place, others[: _MOST_NAMED - 1]))}{more})"
        if blame.change is not None:
            reason = f"the queries asked that end at {place} get a score off by {blame.change:+.4g}"
            # A leaf that only gaps reach looks the same whether it is wrong or they go astray.
            cause = "gap" if difference.cause == "gap" else "plain"
            return replace(difference, cause=cause, place=place, reason=reason)
        low = forest.goes_low(np.array([node]), example.queries[0, forest.column[[node]]])[0]
        difference = replace(difference, place=place, goes_low=bool(low))
        if difference.cause != "plain":
            return difference
        own, other = ("low", "high") if low else ("high", "low")
        reason = f"the answers are as if at {place} the copy goes {other} and the model {own}"
        return replace(difference, reason=reason)

    def _explained(self, cause: str, traces: bool) -> Difference:
        witnesses, builder = self.tally.witnesses[cause], self.builder
        if cause in _OWN_FAULTS:
            return self.tally.difference(cause, witnesses)
        example = self.causes.simplest(witnesses, cause)
        if not example.differs[0]:  # The copy does not answer the same query alike twice.
            return self.tally.difference(cause, witnesses)
        difference = self.tally.difference(cause, example)
        if not np.isfinite(example.got).all():
            return difference
        if cause != "plain" and (split := misread_at(builder, example)) is not None:
            return self._blamed(difference, example, Blame([split]))
        if not traces:
            return difference
        tracer = Tracer(builder, example.plus(witnesses) if cause == "plain" else example)
        blame, reason = tracer.blame(), None
        if cause == "plain":
            sample = builder.pair.ask(builder.paths.columns.plain(self.sample))
            reason = usual_reason(builder.pair, tracer.trials.plus(sample), builder.link)
        if reason is None and blame is not None:
            return self._blamed(difference, example, blame)
        return replace(difference, reason=reason)

    def differences(self) -> list[Difference]:
        """A copy that is wrong on plain values is wrong on others for the same reason.

        Likewise one that sends gaps astray: a query with a gap then meets other thresholds in the
        copy than in the model, and says nothing of how the copy treats them.
        """
        found: list[Difference] = []
        for cause in self.tally.causes:
            needs_gap = np.isnan(self.tally.witnesses[cause].queries).any(axis=1).all()
            if needs_gap and cause not in _OWN_FAULTS and any(d.cause == "gap" for d in found):
                continue
            plain = [other.place for other in found if other.cause == "plain"]
            one = self._explained(cause, traces=not plain)
            is_new = one.cause != "plain" and one.place not in (None, *plain)
            if not plain or is_new or cause in _OWN_FAULTS:
                found.append(one)
        return found
