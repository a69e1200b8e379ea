"""The page's search, against the database and the sheets."""

import random
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from gpcrwatch.common.english import counted
from gpcrwatch.records.findings import FindingKind
from gpcrwatch.reports import write_report
from tests.support.curation import FIRST, Curation, finding, label_of
from tests.support.releases import revised
from tests.support.reports import BETA2, PTH1, protein, release, report, suspect

# What the page says when one menu, and no other, has each of its values in turn.
SWEEP = """(name) => {
  const form = document.querySelector("#find form"), menu = form.elements[name], said = {};
  for (const { value } of [...menu.options].slice(1).concat(menu.options[0])) {
    menu.value = value;
    showResults(window.index);
    if (value) said[value] = document.querySelector("#find output").textContent;
  }
  return said;
}"""


def total(changes, findings):
    found = f"{counted(changes, 'change')} and {counted(findings, 'finding')}."
    return found if changes or findings else "No change or finding of this release matches."


@pytest.fixture
def curation(database):
    """A second release with changes and findings of several kinds, drawn at random."""
    draw = random.Random(3)
    labels = sorted({each.labels for each in FIRST.proteins})

    def edit(one):
        edited = (one._replace(labels=draw.choice(labels)), one._replace(sequence=one.sequence + "W"))
        return draw.choice([one, one, one, one, None, *edited])

    added = [
        one._replace(
            key=f"Q{n:05}", accession=f"Q{n:05}", entry_name=f"new{n}", sequence=one.sequence[n + 9 :]
        )
        for n, one in enumerate(draw.sample(FIRST.proteins, 9))
    ]
    second = revised(FIRST, edit, add=added)
    names = [each.entry_name for each in draw.sample(second.proteins, 24)]
    groups = [finding(second, " ".join(names[at : at + 3]), label_of("drd1_human")) for at in (0, 3, 6, 9)]
    curation = Curation(database)
    curation.arrive(FIRST)
    curation.arrive(
        second, *groups, *(finding(second, name, kind=FindingKind.FRAGMENT) for name in names[12:])
    )
    curation.decide(names[12], "confirm")
    curation.decide(names[13], "dismiss")
    return curation


def test_every_value_of_every_facet_agrees_with_the_database(visit, curation):
    with closing(sqlite3.connect(curation.database.path)) as connection:
        connection.row_factory = sqlite3.Row
        changes = connection.execute("SELECT * FROM changes").fetchall()
        findings = connection.execute("SELECT * FROM findings").fetchall()
        members = connection.execute("SELECT * FROM finding_members").fetchall()

    def under(family, *paths):
        return any(f"{path} > ".startswith(f"{family} > ") for path in paths)

    page = visit(curation.page())
    page.evaluate("indexRead.then((index) => void (window.index = index))")
    said = {name: page.evaluate(SWEEP, name) for name in ("family", "species", "kind", "status")}
    assert set(said["species"]) == {row["species"] for row in (*changes, *members)} - {"", None}
    for species, text in said["species"].items():
        found = {row["finding"] for row in members if row["species"] == species}
        assert text == total(sum(row["species"] == species for row in changes), len(found)), species
    assert {path.count(" > ") for path in said["family"]} == {0, 1, 2, 3}
    for family, text in said["family"].items():
        found = {row["finding"] for row in members if under(family, row["path"])}
        assert text == total(sum(under(family, r["path"], r["old"]) for r in changes), len(found)), family
    for kind in {row["kind"] for row in (*changes, *findings)}:
        assert said["kind"][kind] == total(
            *(sum(row["kind"] == kind for row in each) for each in (changes, findings))
        )
    assert {row["status"] for row in findings} == {"new", "confirmed", "dismissed"}
    for status in ("new", "confirmed", "dismissed"):
        assert said["status"][status] == total(0, sum(row["status"] == status for row in findings))


def test_every_count_leads_to_as_many_entries_and_is_in_the_sheet(visit, curation):
    page = visit(curation.page())
    expect(page.locator("#find")).to_be_visible()
    links = page.evaluate("""async () => {
      const index = await indexRead, said = [];
      for (const link of all("#families td [data-find]")) {
        const facets = Object.fromEntries(new URLSearchParams(link.dataset.find));
        const matching = matcher({ text: "", species: "", status: "", ...facets });
        const found = index.changes.filter((each) => matching(each).length);
        said.push([facets, Number(link.textContent), found.length]);
      }
      return said;
    }""")
    sheet = {row["family"]: row for row in curation.sheet("families")}
    assert {facets["kind"] for facets, *_ in links} >= {"added", "moved_in", "moved_out", "moved_within"}
    for facets, shown, found in links:
        assert shown == found == int(sheet[facets["family"]][facets["kind"]]), facets
    page.locator(".bars").get_by_text("Removed").click()
    removed = sum(row["kind"] == "removed" for row in curation.sheet("changes"))
    expect(page.locator("#find output")).to_have_text(total(removed, 0))
    page.locator(".tile").get_by_text("Open suspects").click()
    expect(page.locator("#find output")).to_have_text(total(0, 15))


def test_words_find_a_proteins_own_fields_past_any_cut_and_back_restores_them(visit, tmp_path):
    fish = [protein(n, PTH1, entry_name=f"z{n}_danre", species="Danio rerio") for n in range(600)]
    human, ortholog = protein(700, BETA2), protein(701, BETA2, entry_name="x_chick", species="Gallus gallus")
    made = report(
        release([*fish, human, ortholog]),
        release([fish[0], human], "old"),
        findings=tuple(map(suspect, fish[:300])),  # the neighbour of each is adrb2_human
        genes={human.accession: "ADRB2"},
    )
    page = visit(write_report(made, tmp_path))
    box, said = page.get_by_label("Search", exact=True), page.locator("#find output")
    for words, changes, findings in [
        ("z599_danre", 1, 0),
        ("z600_danre", 0, 0),
        ("Homo sapiens", 0, 0),
        ("adrb2", 1, 0),
        ("Beta-2 gallus", 1, 0),
        ("z3_danre", 1, 1),
    ]:
        box.fill(words)
        expect(said).to_have_text(total(changes, findings))
    page.get_by_text("See the evidence").click()
    expect(page.locator("#kP00003")).to_be_in_viewport()
    page.locator(".bars").get_by_text("Added").click()
    expect(said).to_have_text(total(600, 0))
    page.go_back()
    page.go_back()
    page.reload()
    expect(box).to_have_value("z3_danre")
    expect(said).to_have_text(total(1, 1))
    page.goto(page.url.partition("#")[0] + "#kP00299")  # no card was drawn for it
    expect(page.locator(".results .card[open]")).to_contain_text("z299_danre")
