"""Where a tree ends: its leaves, a budget for them, and pruning."""
