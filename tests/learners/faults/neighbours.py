"""By clause, the faults that really break it, though it is not the rule at their root.

A learner that skips the last cut breaks C2, and so also C7: the best candidate does not win. A
fault that merely upsets the same figure is not here, as wrong fills are not under C3. These are
model-labelled, by reading each fault beside the judge's finding.
"""

ALSO_BREAKS = {
    "C2": """
        cuts-beside-zero-weight-rows stores-single-precision-threshold
        sums-midpoint-in-thirty-two-bits
    """,
    "C3": """
        reads-queries-in-single-precision reads-two-decimals drops-sign
        skips-surrogates-for-unseen-value
    """,
    "C6": """
        uses-two-class-gini lumps-classes-past-fourth halves-gini measures-entropy-in-nats
        uses-gini-for-entropy takes-rho-from-root
    """,
    "C7": """
        skips-last-cut thins-cuts-past-twenty-values bins-past-five-hundred-values
        ties-scores-within-hundredth never-returns-to-earlier-column
    """,
    "M4": """
        writes-six-digit-fills
    """,
    "M5": """
        keeps-fills-only-for-columns-with-gaps
    """,
    "S1": """
        sizes-surrogates-by-leaf-limit needs-weight-of-two-per-side sizes-discrete-surrogates
        skips-discrete-surrogates skips-earlier-columns-as-surrogates skips-reversed-surrogates
        drops-surrogate-with-tied-branch offers-no-tied-cut counts-rows-for-agreement
        polls-tied-surrogates tries-only-first-surrogate
    """,
    "S4": """
        scales-agreement-to-shared-rows
    """,
    "F2": """
        takes-impurity-from-all-rows skips-column-starting-with-gap
    """,
    "F4": """
        counts-rows-for-shares fills-gap-from-previous-query
    """,
    "F5": """
        finds-last-child-by-subtraction reverses-probabilities sorts-probabilities-by-class-name
        puts-absent-classes-last
    """,
    "D1": """
        rounds-weights-up drops-repeated-rows rescales-weights-but-not-limit caps-weights-in-byte
        reads-zero-weight-as-one drops-light-rows reads-first-thousand-rows
        keeps-three-decimals-of-weight writes-whole-weights reads-first-thirty-two-rows
    """,
    "D4": """
        lets-unit-exceed-one finds-unit-before-deleting needs-weight-of-two-to-split
        uses-number-once-per-path skips-cuts-between-like-majorities skips-cut-at-zero
        skips-column-of-many-values skips-column-of-unique-values searches-hundred-columns
        codes-values-in-six-bits cuts-names-short merges-values-within-billionth
        searches-six-columns skips-column-once-constant gives-up-on-tied-splits
        skips-column-with-gaps skips-mostly-missing-column cuts-only-where-sorted-labels-change
        reads-limit-zero-as-default
    """,
    "D7": """
        counts-zero-weight-rows-in-unit limits-node-instead-of-branches counts-gaps-towards-limit
    """,
    "D8": """
        cuts-category-codes reads-names-as-numbers reads-empty-name-as-gap
    """,
    "D9": """
        fills-unseen-value
    """,
    "D12": """
        writes-six-digit-thresholds
    """,
    "P1": """
        crashes-on-unseen-value rounds-midpoint-up overflows-midpoint sorts-numbers-as-text
        takes-log-of-zero compares-tied-splits crashes-on-empty-column
        overflows-stack-past-depth-twelve
    """,
}
