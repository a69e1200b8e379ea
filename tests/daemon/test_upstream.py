"""Nothing upstream blocks, hides or misdates a release, and mistakes can be undone."""

import datetime
import json
from dataclasses import replace

import pytest

from gpcrwatch.records.lookups import Lookup
from gpcrwatch.reports import report_path
from gpcrwatch.sources.dates import today
from tests.support.releases import changing, named, revised, served
from tests.support.upstream import faults

GPCRDB, UNIPROT, NEXT_GPCRDB, _ = served()
ADRB2 = named(GPCRDB, "adrb2_human")


def edited(edit):
    return faults.body(lambda data: json.dumps([edit(row) for row in json.loads(data)]).encode())


def test_the_same_content_in_the_other_form_is_no_new_release(watch, upstream):
    upstream.old_form = True
    watch("run")
    upstream.old_form = False
    assert "Nothing new" in watch("run", "--force").stdout


def test_check_passes_with_few_requests_and_stores_nothing(watch, upstream):
    upstream.retire(Lookup("P62988", "demerged", ("P0CG47",)))
    assert {row["result"] for row in watch.json("check")} == {"holds"}
    assert len(upstream.requests) <= 12 and not watch.database.parent.exists()


@pytest.mark.parametrize(
    ("pattern", "fault", "assumption", "detail"),
    [
        ("/proteins/", edited(lambda row: row | {"family": "Other"}), "receptor_class fit", "Other"),
        ("/proteins/", edited(lambda row: row | {"source": "Swiss"}), "Most have", "review status"),
        ("releasenotes", faults.web_page, "release notes", "no date"),
        ("size=5&", faults.header("X-Total-Results", None), "X-Total-Results", "no valid"),
        ("size=5&", faults.header("Link", None), "Link header", "no next link"),
        ("/accessions", faults.lost_row, "many accessions", "differs in"),
    ],
)
def test_check_names_the_assumption_that_fails(watch, upstream, pattern, fault, assumption, detail):
    upstream.fail(pattern, fault)
    (failed,) = (row for row in watch.json("check", status=1) if row["result"] == "fails")
    assert assumption in failed["assumption"] and detail in failed["detail"]


def test_an_answer_that_is_not_understood_is_kept_and_named(watch, upstream, mailbox):
    upstream.fail("/proteins/", edited(lambda row: {"a new": "form"}))
    kept = watch.database.with_name("responses") / "gpcrdb-download.txt"
    for _ in range(3):
        assert str(kept) in watch("run", status=1).stderr
    assert "/proteins/001_001/" in kept.read_text() and '"a new": "form"' in kept.read_text()
    assert str(kept) in mailbox.received[-1][1].get_body(["plain"]).get_content()


def test_odd_entries_are_stored_analysed_and_reported(watch, upstream):
    watch.configure(analysis={"steps": ["audit", "screen", "crosscheck"]})
    odd = changing(ADRB2.key, sequence=ADRB2.sequence[:50] + "*é" + ADRB2.sequence[50:])
    upstream.serve(revised(GPCRDB, odd, days=0), replace(revised(UNIPROT, odd, days=0), label="2014_01"))
    watch("run")
    found = [
        (row["source"], row["accession"]) for row in watch.json("suspects") if "'*' at 51" in row["summary"]
    ]
    assert sorted(found) == [("gpcrdb", ADRB2.key), ("uniprot", ADRB2.key)]
    assert watch.sql("SELECT count(*) FROM current_proteins WHERE sequence LIKE '%*é%'") == [(2,)]


def test_a_look_up_without_an_answer_is_shown_and_asked_again(watch, upstream):
    lost, unknown = named(GPCRDB, "ts1r2_pantr").key, named(GPCRDB, "ts1r2_gorgo").key
    upstream.serve(
        replace(revised(UNIPROT, lambda p: None if p.key in (lost, unknown) else p), label="2014_01")
    )
    upstream.retire(Lookup(lost, "deleted"), Lookup(unknown, "unknown"))
    upstream.fail("format=json&size", faults.status(500))
    upstream.fail(f"/{lost}", faults.status(500))
    watch.configure(analysis={"steps": ["crosscheck"]})
    for _ in range(2):
        assert f"no answer to 1 look-up ({lost})" in watch("run").stderr
    assert "Cross-check incomplete" in report_path(watch.reports, "gpcrdb", GPCRDB.label).read_text()
    upstream.heal()
    watch("run")
    assert watch.sql("SELECT state FROM analyses") == [("incomplete",), ("done",)]
    assert watch.sql("SELECT protein, kind FROM findings WHERE kind LIKE '%accession' ORDER BY kind") == [
        (lost, "obsolete_accession"),
        (unknown, "unknown_accession"),
    ]


def test_a_download_under_a_rate_limit_waits_and_completes(watch, upstream):
    upstream.limit_rate(2, seconds=1)
    watch("run")
    assert [row["proteins"] for row in watch.json("releases")] == [533, 1233] and len(upstream.limited) == 1


def test_a_cycle_under_a_clock_a_year_ahead_does_no_lasting_harm(watch, upstream):
    watch("run")
    ahead = "datetime('now', '+1 year') || '.000000'"
    watch.sql(f"UPDATE watch SET downloaded_at = {ahead}, refresh_at = {ahead} WHERE source = 'gpcrdb'")
    watch.sql(f"UPDATE task SET tried_at = {ahead}")
    watch.sql(
        f"UPDATE snapshot SET date = date('now', '+1 year'), stored_at = {ahead} WHERE source = 'gpcrdb'"
    )
    assert "clock" in watch("status", status=1).stderr
    upstream.serve(revised(GPCRDB, changing(ADRB2.key, gene="NEW"), days=0))
    watch("run")
    assert [row["date"] for row in watch.json("releases", "gpcrdb")] == ["2014-01-01"] * 2
    watch("status")


def test_a_release_that_was_stored_under_a_mistyped_date_does_not_date_later_ones(watch, upstream):
    upstream.add_note(datetime.date(2062, 6, 3))
    watch("run")
    watch.sql("UPDATE snapshot SET date = '2062-06-03' WHERE source = 'gpcrdb'")  # as the first version did
    upstream.serve(NEXT_GPCRDB)
    watch("run")
    assert watch.sql("SELECT label, date FROM releases WHERE source = 'gpcrdb' ORDER BY number") == [
        ("2014-01-01", str(today())),
        ("2025-10-01", str(today())),
    ]


def test_a_download_sorts_after_an_import_of_a_later_date(watch):
    watch.add(replace(NEXT_GPCRDB, label="ours"))
    watch("run")
    assert [row["label"] for row in watch.json("releases", "gpcrdb")] == ["ours", "2014-01-01"]


def test_an_import_cannot_displace_a_polled_release_and_a_wrong_archive_can_be_forgotten(watch, mailbox):
    watch("run")
    (small := watch.folder / "small.fa").write_text(">P07550\nMGQPGNGSAF\n>only_here\nMKT\n")
    options = ["import", small, "--source", "uniprot", "--label", "small", "--date"]
    assert "displace 2014_01" in watch(*options, "2014-01-01", status=2).stderr
    watch(*options, "2013-01-01")
    watch("report", "uniprot", "small")
    watch("forget", "uniprot", "small", status=1, input="n\n")
    assert watch.sql("SELECT count(*) > 1000 FROM changes") == [(1,)]
    watch("forget", "uniprot", "small", input="y\n")
    assert watch.sql("SELECT * FROM changes") == [] and watch.is_sound()
    assert not report_path(watch.reports, "uniprot", "small").exists()
    assert "uniprot/small" not in (watch.reports / "index.html").read_text()
    assert "only_here" in watch("history", "only_here", status=2).stderr
    assert len(list(watch.database.parent.glob("*.before-forget.1.bak"))) == 1

    watch("forget", "uniprot", "2014_01", "--yes")
    watch("run")
    assert [row["label"] for row in watch.json("releases", "uniprot")] == ["2014_01"]
