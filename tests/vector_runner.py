"""A runner of the vectors, written from spec/cases.md as one in another language would be."""

import json
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "conformance" / "vectors"
FILES = ("cases.jsonl", "generated.jsonl", "more.jsonl")
OF_A_REQUEST = ("attributes", "classes", "labels")


@cache
def vectors(*files):
    texts = ((FOLDER / name).read_text("utf-8") for name in files or FILES)
    return [json.loads(line) for text in texts for line in text.splitlines()]


def as_request(case):
    """The case as an adapter receives it, its numbers parsed as doubles."""
    parsers = [float if a["kind"] == "continuous" else str for a in case["attributes"]]
    request = {"op": "fit"} | {key: case[key] for key in OF_A_REQUEST if key in case}
    for key in ("rows", "queries"):
        request[key] = [
            [
                None if cell is None else parse(cell)
                for parse, cell in zip(parsers, row, strict=True)
            ]
            for row in case[key]
        ]
    request |= {key: list(map(float, case[key])) for key in ("weights", "targets") if key in case}
    options = {k: float(v) if k == "min_leaf_weight" else v for k, v in case["options"].items()}
    return request | {"options": options}


def close(got, expected, scale=None):
    """Within 1e-9 of the scale, which is the number's own size unless that is under 1."""
    if isinstance(expected, list):
        return len(got) == len(expected) and all(close(*pair, scale) for pair in zip(got, expected))
    top, _, bottom = expected.partition("/")
    number = float(top) / float(bottom or 1)
    return abs(float(got) - number) <= 1e-9 * (scale or max(1, abs(number)))


def fits(reply, answer, scale):
    if "predictions" in answer:
        return close(reply["predictions"], answer["predictions"], scale)
    return (
        close(reply["probabilities"], answer["probabilities"])
        and len(reply["labels"]) == len(answer["labels"])
        and all(label in right for label, right in zip(reply["labels"], answer["labels"]))
    )


def branches(node):
    """Each child's position, under its side of the threshold or its values."""
    names = map(tuple, node["values"]) if "values" in node else ("low", "high")
    return dict(zip(names, node.get("children", ())))


def same_tree(got, expected, scale, own=0, other=0):
    node, due = got[own], expected[other]
    below, due_below = branches(node), branches(due)
    numbers = due.keys() & {"weights", "weight", "threshold"}
    return (
        node.get("attribute") == due.get("attribute")
        and below.keys() == due_below.keys()
        and all(close(node[key], due[key]) for key in numbers)
        and ("prediction" not in due or close(node["prediction"], due["prediction"], scale))
        and all(same_tree(got, expected, scale, below[name], due_below[name]) for name in below)
    )


def verdict(vector, reply):
    """Either "pass", or what is wrong: the "answers", or else the "tree"."""
    scale = max((abs(float(target)) for target in vector.get("targets", ())), default=None)
    if "error" in reply or not any(fits(reply, answer, scale) for answer in vector["answers"]):
        return "answers"
    if "tree" in vector and not same_tree(reply["nodes"], vector["tree"]["nodes"], scale):
        return "tree"
    return "pass"


def applies(vector, hello):
    """Whether a learner with this hello has the vector's profile, and all that it needs."""

    def spelt_out(profile):
        return {"base": "article"} | ({"base": profile} if isinstance(profile, str) else profile)

    return (
        spelt_out(vector["profile"]) == spelt_out(hello["profile"])
        and set(vector["needs"]) <= set(hello["supports"])
        and ("targets" in vector or "regression-only" not in hello["supports"])
    )


def verdicts(learner):
    """The id and the verdict of each vector that applies, in the files' order."""
    hello = learner.handle({"op": "hello"})
    for vector in vectors():
        if applies(vector, hello):
            yield vector["id"], verdict(vector, learner.handle(as_request(vector)))
