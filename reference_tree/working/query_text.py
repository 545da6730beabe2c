"""A prediction's working as text."""

from collections.abc import Iterator

from ..arithmetic import reaches, total
from ..shared.wording import plural
from .facts import PredictionFacts, Turn
from .figures import equation, figure, ratio
from .phrases import FEW_CLASSES, by_class, cell, condition, heaviest_few
from .text import SHORT_LIST, columns, head, listing, name


def prediction_lines(working: PredictionFacts) -> Iterator[str]:
    """The query, its paths (of many, the heaviest), and the sum."""
    paths, values = working.paths, range(len(working.query))
    few = len(head(paths, working.everything))
    shown = heaviest_few([path.weight for path in paths], few)
    yield f"Query: {listing([_value(working, j) for j in values], working.everything)}"
    for n in shown:
        yield ""
        yield from _path(working, n)
    if hidden := len(paths) - len(shown):
        weight = 1 - total([paths[n].weight for n in shown])
        yield ""
        yield equation(f"... and {plural(hidden, 'more path')}, of total weight", weight)
    yield ""
    yield from _sum(working, shown)
    yield ""
    yield _verdict(working)


def _value(working: PredictionFacts, attribute: int) -> str:
    return f"{name(working.tree.attributes[attribute].name)} = {cell(working.query[attribute])}"


def _path(working: PredictionFacts, n: int) -> Iterator[str]:
    path, everything = working.paths[n], working.everything
    factors = [ratio(turn.share) for turn in path.turns if turn.how == "shares"]
    product = f"weight = {listing(factors, everything, ' x ')}" if factors[1:] else "weight"
    turns = path.turns if everything else path.turns[-2 * SHORT_LIST :]
    answer = ", ".join(by_class(working.tree.classes, working.answers[n], everything))
    yield f"Path {n + 1} of {len(working.paths):,}: {equation(product, path.weight)}"
    if skipped := len(path.turns) - len(turns):
        yield f"  ... after {plural(skipped, 'node')}"
    yield from columns([_turn(working, turn) for turn in turns])
    yield f"  leaf {path.leaf} answers {answer}"


def _turn(working: PredictionFacts, turn: Turn) -> list[str]:
    tree, rule = working.tree, working.tree.nodes[turn.node].rule
    assert rule is not None
    j = rule.split.attribute
    lack = "missing" if working.query[j] is None else f"{cell(working.query[j])} has no branch"
    asked = _value(working, (turn.by or rule.split).attribute)
    reason = {
        "value": f"it is {cell(working.query[j])}",
        "fill": f"missing: filled with {cell(tree.fills[j])}",
        "surrogate": f"{lack}: by the surrogate {asked}",
        "heaviest": f"{lack}, and no surrogate applies: the heaviest branch",
        "shares": f"{lack}: share {figure(turn.share)}",
    }[turn.how]
    return [f"node {turn.node}", condition(tree.attributes, rule.split, turn.branch), reason]


def _sum(working: PredictionFacts, shown: list[int]) -> Iterator[str]:
    totals = working.sums
    classes = heaviest_few(totals, len(totals) if working.everything else FEW_CLASSES)
    rows = []
    for k in classes:
        terms = [
            f"{ratio(working.paths[n].weight)} x {ratio(working.answers[n][k])}" for n in shown
        ]
        terms += ["..."] * (len(shown) < len(working.paths))
        rows.append([name(working.tree.classes[k]), equation(" + ".join(terms), totals[k])])
    yield "Sum of path weight x leaf probability [F4]"
    yield from columns(rows)
    if hidden := sum(map(bool, totals)) - len(classes):
        yield f"  ... and {plural(hidden, 'more class')}"


def _verdict(working: PredictionFacts) -> str:
    most = max(working.sums)
    _, *tied = (name(c) for c, p in zip(working.tree.classes, working.sums) if reaches(p, most))
    tie = f" (tied with {listing(tied)}; the first class wins [D3])" if tied else ""
    return f"Prediction: {name(working.label)}{tie}"
