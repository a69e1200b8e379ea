import datetime
import subprocess
import sys

from gpcrwatch.records.health import SourceHealth
from gpcrwatch.records.report import ReleaseSummary
from gpcrwatch.reports import write_index, write_report
from tests.support.reports import HOSTILE, NOW, Page, hostile_report, report

RELEASES = [
    ReleaseSummary("gpcrdb", "2026-09-22", datetime.date(2026, 9, 22), 1200, 312, 9, 4, 3, 2),
    ReleaseSummary("gpcrdb", "2026-01-01", datetime.date(2026, 1, 1), 1000, None, None, 0, 0, 0),
]


def index(directory, releases, health=(), sample=False):
    return Page(write_index(releases, health, directory, sample=sample, now=NOW).read_text())


def local_links(page):
    return {link for link in page.values("href") if not link.startswith(("#", "https:", "data:"))}


def test_it_links_the_reports_that_exist_newest_first(tmp_path):
    written = {write_report(report(), tmp_path, pair=pair) for pair in (False, True)}
    page = index(tmp_path, RELEASES)
    assert {tmp_path / link for link in local_links(page)} == written
    assert (
        "2026-09-22 2026-09-22 1,200 312 4 9 3 2 2026-01-01 2026-01-01 2026-01-01 1,000 first – –"
        in page.text()
    )
    assert "fixed 3 findings so far, 2 as proposed" in page.text()
    assert [tag for tag, _ in page.elements].count("svg") == 3


def test_it_shows_each_sources_health_even_without_a_release(tmp_path):
    health = [
        SourceHealth("gpcrdb", "2026-09-22", NOW, NOW, NOW, "", (), 2),
        SourceHealth("uniprot", "", NOW, None, None, "HTTP 503", ("The download failed 3 times.",), 2),
    ]
    text = index(tmp_path, RELEASES, health, sample=True).text()
    for words in (
        "GPCRdb Healthy",
        "UniProt Needs attention The download failed 3 times.",
        "HTTP 503",
        "2 messages unsent",
        "Sample data",
    ):
        assert words in text


def test_an_empty_index_says_how_to_start(tmp_path):
    assert "gpcrwatch run" in index(tmp_path / "new", []).text()


def test_hostile_names_stay_text_and_their_links_work(tmp_path):
    path = write_report(hostile_report(), tmp_path)
    releases = [ReleaseSummary(HOSTILE, label, NOW.date(), 1, 1, 1, 1, 1, 1) for label in (HOSTILE, "b")]
    page = index(tmp_path, releases, [SourceHealth(HOSTILE, HOSTILE, NOW, NOW, NOW, HOSTILE, (HOSTILE,), 0)])
    assert [tmp_path / link for link in local_links(page)] == [path]
    assert not page.values("src")


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, gpcrwatch.reports; print(*{'numpy', 'sklearn', 'css_inline'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
