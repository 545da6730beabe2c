"""The `article` learner: reads a request, grows a tree and writes the reply."""

import random

from learners.model import Row, largest, total_weight
from learners.tree import Tree

TIES = {
    "first": lambda tied, chance: tied[0],
    "last": lambda tied, chance: tied[-1],
    "random": lambda tied, chance: chance.choice(tied),
}
VISIBILITIES = {"tree": ["probabilities", "tree"], "probabilities": ["probabilities"], "labels": []}
INPUTS = ["gini", "entropy", "missing", "discrete", "weights", "max_depth", "min_leaf_weight"]


class Learner(Tree):
    profile = "article"

    def __init__(self, ties="first", visibility="tree"):
        self.break_tie = TIES[ties]
        self.shows = VISIBILITIES[visibility]

    def handle(self, message):
        try:
            return {"hello": self.hello, "fit": self.answer}[message["op"]](message)
        except Exception as error:
            return {"error": f"{type(error).__name__}: {error}"}

    def hello(self, message):
        return {
            "protocol": 1,
            "name": "float-learner",
            "version": "1",
            "profile": self.profile,
            "supports": INPUTS + self.shows,
        }

    def answer(self, request):
        self.fit(request)
        queries = [self.read_query(cells) for cells in request.get("queries", [])]
        answers = [self.probabilities(query) for query in queries]
        reply = {"labels": [self.classes[self.label(*pair)] for pair in zip(queries, answers)]}
        if "probabilities" in self.shows:
            reply["probabilities"] = [self.write_probabilities(answer) for answer in answers]
        if "tree" in self.shows:
            reply |= self.write_tree()
        return reply

    def fit(self, request):
        self.attributes, self.classes = request["attributes"], request["classes"]
        # Seeded by this request alone, so that earlier ones cannot matter.
        self.chance = random.Random(repr((request["rows"], request["labels"])))
        rows = self.prepare(self.in_use(self.read_rows(request)))
        self.unit = self.find_unit(rows)
        given = request.get("options") or {}
        self.configure({name: value for name, value in given.items() if value is not None})
        self.nodes = self.grow(rows)

    def configure(self, options):
        self.criterion = options.get("criterion", "gini")
        self.max_depth = options.get("max_depth")
        self.limit = options.get("min_leaf_weight", self.unit)

    def read_number(self, cell):
        return float(cell)

    def read_values(self, cells):
        return tuple(
            cell if cell is None or attribute["kind"] == "discrete" else self.read_number(cell)
            for cell, attribute in zip(cells, self.attributes)
        )

    def read_query(self, cells):
        return self.read_values(cells)

    def read_weight(self, weight):
        return float(weight)

    def read_rows(self, request):
        weights = request.get("weights") or [1] * len(request["rows"])
        return [
            Row(self.read_values(cells), self.classes.index(label), self.read_weight(weight))
            for cells, label, weight in zip(request["rows"], request["labels"], weights)
        ]

    def in_use(self, rows):
        return [row for row in rows if row.weight > 0]

    def prepare(self, rows):
        """What the profile does to the table before growing."""
        return rows

    def find_unit(self, rows):
        return min(1.0, total_weight(rows) / len(rows))

    def pick(self, tied):
        return self.break_tie(tied, self.chance)

    def label(self, query, probabilities):
        """Equal queries get equal labels, even when ties are broken at random."""
        tied = largest(probabilities)
        return tied[0] if len(tied) == 1 else self.break_tie(tied, random.Random(repr(query)))

    def write_probabilities(self, probabilities):
        return probabilities

    def write_question(self, question):
        name = self.attributes[question.column]["name"]
        if question.groups is None:
            return {"attribute": name, "threshold": question.threshold}
        return {"attribute": name, "values": [list(group) for group in question.groups]}

    def write_split(self, node):
        question = self.write_question(node.split.question)
        return {**question, "gain": node.split.gain, "children": node.children}

    def write_node(self, node):
        return {"weights": node.weights, **(self.write_split(node) if node.split else {})}

    def write_tree(self):
        return {"nodes": [self.write_node(node) for node in self.nodes]}
