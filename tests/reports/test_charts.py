import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpcrwatch.records.motifs import Motif
from gpcrwatch.reports import charts
from gpcrwatch.reports.logos import logo
from gpcrwatch.reports.svg import round_ticks
from tests.support.reports import Page


@given(st.integers(-(10**6), 10**6), st.integers(0, 10**6), st.sampled_from([1, 1000]))
def test_ticks_span_the_data_with_a_few_distinct_labels(start, length, unit):
    low, high = start / unit, (start + length) / unit
    ticks = round_ticks(low, high)
    assert ticks[0][0] - 1e-6 <= low <= high <= ticks[-1][0] + 1e-6
    assert 2 <= len({label for _, label in ticks}) == len(ticks) <= 7


def test_a_logos_letters_are_as_tall_as_their_information():
    conserved, split, random = (1.0, *[0.0] * 19), (0.5, 0.5, *[0.0] * 18), (0.05,) * 20
    drawing = logo(Motif("AAX", 3, 9, -9, True, (conserved, split, random)))
    letters = re.findall(r"matrix\(\S+ 0 0 (\S+) [^>]*>(\w)<", drawing)
    assert [letter for _, letter in letters] == ["A", "A", "C"]
    ratio = float(letters[1][0]) / float(letters[0][0])
    assert ratio == pytest.approx(0.5 * math.log2(10) / math.log2(20), abs=0.002)


def test_a_trend_skips_what_is_unknown_and_does_not_draw_it_as_zero():
    page = Page(charts.trend(["a", "b", "c"], {"Open": [4, None, 0]}, "Suspects"))
    high, low = map(float, page.values("cy"))
    assert high < low
    assert "Suspects" in page.text()
    assert "Release" in page.text()
