"""The demo's report in headless Chromium."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from gpcrwatch.records.health import SourceHealth
from gpcrwatch.records.report import StepState
from gpcrwatch.reports import write_index, write_report
from tests.support.reports import NOW, hostile_report, protein, release, report, step, suspect

PHONE = {"width": 360, "height": 740}
OPEN_ALL = "document.querySelectorAll('details').forEach((details) => (details.open = true))"


@pytest.fixture(scope="module")
def demo_report(demo_folder):
    return demo_folder / "reports" / "gpcrdb" / "sample-2025" / "report.html"


def test_links_lead_from_the_index_to_a_card_and_back(visit, demo_folder):
    page = visit(demo_folder / "reports" / "index.html")
    page.locator("a.button").first.click()
    expect(page.locator("h1")).to_have_text("GPCRdb sample-2025")
    expect(page.get_by_text("Sample data.")).to_be_in_viewport()
    expect(page.locator("#find")).to_be_visible()
    for link in page.locator('#summary a[href^="#"], nav a[href^="#"]').all():
        link.click()
        expect(page.locator(link.get_attribute("href").partition("?")[0])).to_be_in_viewport()
    page.locator("a.brand").click()
    expect(page.locator("h1")).to_have_text("Reports")


def test_a_table_sorts_and_filters(visit, demo_report):
    page = visit(demo_report)
    page.get_by_text("Families at every level").click()
    table = page.locator("#families")

    def sizes():
        return [int(text) for text in table.locator("tbody tr:visible td:nth-child(3)").all_inner_texts()]

    unsorted = sizes()
    table.get_by_role("button", name="sample-2025").click()
    assert sizes() == sorted(unsorted, reverse=True) != unsorted
    table.get_by_role("button", name="sample-2025").click()
    assert sizes() == sorted(unsorted)

    table.get_by_role("searchbox").fill("CHEMERIN cml2")
    assert sizes() == [1]
    expect(table.locator("output")).to_have_text(f"1 of {len(unsorted)}")


def test_numbers_sort_by_value_despite_their_commas(visit, tmp_path):
    proteins = [protein(n, sequence="M" * length) for n, length in enumerate([5, 999, 1200, 30, 0])]
    page = visit(write_report(report(release(proteins), release(proteins[:1], "old")), tmp_path))
    page.locator("#changes-added").get_by_role("button", name="Length").click()
    assert page.locator("#changes-added td.n").all_inner_texts() == ["1,200", "999", "30", ""]


def test_a_link_opens_its_card_whose_command_can_be_copied(visit, tmp_path):
    made = report(
        findings=tuple(suspect(protein(n)) for n in range(6)), command=("gpcrwatch", "--config", "a b")
    )
    page = visit(write_report(made, tmp_path), permissions=["clipboard-read", "clipboard-write"])
    page.locator(".next").get_by_text("r2_human").click()
    expect(page.locator("#kP00002")).to_be_in_viewport()
    page.locator("#kP00002").get_by_text("As a command").click()
    page.locator("#kP00002").get_by_role("button", name="Copy").first.click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert (
        page.evaluate("navigator.clipboard.readText()") == "gpcrwatch --config 'a b' review kP00002 confirm"
    )


def test_it_reads_with_scripts_off_and_prints_unfolded(visit, demo_report):
    page = visit(demo_report, java_script_enabled=False)
    expect(page.locator("input:visible, button:visible")).to_have_count(0)
    page.locator(".next a").last.click()
    expect(page.locator(page.locator(".next a").last.get_attribute("href"))).to_be_in_viewport()
    folded = page.evaluate("document.body.offsetHeight")
    page.emulate_media(media="print")
    assert page.evaluate("document.body.offsetHeight") > 2 * folded


def test_no_page_of_the_demo_is_wider_than_a_phone(visit, demo_folder):
    pages = list((demo_folder / "reports").rglob("*.html"))
    assert len(pages) == 5
    page = visit(pages[0], viewport=PHONE, color_scheme="dark")
    for path in pages:
        page.goto(path.as_uri())
        page.evaluate(OPEN_ALL)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path


def test_hostile_names_are_inert_even_without_the_security_policy(visit, tmp_path):
    page = visit(write_report(hostile_report(), tmp_path), bypass_csp=True)
    page.evaluate(OPEN_ALL)
    expect(page.locator("h1")).to_contain_text("</script></title><img src=x onerror=alert(1)>")
    page.get_by_label("Search", exact=True).fill("onerror")
    expect(page.locator(".results td").first).to_contain_text("<img src=x")
    expect(page.locator(".results .lead").first).to_contain_text("<img src=x")
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("script")).to_have_count(1)


def test_a_failure_is_one_line_on_a_phone(visit, tmp_path):
    error = "ValueError: the matrix is singular (" + "0.1234567," * 60
    page = visit(
        write_report(report(steps=(step("audit", StepState.FAILED, error),)), tmp_path), viewport=PHONE
    )
    assert page.locator("#summary .failure").bounding_box()["height"] < 80
    expect(page.locator("#audit .failure summary")).to_have_text("ValueError: the matrix is singular.")
    page.evaluate(OPEN_ALL)
    assert page.locator("#settings table").bounding_box()["width"] < 2 * PHONE["width"]


def test_the_index_turns_stale_by_itself(visit, tmp_path):
    due = NOW + timedelta(days=1)
    health = [
        SourceHealth("gpcrdb", "", NOW, NOW, NOW, "", (), 0, True, NOW, due),
        SourceHealth("uniprot", "", None, None, None, "", (), 0, False),
    ]
    page = visit(write_index([], health, tmp_path, sample=False, now=NOW + timedelta(hours=5)))
    page.clock.install(time=due - timedelta(minutes=10))
    page.reload()
    expect(page.locator("header")).to_contain_text("finished on 2026-09-23 03:17")
    expect(page.locator(".badge")).to_have_text(["Healthy", "Not polled"])
    page.clock.run_for("12:00")
    expect(page.locator(".badge")).to_have_text(["Stale", "Not polled"])
    expect(page.get_by_text("The watch has stopped.")).to_be_visible()
