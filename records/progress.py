"""Progress travels as log records, so the code that makes it need not know who is watching."""

import logging

log = logging.getLogger("gpcrwatch.progress")


def advance(task: str, done: int, total: int) -> None:
    """Move the task's bar on a terminal. Elsewhere nothing is printed."""
    log.debug("%s: %d of %d", task, done, total, extra={"progress": (task, done, total)})
