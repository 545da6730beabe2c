"""From hundreds of failing tables to a few causes, each on a small table.

`diagnosis` leads. It asks `search` for rules that reproduce the learner's replies, shrinks what is
left over (`shrinking`, by the `edits`), and says what would not shrink away (`needs`). None of this
can change a verdict: it only decides how the failures are told.
"""
