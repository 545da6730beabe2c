"""Judging a fitted model's exported copy: does it answer alike at thresholds and gaps?

`models` reads a model into a `forest`; `reaching` and `edges` build its queries; `comparing` asks
them, and `tracing` finds the node to blame. `shipping` offers that as `check_copy`.

`worker` does it for a converter, perhaps under another interpreter, so all that it imports needs
numpy and the model's library alone. `target`, `session`, `checks` and `listing` join it to the
suite, and need neither.
"""
