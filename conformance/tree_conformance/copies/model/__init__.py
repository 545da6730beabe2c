"""Checking one model against its copy.

`shipping` offers `check_copy`, and `judging` picks one of two ways:

- `reading/` makes a `forest` of a model's trees. `comparing` asks the queries that `queries/`
  builds for each node, and `explaining/` finds what accounts for a difference. `proof` holds the
  trees, as read, to the model's own answers.
- `searching` serves a model that cannot be read, from real `rows` and the jumps in its answer.

Both ask one of the model's `methods` through a `pair`, in the `column_types` of the copy and within
a `tolerance`. They keep a `tally`, which ends as `differences`.
All of this needs numpy and the model's library alone, so that any interpreter can run it.
"""
