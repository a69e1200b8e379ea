import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import tzlocal
from hypothesis import given
from hypothesis import strategies as st

from gpcrwatch.daemon.cron import next_after, trigger

FRIDAY = datetime(2027, 1, 1, 12).astimezone()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("17 3 * * *", "Sat 02 03:17"),
        ("0 0 * * 1", "Mon 04 00:00"),
        ("0 0 * * 0", "Sun 03 00:00"),
        ("0 0 * * 7", "Sun 03 00:00"),
        ("0 0 * JAN Sun", "Sun 03 00:00"),
        ("0 0 * * 1-5", "Mon 04 00:00"),
        ("0 0 * * sat-sun", "Sat 02 00:00"),
        ("0 0 15 * 2", "Tue 05 00:00"),  # either day field will do
        ("0 0 2 * 2", "Sat 02 00:00"),
        ("0 0 */2 * 1", "Mon 11 00:00"),  # but with a star, both must hold
        ("*/20 12 * * *", "Fri 01 12:20"),
        ("@weekly", "Sun 03 00:00"),
        (" @Daily ", "Sat 02 00:00"),
        ("0 0 * * FRI-SUN/2", "Sun 03 00:00"),
        ("0 0 * * sun-sun", "Sun 03 00:00"),
        ("0 0 * * 0-sun", "Sun 03 00:00"),
        ("5/20 12 * * *", "Fri 01 12:05"),
        ("0 0 30 2 1", "Mon 01 00:00"),  # no such day, but February has Mondays
    ],
)
def test_a_line_means_what_it_means_in_cron(line, expected):
    assert f"{next_after(line, FRIDAY).astimezone():%a %d %H:%M}" == expected


@given(
    st.sets(st.integers(1, 31), min_size=1, max_size=3), st.sets(st.integers(0, 7), min_size=1, max_size=2)
)
def test_the_next_day_is_the_first_that_matches_either_field(days, weekdays):
    line = f"30 12 {','.join(map(str, days))} * {','.join(map(str, weekdays))}"
    coming = (FRIDAY.date() + timedelta(days=ahead) for ahead in range(40))
    expected = next(
        day for day in coming if day.day in days or day.isoweekday() % 7 in {w % 7 for w in weekdays}
    )
    assert next_after(line, FRIDAY).astimezone().date() == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("* * * *", "five fields"),
        ("0 0 0 * * *", "five fields"),
        ("@reboot", "five fields"),
        ("0 0 */31 2 1#5", "never"),
        ("60 * * * *", "minute"),
        ("0 0 30 2 *", "never"),
        ("0 5-1 * * *", "backwards"),
        ("*/0 * * * *", "minute"),
    ],
)
def test_a_wrong_line_is_refused_with_its_cause(line, cause):
    with pytest.raises(ValueError, match=cause):
        trigger(line)


BERLIN = ZoneInfo("Europe/Berlin")
SPRING, AUTUMN = datetime(2027, 3, 27, tzinfo=UTC), datetime(2027, 10, 30, tzinfo=UTC)  # the days before


@pytest.fixture
def in_berlin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", BERLIN.key)
        tzlocal.reload_localzone()
        yield
    tzlocal.reload_localzone()


def firings(line, start, jitter_seconds=0):
    """For three days, asked as APScheduler asks: just after each firing, in the local zone."""
    schedule, times = trigger(line, jitter_seconds), []
    time = schedule.get_next_fire_time(None, start.astimezone(BERLIN))
    while time < start + timedelta(days=3) and len(times) < 100:
        times.append(time)
        time = schedule.get_next_fire_time(time, (time + timedelta(milliseconds=2)).astimezone(BERLIN))
    return times


@pytest.mark.usefixtures("in_berlin")
@pytest.mark.parametrize("jitter_seconds", [0, 900, 7200])
@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (SPRING, ["Sat 02:50 CET", "Sun 03:00 CEST", "Mon 02:50 CEST"]),
        (AUTUMN, ["Sat 02:50 CEST", "Sun 02:50 CEST", "Mon 02:50 CET"]),
    ],
)
def test_a_daily_cycle_runs_once_on_the_day_that_the_clocks_change(start, expected, jitter_seconds):
    due = firings("50 2 * * *", start)
    assert [f"{time.astimezone(BERLIN):%a %H:%M %Z}" for time in due] == expected
    for seed in range(20):
        random.seed(seed)
        times = firings("50 2 * * *", start, jitter_seconds)
        delays = [(late - time).total_seconds() for late, time in zip(times, due, strict=True)]
        assert all(0 < delay <= jitter_seconds if jitter_seconds else delay == 0 for delay in delays)


@pytest.mark.usefixtures("in_berlin")
@pytest.mark.parametrize("start", [SPRING, AUTUMN])
def test_an_hourly_cycle_keeps_its_pace_when_the_clocks_change(start):
    assert firings("30 * * * *", start) == [start + timedelta(hours=hour + 0.5) for hour in range(72)]


@pytest.mark.usefixtures("in_berlin")
def test_a_start_in_the_repeated_hour_waits_for_the_next_day():
    second_pass = datetime(2027, 10, 31, 2, 10, tzinfo=BERLIN, fold=1)
    assert next_after("30 2 * * *", second_pass) == datetime(2027, 11, 1, 2, 30, tzinfo=BERLIN)
