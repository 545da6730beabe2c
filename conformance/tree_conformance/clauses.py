"""The spec's clauses by id, in the article's order, for reports."""

from typing import Final, Literal

# fmt: off
Clause = Literal[
    "C1", "C2", "C3", "C4", "C5", "C6", "C7",
    "M1", "M2", "M3", "M4", "M5", "M6",
    "S1", "S2", "S3", "S4", "S5",
    "F1", "F2", "F3", "F4", "F5",
    "D1", "D2", "D3", "D4", "D5", "D6", "D7", "D8", "D9", "D10", "D11", "D12", "D13",
    "A1", "A2", "A3", "A4",
    "P1",
    "T1", "T2", "T3", "T4",
    "R1", "R2", "R3", "R4",
]
# fmt: on

OF_THE_ARTICLE: Final[dict[Clause, str]] = {
    "C1": "An attribute is continuous or discrete",
    "C2": "Candidate thresholds are midpoints",
    "C3": "A value at or below the threshold takes the first branch",
    "C4": "Gini impurity",
    "C5": "Entropy in bits",
    "C6": "Gain is the fall in weighted impurity",
    "C7": "The best candidate wins",
    "M1": "A gap is an unknown value",
    "M2": "Deletion leaves incomplete rows out",
    "M3": "The mode fills a discrete gap",
    "M4": "The mean fills a continuous gap",
    "M5": "The median fills a continuous gap",
    "M6": "Fills are kept for queries, and only gaps are filled",
    "S1": "A surrogate stands in for a missing attribute",
    "S2": "Surrogate candidates and their size rule",
    "S3": "A surrogate's agreement",
    "S4": "Surrogates are kept and ranked by agreement",
    "S5": "A row goes whole, in the end to the heaviest branch",
    "F1": "Gain is computed on the known rows",
    "F2": "Gain is discounted by rho",
    "F3": "A row with a gap is shared among the branches",
    "F4": "A query with a gap follows every path",
    "F5": "A leaf answers with its class shares",
    "D1": "Rows are counted by weight",
    "D2": "Any tied split may be taken",
    "D3": "The label is the likeliest class",
    "D4": "A node is a leaf when it is pure or nothing gains",
    "D5": "A node at max_depth is a leaf",
    "D6": "Two branches reach min_leaf_weight",
    "D7": "The default limit is the unit",
    "D8": "A discrete split has a branch per value",
    "D9": "A value with no branch counts as missing",
    "D10": "Weight k is k copies",
    "D11": "Rows without weight or label are absent",
    "D12": "Numbers are exact",
    "D13": "Only the table matters",
    "A1": "Shares are rounded past 128 bits",
    "A2": "Comparisons allow 1e-30",
    "A3": "Stored weights are rounded past 64 bits",
    "A4": "Bulk prediction sums in float64",
    "P1": "A valid request gets an answer",
}
BEYOND: Final[dict[Clause, str]] = {
    "T1": "A node under min_split_weight is a leaf",
    "T2": "A split gains min_gain",
    "T3": "A leaf budget is spent best first",
    "T4": "A subtree stays only if it costs less than a leaf",
    "R1": "Squared error is the variance of the targets",
    "R2": "Absolute error is the mean distance from the median",
    "R3": "Poisson's impurity is half the deviance",
    "R4": "A leaf answers with its mean, or under absolute error a median",
}
"""These bind only a learner that declares them."""
CLAUSES: Final = OF_THE_ARTICLE | BEYOND


def clauses_in(ids: str) -> tuple[Clause, ...]:
    """The clauses whose ids stand in a text, such as "C2 C3". Any other word is an error."""
    known: dict[str, Clause] = {clause: clause for clause in CLAUSES}
    return tuple(known[word] for word in ids.split())
