"""The one error that users are meant to see."""


class OnomastError(ValueError):
    """Bad input or a failed step. The message gives cause and cure, and never a person's name."""
