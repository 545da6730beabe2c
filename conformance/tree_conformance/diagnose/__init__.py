"""From failed tables to their causes: shrink them, group them, and search for a profile."""
