"""Requests on which to show that a fault is one, and every right answer to a request."""

import math
import random
from functools import cache

from learners.profiles import PROFILES

COLOURS = ["red", "green", "blue", "amber", "white", "black"]


def request(rows, labels, queries, weights=None, classes=None, **options):
    """A fit request. A column that holds text is discrete."""
    attributes = []
    for at, cells in enumerate(zip(*rows, *queries)):
        values = list(dict.fromkeys(cell for cell in cells if isinstance(cell, str)))
        kind = {"kind": "discrete", "values": values} if values else {"kind": "continuous"}
        attributes.append({"name": f"x{at}", **kind})
    return {
        "op": "fit",
        "attributes": attributes,
        "classes": list(classes or sorted(set(labels))),
        "rows": rows,
        "labels": list(labels),
        "options": options,
        "queries": queries,
        **({"weights": weights} if weights else {}),
    }


def random_rows(chance, domains, count, gaps):
    return [
        [None if chance.random() < gaps else chance.choice(domain) for domain in domains]
        for _ in range(count)
    ]


def random_request(chance):
    """Its first row is complete and has weight, so it is valid under every profile."""
    numbers = [range(-2, 3), range(12), [at / 8 for at in range(-16, 17)]]
    domains = chance.choices([*numbers, COLOURS[:3], COLOURS], k=chance.choice([1, 2, 3, 3, 4, 8]))
    count, gaps = chance.choice([3, 5, 8, 12, 16]), chance.choice([0, 0.15, 0.3])
    rows = random_rows(chance, domains, 1, 0) + random_rows(chance, domains, count, gaps)
    classes = chance.choice(["ab", "ba", "abc", "cab", "abcdef"])
    scale = chance.choice([[1], [1], [1, 2, 3], [0, 0.25, 0.5, 1], [0.125, 0.5, 2]])
    message = request(
        rows,
        chance.choices(classes, k=len(rows)),
        rows + random_rows(chance, domains, 12, 0.35),
        [scale[-1], *chance.choices(scale, k=count)],
        classes,
        criterion=chance.choice(["gini", "entropy"]),
        max_depth=chance.choice([None] * 6 + [0, 1, 2, 3]),
        min_leaf_weight=chance.choice([None] * 5 + [0, 1, 1.5, 2]),
    )
    for attribute in message["attributes"]:
        chance.shuffle(attribute.get("values", []))
    return message


@cache
def random_requests():
    chance = random.Random(0)
    return [random_request(chance) for _ in range(400)]


def column(values, labels, **rest):
    """A table of one column, queried at its own values."""
    rows = [[value] for value in values]
    return request(rows, labels, rows, **rest)


def many_surrogates(count):
    """Each column agrees less than the one before, and the last is all that the query knows."""
    strays = [[int(j == k) for j in range(count + 1)] for k in range(1, count + 1)]
    rows, weights = [[0] * (count + 1), [1] * (count + 1), *strays], [99, 99, *range(1, count + 1)]
    return request(rows, "ab" + "a" * count, [[None] * count + [1]], weights)


def renamed(message, names):
    pairs = zip(message["attributes"], names)
    return message | {"attributes": [attribute | {"name": name} for attribute, name in pairs]}


NEIGHBOURS = [math.nextafter(1, 2), math.nextafter(math.nextafter(1, 2), 2)]
FINE = [column([1.000001, 1.000003], "ab")]
# Each row outweighs all before it, so each level peels off one row and nothing is tied.
DEEP = [column(range(16), "ab" * 8, weights=[3**at for at in range(16)])]
LAST_GAP = [request([[0, 0, 0, x] for x in (1, 2, None)], "abb", [[0, 0, 0, 1]])]

# Requests, sent in turn, for the faults that small random tables seldom or never reach.
STORED = {
    "divides-whole-numbers-down": [request([[1], [2]], "ab", [[1.25]])],
    "thins-cuts-past-twenty-values": [column(range(30), "a" * 4 + "b" * 26, max_depth=1)],
    "sends-near-equality-low": [request([[2], [4]], "ab", [[3 + 2**-20]])],
    "rounds-midpoint-up": [column(NEIGHBOURS, "ab")],
    "overflows-midpoint": [column([1e308, 1.5e308], "ab")],
    "reads-single-precision": [column([2**24, 2**24 + 1], "ab")],
    "stores-single-precision-threshold": [column([2**23 + 1, 2**23 + 2], "ab")],
    "reads-queries-in-single-precision": [request([[1], [2]], "ab", [[1.50000001]])],
    "merges-close-values": [column([1e-8, 3e-8], "ab")],
    "reads-two-decimals": FINE,
    "writes-six-digit-thresholds": FINE,
    "reloads-six-digit-thresholds": FINE,
    "splits-on-zero-gain": [request([[0, 0], [0, 1], [1, 0], [1, 1]], "abba", [[0, 0]])],
    "splits-on-rounding-noise": [
        request(
            [[4, 4], [4, 4], [4, 8], [4, 8], [8, 4], [8, 4], [8, 8], [8, 8]],
            "abababab",
            [[4, 4]],
            [3, 2, 3, 7, 3, 7, 9, 11],
        )
    ],
    "keeps-branches-in-byte": [column([f"v{n}" for n in range(256)], "a" * 255 + "b")],
    "needs-gain-of-hundredth": [column([1, 2], "ab", weights=[256, 1])],
    "calls-tiny-impurity-pure": [column([1, 2], "ab", weights=[1e8, 1])],
    "caps-weights-in-byte": [column([1, 1], "ab", weights=[256, 1])],
    "drops-light-rows": [column([1, 1], "ab", weights=[1, 2**-10])],
    "defaults-to-depth-six": DEEP,
    "overflows-stack-past-depth-twelve": DEEP,
    "fills-empty-column-with-zero": [column([None, None], "ab")],
    "cuts-surrogates-on-shared-rows": [
        request(
            [[0, 0], [1, 10], [0, 10], [None, 2]],
            "abab",
            [[None, 3], [None, 5.5]],
            [3, 3, 1, 1],
            max_depth=1,
        )
    ],
    "keeps-sixth-surrogate": [many_surrogates(6)],
    "keeps-four-surrogates": [many_surrogates(5)],
    "reuses-tree-of-same-shape": [column([1, 2], "ab"), column([1, 2], "ba")],
    "reuses-fills-of-same-shape": [
        column([1, 2, None], "abb"),
        request([[5], [9], [None]], "abb", [[2]]),
    ],
    "keeps-earlier-weights": [column([1, 1], "ab", weights=[1, 3]), column([1, 1], "ab")],
    "reads-first-thirty-two-rows": [column([1] * 33, "a" * 32 + "b")],
    "reads-query-columns-sorted-by-name": [
        renamed(request([[1, 0], [2, 0]], "ab", [[2, 0]]), "zy")
    ],
    "reads-first-thousand-rows": [column([1] * 1001, "a" * 1000 + "b")],
    "repeats-first-block-of-queries": [request([[1], [2]], "ab", [[1]] * 1024 + [[2]])],
    "searches-hundred-columns": [request([[0] * 101, [0] * 100 + [1]], "ab", [[0] * 101])],
    "codes-classes-in-byte": [column([1], ["256"], classes=map(str, range(257)))],
    "codes-values-in-six-bits": [column([f"v{n}" for n in range(65)], "a" * 64 + "b")],
    "cuts-names-short": [column(["v" * 64 + end for end in "12"], "ab")],
    "reads-names-as-numbers": [column(["1", "1.0"], "ab")],
    "reads-empty-name-as-gap": [column(["", "p"], "ab")],
    "sums-midpoint-in-thirty-two-bits": [request([[2**30], [2**30 + 4]], "ab", [[2**30 + 1]])],
    "merges-values-within-billionth": [column([10**12, 10**12 + 1], "ab")],
    "keeps-three-decimals-of-weight": [column([1, 1], "ab", weights=[1, 1 / 3])],
    "bins-past-five-hundred-values": [column(range(600), "a" * 4 + "b" * 596, max_depth=1)],
    "shares-queries-evenly-among-many-classes": [
        request([[1], [2]], "ab", [[None]], [1e6, 3e6], "abcdefghi")
    ],
    "finds-last-child-by-subtraction": [column([1, 2, 2], "aab", weights=[1e12, 1.1, 1.3])],
    "overlooks-gaps-in-last-of-four-columns": LAST_GAP,
    "merges-classes-differing-in-case": [column([1, 2], "Aa")],
}


def right_replies(profile, message):
    """One reply for each way of choosing among ties, first choices first."""
    scripts = [[]]
    while scripts:
        script, taken = scripts.pop(), []

        def pick(tied, script=script, taken=taken):
            if len(taken) < len(script):
                taken.append(script[len(taken)])
            else:
                scripts.extend([*taken, other] for other in range(1, len(tied)))
                taken.append(0)
            return tied[taken[-1]]

        learner = PROFILES[profile]()
        learner.pick = pick
        yield learner.handle(message)
