"""Which splits a node may make, and what is wrong with the one that it made."""
