"""The dates that the services give, and which of them are possible."""

import datetime
from email.utils import parsedate

from .responses import Response

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def english_date(year: str, month: str, day: str) -> datetime.date | None:
    """Not by strptime, which would read the month in the machine's own language."""
    try:
        return datetime.date(int(year), _MONTHS.index(month[:3].lower()) + 1, int(day))
    except ValueError:
        return None


def today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()


def server_day(response: Response | None) -> datetime.date:
    """Today by the server's clock, which is less often wrong than ours; else by ours."""
    sent = parsedate(response.headers.get("Date", "")) if response else None
    try:
        return datetime.date(*sent[:3]) if sent else today()
    except (ValueError, OverflowError):
        return today()


def latest_possible(response: Response | None) -> datetime.date:
    """No release is dated later than this. One wrong clock cannot make a true date look impossible."""
    return max(today(), server_day(response)) + datetime.timedelta(days=1)  # for time zones
