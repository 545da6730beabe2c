"""What a run tries on a learner: generated tables, invariants and fixed cases."""
