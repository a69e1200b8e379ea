"""Residues, edits and gene models, from the command line to the views."""

import pytest

from tests.support.curation import FIRST
from tests.support.installation import Installation
from tests.support.releases import named, revised

HUMAN, MOUSE = named(FIRST, "adrb2_human"), named(FIRST, "adrb2_mouse")
NEW = {
    HUMAN.key: HUMAN.sequence[1:130] + "W" + HUMAN.sequence[131:],
    MOUSE.key: MOUSE.sequence[:102] + MOUSE.sequence[137:],
}
SECOND = revised(FIRST, lambda protein: protein._replace(sequence=NEW.get(protein.key, protein.sequence)))


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("sequences"), analysis={"steps": ["audit"]})
    for release in (FIRST, SECOND):
        installation.add(release)
    installation("run")
    return installation


def test_residues_of_a_file_need_no_database(tmp_path):
    installation = Installation(tmp_path)
    (tmp_path / "two.fa").write_text(f">mouse\n{MOUSE.sequence}\n>other\n{'MKEDQS' * 40}\n")
    rows = installation.json("residues", "two.fa")
    assert len(rows) == len(MOUSE.sequence)
    assert list(rows[130].values()) == ["mouse", 131, "R", "TM3", "3.50x50"]
    assert "no file adrb2_human" in installation("residues", "adrb2_human", status=2).stderr
    assert not installation.database.exists()


def test_residues_of_a_stored_protein_are_its_latest(audited):
    row = audited.json("residues", "ADRB2_HUMAN")[129]
    assert row == {
        "id": HUMAN.key,
        "position": 130,
        "residue": "W",
        "segment": "TM3",
        "generic_number": "3.50x50",
    }


def test_the_views_have_every_edit_and_every_protein(audited):
    edits = "SELECT position, old, new, segment, generic_number, motif, in_core FROM sequence_edits"
    assert audited.sql(f"{edits} WHERE entry_name = 'adrb2_human'") == [
        (1, "M", None, "N-term", None, None, 0),
        (131, "R", "W", "TM3", "3.50x50", "DRY", 1),
    ]
    checks = (
        "SELECT reference, coverage, short_start, initial_methionine, unknown_residues FROM sequence_checks"
    )
    assert audited.sql(f"{checks} WHERE release = ? AND protein = ?", SECOND.label, HUMAN.key) == [
        ("adrb2_human", 99, 1, 0, 0)
    ]
    assert len(audited.sql(checks)) == 2 * len(FIRST.proteins)


def test_suspects_and_audit_give_the_same_defects(audited):
    stored, fresh = (
        [row["defects"] for row in audited.json(*command) if row["entry_name"] == "adrb2_mouse"]
        for command in (["suspects"], ["audit", "import.tsv"])
    )
    assert stored == fresh
    ((defect,),) = stored
    assert [defect[name] for name in ("type", "start", "end", "segments")] == ["deletion", 102, 103, ["TM3"]]


def test_the_card_draws_the_alignment(audited):
    (page,) = audited.reports.glob(f"gpcrdb/{SECOND.label}/report.html")
    assert f"<mark>{'-' * 35}</mark>" in page.read_text(encoding="utf-8")


def test_forgetting_a_release_takes_its_checks_away(audited):
    ((before,),) = audited.sql("SELECT count(*) FROM sequence_check")
    audited("forget", "gpcrdb", SECOND.label, "--yes")
    assert audited.sql("SELECT count(*) FROM sequence_check") == [(before - len(NEW),)]
    assert audited.is_sound()
