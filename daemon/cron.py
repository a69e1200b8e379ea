"""A crontab line as an APScheduler trigger, meaning what crontab(5) says it means.

APScheduler's own reads it otherwise: weekday 1 is Tuesday, 7 is refused, and both day fields must match.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from apscheduler.triggers.base import BaseTrigger
from cronsim import CronSim, CronSimError
from tzlocal import get_localzone

_MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_UP_TO_SUNDAY = re.compile(r"\b(?!sun|0+-)(\w+)-sun\b")  # cronsim's Sunday is 0, so these would run backwards


@dataclass(frozen=True)
class Trigger(BaseTrigger):
    line: str
    jitter_seconds: int

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> Any:
        return self._apply_jitter(next_after(self.line, now), self.jitter_seconds, now)


def trigger(line: str, jitter_seconds: int = 0) -> Trigger:
    next_after(line, datetime.now(UTC))  # refuses a wrong line
    return Trigger(line, jitter_seconds)


def next_after(line: str, moment: datetime) -> datetime:
    """Read the line in local time, but answer in UTC, where times compare rightly when the clocks change."""
    fields = _UP_TO_SUNDAY.sub(r"\1-7", _MACROS.get(line.strip().lower(), line).lower())
    if len(fields.split()) != 5:
        raise ValueError("a schedule has five fields: minute, hour, day, month and weekday")
    try:
        times = (time.astimezone(UTC) for time in CronSim(fields, moment.astimezone(get_localzone())))
        # From within the repeated hour, cronsim offers the first pass through it again.
        return next(time for time in times if time > moment)
    except CronSimError as error:
        hint = "it is unreadable or out of range, runs backwards, or never comes"
        raise ValueError(f"{str(error).lower()} in {line!r}: {hint}") from error
    except StopIteration:
        raise ValueError("that day never comes") from None
