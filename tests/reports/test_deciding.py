"""Decisions from the page, through the sheet, into the next release's report."""

import pytest
from playwright.sync_api import expect

from gpcrwatch.records.findings import FindingKind
from gpcrwatch.records.labels import show
from tests.support.curation import FIRST, Curation, finding, label_of
from tests.support.releases import changing, named, revised

NOTE = '=1+1 "tab"; β'


def findings(release):
    return (
        finding(release, "drd2_rat drd2_mouse", label_of("drd3_human")),
        finding(release, "adrb1_rat", label_of("adrb3_human")),
        finding(release, "drd4_rat", kind=FindingKind.OUTLIER),
    )


@pytest.fixture
def curation(database):
    curation = Curation(database)
    curation.arrive(FIRST, *findings(FIRST))
    return curation


def card(page, name):
    return page.locator(".cards .card").filter(has=page.locator(".who", has_text=name))


def download(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="Download").click()
    return started.value.path()


def test_decisions_survive_a_reload_and_reach_the_next_release(visit, curation):
    page = visit(curation.page())
    expect(page.locator(".controls")).to_have_count(3)
    card(page, "adrb1_rat").locator("> summary").focus()
    page.keyboard.press("l")
    page.keyboard.type("adrb2")
    page.keyboard.press("Enter")
    page.keyboard.press("n")
    page.keyboard.insert_text(NOTE)
    page.keyboard.press("Escape")
    card(page, "drd2_rat").locator("> summary").press("c")
    page.keyboard.press("j")
    card(page, "drd4_rat").locator("> summary").press("d")
    page.get_by_label("Your name").fill("Curator 1")
    page.reload()
    expect(page.locator("#unrecorded")).to_contain_text("3 decisions not recorded yet")
    expect(card(page, "adrb1_rat").locator(".unrecorded")).to_have_text(
        "Confirmed as ADRB2, not recorded yet"
    )

    sheet = download(page)
    assert [len(each.decisions) for each in curation.record(sheet)] == [1, 2, 1]
    assert not any(each.decisions for each in curation.record(sheet))
    second = revised(FIRST, changing(named(FIRST, "drd1_human").key, name="renamed"))
    curation.arrive(second, *findings(second))
    page.goto(curation.page().as_uri())
    expect(page.locator(".controls")).to_have_count(3)
    expect(page.locator("#unrecorded")).to_be_hidden()
    expect(card(page, "adrb1_rat").locator("> summary")).to_contain_text("ADRB1 → ADRB2")
    expect(card(page, "drd4_rat").locator(".badge")).to_have_text("Dismissed")
    assert sorted(
        (r["entry_name"], r["right_path"], r["by"]) for r in curation.sheet("corrections-gpcrdb")
    ) == [
        ("adrb1_rat", show(label_of("adrb2_human")), "Curator 1"),
        *((name, show(label_of("drd3_human")), "Curator 1") for name in ("drd2_mouse", "drd2_rat")),
    ]
    assert (NOTE,) in curation.sql("SELECT note FROM decisions")

    card(page, "drd4_rat").locator("> summary").click()
    card(page, "drd4_rat").get_by_role("button", name="Reopen").click()
    curation.record(download(page))
    assert sorted(curation.statuses) == ["confirmed", "confirmed", "open"]


def test_the_page_takes_no_decision_that_review_would_refuse(visit, curation):
    page = visit(curation.page())
    outlier = card(page, "drd4_rat")
    expect(page.locator(".controls")).to_have_count(3)
    outlier.locator("> summary").press("c")
    expect(outlier.get_by_role("alert")).to_contain_text("give a label or a note")
    for label, problem in [("DRD9", "no such label"), ("drd4", "the label that it has")]:
        outlier.get_by_label("Another label").fill(label)
        outlier.get_by_label("Another label").press("Enter")
        expect(outlier.get_by_role("alert")).to_contain_text(problem)
    expect(page.locator("#unrecorded")).to_be_hidden()
    outlier.locator("> summary").press("d")
    expect(page.locator("#unrecorded")).to_be_visible()
    page.keyboard.press("u")
    expect(page.locator("#unrecorded")).to_be_hidden()


def test_a_decision_on_another_sequence_is_not_offered_for_the_new_one(visit, curation):
    page = visit(curation.page())
    expect(page.locator(".controls")).to_have_count(3)
    for name in ("drd4_rat", "adrb1_rat"):
        card(page, name).locator("> summary").press("d")
    rat = named(FIRST, "drd4_rat")
    second = revised(FIRST, changing(rat.key, sequence=rat.sequence[:-9]))
    curation.arrive(second, *findings(second))
    page.goto(curation.page().as_uri())
    expect(page.locator("#unrecorded")).to_contain_text("1 decision not")
    assert [each.finding.proteins[0].entry_name for each in curation.record(download(page))] == ["adrb1_rat"]
    page.goto(curation.page(label=FIRST.label).as_uri())
    expect(page.get_by_text("There is a later release.")).to_be_visible()
    expect(page.locator("#find")).to_be_visible()
    expect(page.locator(".controls")).to_have_count(0)
