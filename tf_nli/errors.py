"""The one exception for mistakes that the caller can put right."""


class UserError(ValueError):
    """Bad input or a missing resource. The message is one line: the cause, then the remedy.

    Where a person who does not code may meet the error, `code` names its kind and `values` holds
    its particulars, so that a front can word it in her language.

    >>> error = UserError("there is no column 'voto'", "no-column", column="voto")
    >>> error.code, error.values
    ('no-column', {'column': 'voto'})
    """

    def __init__(self, message: str, code: str | None = None, /, **values: object) -> None:
        super().__init__(message)
        self.code, self.values = code, values
