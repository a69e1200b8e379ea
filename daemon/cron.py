"""A crontab line as an APScheduler trigger, meaning what crontab(5) says it means.

APScheduler reads it otherwise: weekday 1 is Tuesday, 7 is refused, and both day fields must match.
"""

import calendar
import re
from datetime import datetime, timedelta

from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger

_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = ("", "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FIELDS = (
    ("minute", 0, 59, ()),
    ("hour", 0, 23, ()),
    ("day", 1, 31, ()),
    ("month", 1, 12, _MONTHS),
    ("weekday", 0, 7, _WEEKDAYS),
)
_MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_LEAP_YEAR = 2000


def trigger(line: str, jitter_seconds: int = 0) -> OrTrigger:
    texts = _MACROS.get(line.strip().lower(), line).lower().split()
    if len(texts) != len(_FIELDS):
        raise ValueError("a schedule has five fields: minute, hour, day, month and weekday")
    minutes, hours, days, months, weekdays = (
        _values(text, *field) for text, field in zip(texts, _FIELDS, strict=True)
    )
    by_day = {"day": _listed(days)}
    by_weekday = {"day_of_week": ",".join(sorted({_WEEKDAYS[day] for day in weekdays}))}
    day_occurs = any(min(days) <= calendar.monthrange(_LEAP_YEAR, month)[1] for month in months)
    if texts[2].startswith("*") or texts[4].startswith("*"):
        choices = [by_day | by_weekday] if day_occurs else []
    else:  # with both day fields given, either is enough
        choices = [by_day, by_weekday] if day_occurs else [by_weekday]
    if not choices:
        raise ValueError("that day never comes")
    time = {"minute": _listed(minutes), "hour": _listed(hours), "month": _listed(months)}
    return OrTrigger([CronTrigger(**time, **choice) for choice in choices], jitter=jitter_seconds or None)


def next_after(line: str, moment: datetime) -> datetime:
    following = trigger(line).get_next_fire_time(None, moment + timedelta(microseconds=1))
    assert following  # `trigger` refuses a day that never comes
    return following


def _values(text: str, field: str, low: int, high: int, names: tuple[str, ...]) -> set[int]:
    def number(word: str) -> int:
        value = names.index(word) if word in names else int(word) if word.isdecimal() else -1
        if not low <= value <= high:
            raise ValueError(f"the {field} must be from {low} to {high}, not {word!r}")
        return value

    values: set[int] = set()
    for part in text.split(","):
        match = re.fullmatch(r"(?:\*|(\w+)(?:-(\w+))?)(?:/([1-9]\d*))?", part)
        if not match:
            raise ValueError(f"cannot read the {field} {part!r}")
        first, last, step = match.groups()
        start = number(first) if first else low
        stop = (
            (high if last == "sun" and start else number(last))
            if last
            else high
            if step or not first
            else start
        )
        if stop < start:
            raise ValueError(f"the {field} range {part!r} runs backwards")
        values.update(range(start, stop + 1, int(step or 1)))
    return values


def _listed(values: set[int]) -> str:
    return ",".join(map(str, sorted(values)))
