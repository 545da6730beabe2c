"""Running a converter on many models, as the target of a run.

`worker` is the adapter. It fits the `recipes` of `sources`, perhaps under another interpreter, and
so imports only numpy, the model's library and `model/`. `target`, `session` and `checks` join it to
the suite, and need neither library.
"""
