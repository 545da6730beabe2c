"""The audit: replay the training rows down a learner's own tree, and check each node.

After a wrong choice the audit goes on below it, since the rest of the tree may be wrong in another
way. It stops only where the reported weights show that it has lost track of the rows.
"""

from collections.abc import Callable
from dataclasses import replace

from reference_tree.grow import is_pure
from reference_tree.routing import Rule, Surrogate

from ..dialects.offers import Offer
from ..dialects.place import Place
from ..dialects.problem import TOLERANCE, Problem
from ..dialects.ranking import Choices, choices, gains_nothing, must_stop
from ..dialects.routing import Junction, answer, children, fork, known_weights, leaf, training_rule
from ..dialects.splits import Groups, Threshold
from ..errors import Undecided
from ..findings import Finding, Judgement
from ..reply import Reply, ReportedNode
from ..traits import mixed_repeats
from . import choice, shapes, stand_ins, words
from .answers import close, disagreement, wrong_answer
from .trees import Trees

Progress = Callable[[int, int], None]
"""Told how many nodes are done, out of how many."""


class Audit:
    """One reply's audit."""

    def __init__(self, problem: Problem, reply: Reply) -> None:
        self.problem, self.reply, self.nodes = problem, reply, reply.nodes or ()
        self.findings: list[Finding] = []
        self.doubt: str | None = None
        self.junctions: dict[int, Junction[int]] = {}
        self.parents = {c: i for i, node in enumerate(self.nodes) for c in node.children}
        self.trees = Trees(problem)

    def run(self, progress: Progress, thorough: bool) -> Judgement:
        waiting = [
            (
                0,
                Place.root(self.problem),
                "M2" if self.problem.profile.prepare == "delete" else "D1",
            )
        ]
        while waiting and (thorough or not self.findings):
            waiting += reversed(self._visit(*waiting.pop()))
            progress(len(self.junctions), len(self.nodes))
        if len(self.junctions) == len(self.nodes):
            self._check_answers()
        # Rows in the wrong child also upset their parent's figures, so they are named first.
        self.findings.sort(key=lambda finding: finding.fault != "weights")
        return Judgement(tuple(self.findings), self.doubt)

    def _report(self, index: int, complaint: shapes.Complaint | None, **traits: bool) -> None:
        if complaint:
            fault, clause, says = complaint
            held = {name.replace("_", "-") for name in traits if traits[name]}
            held |= {"root"} if index == 0 else set()
            self.findings.append(
                Finding(fault, clause, f"node {index} {says}", index, frozenset(held))
            )

    def _visit(self, index: int, place: Place, clause: str) -> list[tuple[int, Place, str]]:
        """Check one node. `clause` is the rule that sent its rows here."""
        if not self._weighs_right(index, place):
            self._wrong_weights(index, place, clause)
            return []
        node = shapes.in_value_order(place, self.nodes[index])
        if node.question is None:
            self.junctions[index] = leaf(place)
            self._check_choice(index, place, None)
            return []
        split = shapes.as_split(self.problem, node.question)
        offer = self._offer(place, node, split)
        self._check_choice(index, place, (split, offer))
        placed = sum(map(len, offer.branches))
        if not placed or placed < len(place.sample.known(split.attribute)):
            return []
        rule = self._rule(index, place, node, split, offer)
        below = children(place, rule)
        self.junctions[index] = self._fork(index, place, node, rule, below)
        routed_by = "S5" if self.problem.profile.method == "surrogate" else "F3"
        clause = routed_by if placed < len(place.sample.parts) else "C3"
        return [(child, rows, clause) for child, rows in zip(node.children, below)]

    def _due_weights(self, place: Place) -> list[float]:
        return [part / place.sample.denominator for part in place.class_parts]

    def _weighs_right(self, index: int, place: Place) -> bool:
        due = self._due_weights(place)
        # A learner may find a light node's weights by subtracting from a heavy one's.
        subtraction = 0 if self.problem.exact_sums and not place.shared else 1e-14
        slack = TOLERANCE * sum(due) + subtraction * float(self.problem.weight)
        return close(self.nodes[index].weights, due, slack + self.problem.profile.epsilon)

    def _wrong_weights(self, index: int, place: Place, clause: str) -> None:
        if clause == "S5" and not self.problem.exact_sums:
            parent = self.nodes[self.parents[index]]
            if parent.surrogates is None or parent.missing_to is None:
                self.doubt = "inexact weights may have changed a routing that was not shown"
                return
        got, due = words.figures(self.nodes[index].weights), words.figures(self._due_weights(place))
        says = f"reports class weights {got}, but the rows that reach it weigh {due}"
        self._report(index, ("weights", clause, says))

    def _offer(self, place: Place, node: ReportedNode, split: Threshold | Groups) -> Offer:
        """How a reported split divides the rows."""
        branches = place.branches(split)
        offer = Offer(split.attribute, [b for b in branches if b or isinstance(split, Threshold)])
        if self.problem.profile.gap_score != "each-side" or not place.gaps(split.attribute):
            return offer
        if node.missing_to is not None:
            return replace(offer, missing_to=node.missing_to)
        added = [
            sum(self.nodes[child].weights) - place.sample.weight(rows)
            for child, rows in zip(node.children, branches)
        ]
        return replace(offer, missing_to=added.index(max(added)))

    def _check_choice(
        self, index: int, place: Place, made: tuple[Threshold | Groups, Offer] | None
    ) -> None:
        try:
            if made is None:
                self._check_leaf(index, place, choices(place))
            elif must_stop(place):
                self._report(index, choice.went_on(place), pure=is_pure(place.sample))
            else:
                self._check_split(index, place, *made)
        except Undecided as reason:
            self.doubt = str(reason)

    def _check_leaf(self, index: int, place: Place, right: Choices) -> None:
        collapses = self.problem.profile.collapse != "none"
        if right.may_stop or (collapses and self.trees.collapse(place)[1]):
            return
        above = self.nodes[self.parents[index]].gain if index else None
        self._report(
            index,
            choice.stopped_early(place, right),
            mixed_repeats=mixed_repeats(place, {r.offer.attribute for r in right.splits}),
            gain_equals_parents=any(abs(r.score - (above or 0)) <= r.slack for r in right.splits),
        )

    def _check_split(
        self, index: int, place: Place, split: Threshold | Groups, offer: Offer
    ) -> None:
        if misshapen := shapes.complaint(place, split, offer):
            self._report(index, misshapen, mixed_repeats=mixed_repeats(place, {split.attribute}))
            return
        right, key = choices(place), offer.key(place)
        among = next((r for r in right.splits if r.offer.key(place) == key), None)
        own = among or choice.rated(place, offer)
        # A wrong score is the likely cause of a wrong choice, so it is reported first.
        if (gain := self.nodes[index].gain) is not None:
            self._report(index, choice.wrong_gain(place, gain, own))
        if among is None:
            self._report(
                index,
                choice.wrong_split(place, split, own, right),
                zero_gain=gains_nothing(place, own.offer),
                mixed_repeats=mixed_repeats(place, {r.offer.attribute for r in right.splits}),
            )
        elif self.problem.profile.collapse != "none" and not self.trees.collapse(place)[0]:
            self._report(index, ("split", "D4", "was kept, though it mends no training error"))

    def _rule(
        self, index: int, place: Place, node: ReportedNode, split: Threshold | Groups, offer: Offer
    ) -> Rule:
        """The rule that the learner's training rows followed: its own, where it shows it."""
        problem = self.problem
        shown = [
            Surrogate(shapes.as_split(problem, asked), to) for asked, to in node.surrogates or ()
        ]
        rule = training_rule(place, split, offer, shown)
        if rule.missing_to is not None and node.missing_to is not None and place.weight_slack:
            weights = known_weights(place, split)
            if (
                offer.missing_to is None
                and max(weights) - weights[node.missing_to] <= place.weight_slack
            ):
                rule = replace(rule, missing_to=node.missing_to)
        if node.surrogates is None or problem.profile.method != "surrogate":
            return rule
        if wrong := stand_ins.wrong_surrogate(place, rule, shown):
            if stand_ins.within_rounding(place, rule, shown):
                self.doubt = "a surrogate's agreement or size is within rounding of a tie"
            else:
                self._report(index, wrong[0], discrete_surrogate=wrong[1])
        return replace(rule, surrogates=tuple(shown))

    def _fork(
        self, index: int, place: Place, node: ReportedNode, rule: Rule, below: list[Place]
    ) -> Junction[int]:
        junction = fork(place, rule, below, node.children)
        due = junction.rule and junction.rule.missing_to
        if None not in (due, node.missing_to) and due != node.missing_to:
            got, right = (node.children[side or 0] for side in (node.missing_to, due))
            says = f"sends a query that nothing places to node {got}, where node {right} is due"
            self._report(index, ("missing-to", "S5", says))
        return junction

    def _check_answers(self) -> None:
        problem, meet, faults = self.problem, self.junctions.__getitem__, set()
        for number, query in enumerate(problem.queries):
            due = answer(problem, query, 0, meet)
            fault = disagreement(problem, self.reply, number, due)
            if fault is None or fault in faults:
                continue
            try:
                answer(problem, query, 0, meet, wary=True)
            except Undecided as reason:
                self.doubt = str(reason)
            else:
                faults.add(fault)
                self.findings.append(
                    wrong_answer(problem, self.reply, number, due, "its tree gives")
                )
