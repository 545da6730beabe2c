"""From failed tables to their causes: shrink, explain, and name the clause."""
