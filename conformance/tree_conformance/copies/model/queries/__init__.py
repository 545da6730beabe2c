"""Building queries from a model's trees, such that a fault at any node would show."""
