"""Whether the watch can be trusted."""

import datetime
from dataclasses import dataclass


@dataclass(frozen=True)
class Failure:
    """A task that failed the last time it was tried."""

    source: str
    task: str  # "poll", "download", "diff", the name of an analysis, or "report"
    count: int  # in a row
    since: datetime.datetime
    error: str


@dataclass(frozen=True)
class SourceHealth:
    source: str
    release: str  # the label of the latest one held, or empty
    last_poll: datetime.datetime | None
    last_success: datetime.datetime | None  # the last cycle in which all its tasks worked
    last_download: datetime.datetime | None
    last_error: str  # kept after a recovery; empty when there never was one
    problems: tuple[str, ...]  # sentences; none when healthy
    unsent_mail: int  # messages in the outbox, which all sources share
    polled: bool = True
    last_cycle: datetime.datetime | None = None
    overdue_at: datetime.datetime | None = None  # unless a cycle has finished by then

    @property
    def healthy(self) -> bool:
        return not self.problems
