"""Growing a tree and predicting from it, with gaps shared among the branches."""

from learners.model import Node, added, proportions
from learners.search import Search


class Tree(Search):
    """A route is a pair: a position among a node's children, and the share that goes there."""

    def is_pure(self, node):
        return sum(weight > 0 for weight in node.weights) <= 1

    def is_deep_enough(self, node):
        return self.max_depth is not None and node.depth >= self.max_depth

    def stops(self, node):
        return self.is_pure(node) or self.is_deep_enough(node)

    def is_low(self, value, threshold):
        return value <= threshold

    def branch(self, question, values):
        """The branch that these values take, or None if the question has none for them."""
        value = values[question.column]
        if value is None:
            return None
        if question.groups is None:
            return 0 if self.is_low(value, question.threshold) else 1
        return next((at for at, group in enumerate(question.groups) if value in group), None)

    def shares(self, node):
        return proportions(node.split.sizes)

    def gap_routes(self, node, values):
        return list(enumerate(self.shares(node)))

    def routes(self, node, values):
        branch = self.branch(node.split.question, values)
        return self.gap_routes(node, values) if branch is None else [(branch, 1.0)]

    def row_routes(self, node, row):
        return self.routes(node, row.values)

    def query_routes(self, node, query):
        return self.routes(node, query)

    def fragment(self, row, share):
        return row if share == 1 else row._replace(weight=row.weight * share)

    def partition(self, node, rows):
        parts = [[] for _ in node.split.parts]
        for row in rows:
            for position, share in self.row_routes(node, row):
                parts[position].append(self.fragment(row, share))
        return parts

    def grow(self, rows):
        nodes = [Node(self.class_weights(rows), depth=0)]
        pending = [(nodes[0], rows)]
        while pending:
            node, rows = pending.pop()
            node.split = None if self.stops(node) else self.best_split(node, rows)
            for part in self.partition(node, rows) if node.split else []:
                node.children.append(len(nodes))
                nodes.append(Node(self.class_weights(part), node.depth + 1, node))
                pending.append((nodes[-1], part))
        return nodes

    def ends_at(self, node, query):
        return node.split is None

    def path_share(self, so_far, share):
        return so_far * share

    def reached(self, query):
        """The leaves that a query reaches, each with the share of it that arrives."""
        leaves, pending = [], [(self.nodes[0], 1.0)]
        while pending:
            node, so_far = pending.pop()
            if self.ends_at(node, query):
                leaves.append((node, so_far))
                continue
            for position, share in self.query_routes(node, query):
                child = self.nodes[node.children[position]]
                pending.append((child, self.path_share(so_far, share)))
        return leaves

    def leaf_probabilities(self, leaf):
        return proportions(leaf.weights)

    def probabilities(self, query):
        answer = [0.0] * len(self.classes)
        for leaf, share in self.reached(query):
            answer = added(answer, [share * p for p in self.leaf_probabilities(leaf)])
        return answer
