"""Drawing tables and queries at random."""
