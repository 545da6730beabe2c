"""The one error that bad input raises."""


class InputError(ValueError):
    """A table, an option or a model file cannot be used. The message is one line, for the user."""
