"""Errors as the page takes them: a code and values, which it words in the visitor's language."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tf_nli.errors import UserError

log = logging.getLogger(__name__)

Json = dict[str, Any]


def refusal(code: str, /, **values: object) -> UserError:
    return UserError(code, code, **values)


@contextmanager
def coded(code: str, /, **values: object) -> Iterator[None]:
    """Gives this code to a `UserError` that has none."""
    try:
        yield
    except UserError as error:
        if error.code:
            raise
        raise UserError(str(error), code, **values) from error


def as_problem(error: Exception) -> Json:
    """No message goes out, since it may hold the server's paths."""
    if isinstance(error, UserError) and error.code:
        return {"code": error.code, "values": error.values}
    log.error(
        "a request failed: %s", error, exc_info=None if isinstance(error, UserError) else error
    )
    return {"code": "failed", "values": {}}
