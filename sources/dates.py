"""The services write English month names, which strptime would read in the machine's own language."""

import datetime

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def english_date(year: str, month: str, day: str) -> datetime.date | None:
    try:
        return datetime.date(int(year), _MONTHS.index(month[:3].lower()) + 1, int(day))
    except ValueError:
        return None


def today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()
