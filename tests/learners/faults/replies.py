"""Faults in labels, and in saving or reporting a tree that was grown rightly."""

from learners.faults.registry import fault
from learners.learner import Learner
from learners.model import largest, proportions
from learners.profiles import MeanLearner, SurrogateLearner

KIND = "serialisation"


def six_digits(number):
    return float(f"{number:g}")


@fault("D3", "ties", "labels")
class LabelsTieWithFirstClass(Learner):
    """Even when the first class is not among those tied."""

    def label(self, query, probabilities):
        tied = largest(probabilities)
        return tied[0] if len(tied) == 1 else 0


@fault("D3", "ties", "labels")
class LabelsFromRoundedProbabilities(Learner):
    def label(self, query, probabilities):
        return super().label(query, [round(p, 1) for p in probabilities])


@fault("D3", "label", "labels")
class LabelsFromLikeliestLeaf(Learner):
    def label(self, query, probabilities):
        leaf, _ = max(self.reached(query), key=lambda pair: pair[1])
        return super().label(query, leaf.weights)


@fault("D3", "label", "labels")
class NeedsMajorityForLabel(Learner):
    def label(self, query, probabilities):
        clear = max(probabilities) >= 0.5
        return super().label(query, probabilities if clear else self.nodes[0].weights)


@fault("D3", "class-order")
class SortsProbabilitiesByClassName(Learner):
    def write_probabilities(self, probabilities):
        return [p for _, p in sorted(zip(self.classes, probabilities))]


@fault("D3", "class-order")
class PutsAbsentClassesLast(Learner):
    def write_probabilities(self, probabilities):
        pairs = zip(self.nodes[0].weights, probabilities)
        return [p for _, p in sorted(pairs, key=lambda pair: pair[0] == 0)]


@fault("F5", KIND)
class WritesSixDigitProbabilities(Learner):
    def write_probabilities(self, probabilities):
        return [six_digits(p) for p in probabilities]


@fault("C2", KIND, "tree")
class WritesSixDigitThresholds(Learner):
    def write_question(self, question):
        if question.groups is None:
            question = question._replace(threshold=six_digits(question.threshold))
        return super().write_question(question)


@fault("D12", KIND)
class ReloadsSixDigitThresholds(Learner):
    def grow(self, rows):
        nodes = super().grow(rows)
        for node in nodes:
            if node.split and (old := node.split.question).groups is None:
                question = old._replace(threshold=six_digits(old.threshold))
                node.split = node.split._replace(question=question)
        return nodes


@fault("F4", KIND)
class ReloadsWithoutShares(Learner):
    def query_routes(self, node, query):
        positions = [position for position, _ in super().query_routes(node, query)]
        return list(zip(positions, proportions([1.0] * len(positions))))


@fault("S1", KIND)
class ReloadsWithoutSurrogates(SurrogateLearner):
    def grow(self, rows):
        nodes = super().grow(rows)
        for node in nodes:
            node.surrogates = []
        return nodes


@fault("F3", KIND, "tree")
class WritesWholeWeights(Learner):
    def write_node(self, node):
        return super().write_node(node) | {"weights": [round(weight) for weight in node.weights]}


@fault("F3", "stale-statistics", "tree")
class WritesWeightsBeforeGapsArrive(Learner):
    def write_tree(self):
        tree = super().write_tree()
        for node in self.nodes:
            for child, part in zip(node.children, node.split.parts if node.split else []):
                tree["nodes"][child]["weights"] = part
        return tree


@fault("F2", "stale-statistics", "tree")
class WritesGainWithoutRho(Learner):
    def write_split(self, node):
        rho = sum(node.split.sizes) / sum(node.weights)
        return super().write_split(node) | {"gain": node.split.gain / rho}


@fault("C6", "stale-statistics", "tree")
class WritesGainScaledToRoot(Learner):
    def write_split(self, node):
        share = sum(node.weights) / sum(self.nodes[0].weights)
        return super().write_split(node) | {"gain": node.split.gain * share}


@fault("C3", KIND, "tree")
class WritesHighChildFirst(Learner):
    def write_split(self, node):
        step = 1 if node.split.question.groups else -1
        return super().write_split(node) | {"children": node.children[::step]}


@fault("S5", KIND, "tree")
class WritesGapsGoingFirst(SurrogateLearner):
    def write_split(self, node):
        return super().write_split(node) | {"missing_to": 0}


@fault("S3", KIND, "tree")
class WritesSurrogatesUnreversed(SurrogateLearner):
    def write_surrogate(self, surrogate):
        return super().write_surrogate(surrogate._replace(to=sorted(surrogate.to)))


@fault("M6", KIND, "tree")
class WritesSixDigitFills(MeanLearner):
    def write_tree(self):
        fills = [six_digits(fill) if isinstance(fill, float) else fill for fill in self.fills]
        return super().write_tree() | {"fills": fills}
