"""What the edges and the judge both use: checks of what a caller gave, and words for messages."""
