"""The one exception for mistakes that the caller can put right."""


class UserError(ValueError):
    """Bad input or a missing resource. The message is one line: the cause, then the remedy."""
