"""The error that bad input raises."""


class InputError(ValueError):
    """A table, an option or a model file cannot be used. The message is one line, for the user."""


class PastLimit(InputError):
    """A number is too long, too large or too small. Unlike most errors, one cell proves it."""
