"""The invariants, by name.

None asks the judge whether a reply is right. A pair of tables is compared answer for answer, on
tables that have no ties. A profile's values name the invariants that they set aside, in `waives`.
"""

from typing import Final

from ...generate.scope import TARGETS
from ...generate.tables import using
from ...protocol.request import REGRESSION
from . import properties, restatements
from .kinds import Independence, PerfectSplit, Property, Restatement, Steadiness

INVARIANTS: Final = (
    Property(
        "probabilities-sum-to-one",
        ("F5", "F4"),
        "Probabilities are not negative and sum to 1.",
        properties.probabilities_sum_to_one,
        needs=using("probabilities"),
    ),
    Property(
        "label-is-likeliest",
        ("D3",),
        "The label is a likeliest class.",
        properties.label_is_likeliest,
        needs=using("probabilities"),
    ),
    Steadiness(
        "batch-position",
        ("D13",),
        "A query gets the same answer wherever it stands in a batch.",
        properties.answers_are_steady,
    ),
    PerfectSplit(
        "perfect-split",
        ("D4", "C7"),
        "Two hundred rows that one column parts perfectly are answered right.",
        properties.parted_rows_are_answered_right,
        count=6,
        fault="unlearnt",
    ),
    Property(
        "weight-is-conserved",
        ("F3",),
        "A node's children together weigh what it weighs.",
        properties.weight_is_conserved,
        spares=(("conserved-with-gaps", "missing"), ("conserved-by-value", "discrete")),
        weighs=True,
        needs=using("tree"),
    ),
    Property(
        "all-missing-query",
        ("F4",),
        "A query with every value missing gets the root's class shares, or its mean.",
        properties.empty_query_gets_root_shares,
        properties.with_empty_query,
        never=using("absolute_error"),
        needs=using("missing"),
    ),
    Property(
        "whole-weights",
        ("F3",),
        "Without gaps, whole weights stay whole.",
        properties.weights_stay_whole,
        properties.with_whole_weights,
        never=using("missing"),
        weighs=True,
        needs=using("tree"),
    ),
    Property(
        "best-split",
        ("C7",),
        "No admissible candidate beats the chosen split.",
        properties.no_candidate_beats_the_root,
        spares=(
            ("best-split-with-gaps", "missing"),
            ("best-split-by-value", "discrete"),
            ("limits", "min_leaf_weight"),
            ("limits", "weights"),
        ),
        needs=using("tree"),
    ),
    Restatement(
        "row-order", ("D13",), "Row order does not matter.", restatements.reordered_rows, count=12
    ),
    Restatement(
        "column-order", ("D13",), "Column order does not matter.", restatements.swapped_columns
    ),
    Restatement(
        "class-names",
        ("D13", "D3"),
        "The names and the order of the classes do not matter.",
        restatements.renamed_classes,
        never=using(*REGRESSION),
    ),
    Restatement(
        "target-shift",
        ("R4", "R1"),
        "Adding a number to the targets adds it to the predictions.",
        restatements.shifted_targets,
        needs=using(TARGETS),
        never=using("poisson"),
    ),
    Restatement(
        "target-scale",
        ("R4", "R1"),
        "Scaling the targets scales the predictions.",
        restatements.scaled_targets,
        needs=using(TARGETS),
    ),
    Restatement(
        "weight-is-copies",
        ("D10",),
        "A whole weight k is k copies of a row.",
        restatements.copies_as_weights,
        needs=using("weights"),
    ),
    Restatement(
        "weight-scale",
        ("D10",),
        "Scaling the weights and the limit together changes nothing.",
        restatements.scaled_weights,
        needs=using("weights"),
    ),
    Restatement(
        "zero-weight",
        ("D11",),
        "A row of weight zero changes nothing.",
        restatements.weightless_rows,
        needs=using("weights"),
    ),
    Restatement(
        "constant-column",
        ("D4", "C2"),
        "A constant column changes nothing.",
        restatements.constant_column,
    ),
    Restatement(
        "all-missing-column",
        ("F1", "M1"),
        "A column with no known value changes nothing.",
        restatements.empty_column,
        needs=using("missing"),
    ),
    Restatement(
        "order-preserving-map",
        ("C2", "C7"),
        "An order-preserving map of a column keeps the training rows' answers.",
        restatements.mapped_values,
    ),
    Independence("earlier-request", ("D13",), "An earlier request leaves no trace.", count=9),
)
