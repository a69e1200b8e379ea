"""Progress travels as log records, so the code that makes it need not know who is watching."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("gpcrwatch.progress")


def advance(task: str, done: int, total: int) -> None:
    """Move the task's bar on a terminal. Elsewhere nothing is printed."""
    log.debug("%s: %d of %d", task, done, total, extra={"progress": (task, done, total)})


@contextmanager
def waiting(task: str) -> Iterator[None]:
    """Log one line, and on a terminal show a spinner for as long as the block runs."""
    log.info("%s", task)
    advance(task, 0, 0)
    try:
        yield
    finally:
        advance(task, 1, 1)
