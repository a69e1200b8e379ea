"""Databases that the first version wrote."""

import gzip
import json
from contextlib import closing
from pathlib import Path

import pytest

from gpcrwatch.common.digests import digest
from gpcrwatch.records.findings import FindingKind
from gpcrwatch.storage.database import Database
from gpcrwatch.storage.releases import load_release, snapshots
from tests.support.curation import Curation, finding, label_of
from tests.support.installation import Installation
from tests.support.releases import named, served


def unpacked(name, folder):
    installation = Installation(folder)
    installation.database.parent.mkdir()
    installation.database.write_bytes(gzip.decompress(Path(__file__).with_name(f"{name}.db.gz").read_bytes()))
    return installation


def test_every_release_opens_whole_and_can_be_reported(tmp_path):
    installation = unpacked("format-0001", tmp_path)
    with closing(Database(installation.database)) as database, database.read() as session:
        releases = [load_release(session, snapshot) for snapshot in snapshots(session)]
    assert [len(release.proteins) for release in releases] == [52, 52, 92, 92]
    for release, sample in zip(releases, sorted(served(), key=lambda each: each.source), strict=True):
        assert release.label == sample.label and set(release.proteins) < set(sample.proteins)
    assert "Aminergic receptors" in Path(installation("report", "gpcrdb").stdout.strip()).read_text()
    assert installation.sql("SELECT count(*) FROM changes WHERE protein NOT NULL AND species IS NULL") == [
        (0,)
    ]


@pytest.mark.parametrize("name", ["format-0001", "format-0001-decisions"])
def test_every_view_holds_what_it_held(tmp_path, name):
    installation = unpacked(name, tmp_path)
    queries = []
    for (view,) in installation.sql("SELECT name FROM sqlite_master WHERE type = 'view'"):
        columns = [row[1] for row in installation.sql(f"PRAGMA table_info({view})")]
        # A group's decision becomes one for each protein, and a confirmation gains the label that it meant.
        left_out = {"decisions": "protein", "findings": "right_label"}.get(view)
        queries.append(f"SELECT DISTINCT {', '.join(c for c in columns if c != left_out)} FROM {view}")
    before = [set(installation.sql(query)) for query in queries]
    Database(installation.database).close()
    assert [set(installation.sql(query)) for query in queries] == before
    assert installation.is_sound()


def test_decisions_keep_their_meaning_through_the_next_analysis(tmp_path):
    installation = unpacked("format-0001-decisions", tmp_path)
    keys = dict(installation.sql("SELECT entry_name, finding FROM findings"))
    expected = {
        ("drd2_mouse", label_of("drd1_human")[-1], "as proposed"),  # the proposal has since moved
        ("drd3_mouse", label_of("drd4_human")[-1], "a note, later"),
        ("drd4_mouse", "A label of her own", ""),
    }
    with closing(Database(installation.database)) as database:
        curation = Curation(database)
        assert set(curation.corrections) == expected
        with database.read() as session:
            latest = load_release(session, snapshots(session, "gpcrdb")[-1])
        curation.analyse(finding(latest, "ts1r2_pantr ts1r2_gorgo", kind=FindingKind.NO_SUBTYPE_FITS))
        assert set(curation.corrections) == expected | {
            ("drd1_mouse", label_of("drd5_human")[-1], "no longer raised"),
            ("ADRB2_HUMAN", "", ""),
        }
        assert all(each.key == keys[each.proteins[0].entry_name] for each in curation.current)
        assert [each.status for each in curation.current if len(each.proteins) == 2] == ["dismissed"]


@pytest.mark.parametrize("action", ["confirm", "dismiss"])
def test_a_decision_on_the_screens_missing_helices_holds_in_the_audit(tmp_path, action):
    installation, dog = unpacked("format-0001", tmp_path), named(served()[2], "ada1b_canlf")
    cases = json.dumps([["missing_helices", dog.key, [dog.labels], digest(dog.sequence).hex()]])
    installation.sql(
        "INSERT INTO judgement SELECT 2, snapshot_id, ?, 'f-54fd1dd03e', ?, '', 'partial', time"
        " FROM judgement",
        *(cases, action),
    )
    with closing(Database(installation.database)) as database:
        curation = Curation(database)
        curation.analyse(finding(served()[2], "ada1b_canlf", kind=FindingKind.FRAGMENT))
        curation.analyse(step="screen")
        (found,) = (each for each in curation.current if each.finding.members == (dog.key,))
    assert (found.status, found.decision.note) == (f"{action}ed", "partial")
