"""Checking where a reported tree ends: each leaf, and then the tree as a whole."""

from collections.abc import Iterator, Mapping
from math import inf

from ...dialects.settings import Freedom
from ...protocol.reply import Reply
from .. import counting, words
from ..findings import Complaint
from ..growth import Option
from ..splits import choice, early
from ..splits.candidates import Candidate
from ..splits.ranking import choices, must_stop
from ..table.node import Node
from ..trees import Trees
from . import budget
from .budget import Worth
from .costs import Costs


class StopChecks:
    """Checks where a tree ends. The audit tells it of each node, parents first."""

    def __init__(self, trees: Trees, reply: Reply) -> None:
        self.trees, self.problem, self.reply = trees, trees.problem, reply
        self.shown = reply.nodes or ()
        self.leaves = sum(not reported.children for reported in self.shown)
        self.nodes: dict[int, Node] = {}
        self.worths: dict[int, Worth] = {}
        """The worth of each split, and of the one that each leaf would have but for the budget."""

    @property
    def has_rules(self) -> bool:
        """Whether there is anything to check of the tree as a whole."""
        return bool(self.trees.costs or self.problem.profile.max_leaves.number)

    def forget(self, index: int) -> None:
        """Leave a node out of the checks, since a tie above it may have sent it other rows."""
        self.nodes.pop(index, None)

    def note_split(self, index: int, node: Node, candidate: Candidate | None) -> None:
        """Remember an inner node. `candidate` is None if its split is not well formed."""
        self.nodes[index] = node
        if self.problem.profile.max_leaves.number and candidate:
            rated = choice.rated(node, candidate.with_gain(node), self.problem.limit)
            self.worths[index] = Worth.of(node, rated)

    def check_leaf(
        self, index: int, node: Node, parents_gain: float | None, raised: bool
    ) -> Complaint | None:
        """Counts the leaf under the clause that makes it one, or says why it had to be split."""
        self.nodes[index] = node
        if not node.rows.size:
            return None
        found = Option(rule="T4", excused=True) if raised else self._stop(index, node, parents_gain)
        counting.count_leaf(node, found if isinstance(found, Option) else Option())
        return found if isinstance(found, Complaint) else None

    def _stop(self, index: int, node: Node, parents_gain: float | None) -> Option | Complaint:
        if must_stop(node) or node.rows.pure:
            return Option()
        free_depth = self.problem.profile.max_depth.free and node.depth > 0
        if not free_depth and (breach := choice.never_split(node)):
            return breach
        if free_depth and node.depth == self.reply.depth:
            return Option(rule="D5", excused=True)
        if excuse := node.excuses.get(Freedom.STOP):
            return Option(rule=excuse, excused=True)
        if Freedom.CHOICE in node.excuses:
            if early.too_light(node) is not False:
                return Option(rule="T1")
            wrong = choice.left_with_errors(node)
            return Option() if wrong is None else self._cut_back(node) or wrong
        if (right := choices(node, self.problem.limit)).may_stop:
            return Option(rule=right.rule)
        if stop := self._cut_back(node):
            if stop.rule == "T3":
                self.worths[index] = min(Worth.of(node, rated) for rated in right.splits)
            return stop
        return self._in_terms_of_pruning(node, choice.unsplit(node, right, parents_gain))

    def _cut_back(self, node: Node) -> Option | None:
        """The stop that pruning or a spent budget allows."""
        if pruned := self.trees.pruned(node):
            return pruned
        if not budget.may_bind(self.problem):
            return None
        # What was pruned away had its part of the budget, so the leaves that are left say little.
        if self.trees.costs:
            return Option(rule="T3", excused=True)
        after_another = self.leaves + budget.most_branches(self.problem) - 1
        if after_another > (self.problem.profile.max_leaves.number or inf):
            return Option(rule="T3", excused=bool(node.excuses))
        return None

    def _in_terms_of_pruning(self, node: Node, wrong: Complaint) -> Complaint:
        profile, says = self.problem.profile, wrong.says
        if profile.pruning in profile.cost_rules:
            cost = words.figure(self.trees.costs[-1].of_leaf(node))
            says = f"{says}, and that subtree costs less than the leaf's {cost}"
            return wrong._replace(clause="T4", says=says)
        if leaves := profile.max_leaves.number:
            says = f"{says}, and the tree has {self.leaves:,} of its {leaves:,} leaves"
            return wrong._replace(clause="T3", says=says)
        return wrong

    def check_whole(self) -> Iterator[tuple[int, Complaint]]:
        """What is wrong with the tree as a whole, and at which node."""
        for costs in self.trees.costs:
            yield from self._unpaid(costs) if costs.known else ()
        if not (most := self.problem.profile.max_leaves.number):
            return
        if self.leaves > most:
            says = f"has {self.leaves:,} leaves below it, with max_leaves {most:,}"
            yield 0, Complaint("split", "T3", says)
        elif not self.trees.costs:
            yield from self._out_of_turn()

    def _unpaid(self, costs: Costs) -> Iterator[tuple[int, Complaint]]:
        """[T4] The subtrees that had to be pruned. One that was not seen whole is let be."""
        totals: dict[int, float] = {}
        for index, node in reversed(self.nodes.items()):
            if not (children := self.shown[index].children):
                totals[index] = costs.of_leaf(node)
                continue
            totals[index] = cost = sum(totals.get(child, -inf) for child in children)
            if costs.pays(node, cost) is not False:
                continue
            grown = self.trees.grown(node) if costs.rule.top_down else []
            if not any(costs.may_keep(node, option) for option in grown if not option.stops):
                yield index, Complaint("split", costs.rule.clauses[0], _kept(costs, node, cost))

    def _out_of_turn(self) -> Iterator[tuple[int, Complaint]]:
        """[T3] A split that was made while one in another branch was waiting, and worth more.

        A node's turn comes only after its ancestors', so it ranks as the least of them does.
        """
        waiting: dict[int, tuple[float, int]] = {}
        made: dict[int, tuple[float, int]] = {}
        for index in reversed(self.nodes):
            children, own = self.shown[index].children, self.worths.get(index, Worth(-inf, inf))
            if not children:
                waiting[index] = own.least, index
                continue
            if overtaken := _overtaken(children, waiting, made):
                leaf, split = overtaken
                due, got = (words.figure(sum(self.worths[i]) / 2) for i in overtaken)
                says = f"is a leaf with a split worth {due}, but node {split} was split for {got}"
                yield leaf, Complaint("leaf", "T3", says)
                return
            rank, leaf = max(waiting.get(child, (-inf, child)) for child in children)
            waiting[index] = min(rank, own.least), leaf
            made[index] = min([(own.most, index), *(made[c] for c in children if c in made)])


def _overtaken(
    children: tuple[int, ...],
    waiting: Mapping[int, tuple[float, int]],
    made: Mapping[int, tuple[float, int]],
) -> tuple[int, int] | None:
    """A leaf below one child, and a split below another that it outranks."""
    for one in waiting.keys() & children:
        for other in made.keys() & children:
            if one != other and waiting[one][0] > made[other][0]:
                return waiting[one][1], made[other][1]
    return None


def _kept(costs: Costs, node: Node, cost: float) -> str:
    if costs.rule.top_down:
        return "was kept, though it does not lower the training errors"
    margin = f", and it has to save over {costs.rule.margin:g}" if costs.rule.margin else ""
    leaves, own = words.figure(cost), words.figure(costs.of_leaf(node))
    return f"was kept, though its leaves cost {leaves} where one leaf costs {own}{margin}"
