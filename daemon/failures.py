"""Turning an exception into the one line that a user, the database and an alert get."""

import logging

from ..common.errors import GpcrwatchError

log = logging.getLogger(__name__)


def explain(error: Exception) -> str:
    if isinstance(error, GpcrwatchError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory"
    log.error("This is a bug in gpcrwatch; please report it with these lines", exc_info=error)
    return f"{type(error).__name__}: {error}"
