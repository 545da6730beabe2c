"""What `reference-tree` and `tree-conformance` share: their arguments, and the console."""
