"""What a run tries on a learner, and how its failures are shrunk, explained and excused."""
