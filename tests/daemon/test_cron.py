from datetime import datetime, timedelta

import pytest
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
    ],
)
def test_a_line_means_what_it_means_in_cron(line, expected):
    assert f"{next_after(line, FRIDAY):%a %d %H:%M}" == expected


@given(
    st.sets(st.integers(1, 31), min_size=1, max_size=3), st.sets(st.integers(0, 7), min_size=1, max_size=2)
)
def test_the_next_day_is_the_first_that_matches_either_field(days, weekdays):
    line = f"30 12 {','.join(map(str, days))} * {','.join(map(str, weekdays))}"
    coming = (FRIDAY.date() + timedelta(days=ahead) for ahead in range(40))
    expected = next(
        day for day in coming if day.day in days or day.isoweekday() % 7 in {w % 7 for w in weekdays}
    )
    assert next_after(line, FRIDAY).date() == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("* * * *", "five fields"),
        ("60 * * * *", "minute"),
        ("0 0 30 2 *", "never"),
        ("0 5-1 * * *", "backwards"),
        ("*/0 * * * *", "minute"),
    ],
)
def test_a_wrong_line_is_refused_with_its_cause(line, cause):
    with pytest.raises(ValueError, match=cause):
        trigger(line)
