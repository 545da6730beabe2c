"""A request as a profile reads it: the prepared table, its fills, and the rows at one node."""
