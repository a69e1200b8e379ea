"""`run` as a real process, against the loopback services and mail server."""

from collections import Counter
from dataclasses import replace

import pytest

from gpcrwatch.records.lookups import Lookup
from gpcrwatch.reports import report_path
from gpcrwatch.sources.files import read_release
from tests.support.data import FULL_DATA, needs_full_data
from tests.support.installation import Installation
from tests.support.releases import changing, named, renaming, revised, served
from tests.support.upstream import Upstream, faults

GPCRDB, UNIPROT, NEXT_GPCRDB, NEXT_UNIPROT = served()


def held(watch):
    return watch.sql("SELECT source, label FROM releases ORDER BY source, number")


def page(watch, source, label):
    return report_path(watch.reports, source, label).read_text()


def test_each_release_is_stored_reported_and_mailed_once(watch, upstream, mailbox):
    assert watch("run").stdout.count("Report: ") == 2
    upstream.serve(NEXT_GPCRDB)
    watch("run")
    assert held(watch) == [("gpcrdb", "2014-01-01"), ("gpcrdb", "2025-10-01"), ("uniprot", "2014_01")]
    changes = len(watch.json("diff", "gpcrdb"))
    assert mailbox.subjects[1].startswith(f"GPCRdb 2025-10-01: {changes} changes")
    assert watch.sql("SELECT count(*) FROM changes") == [(changes,)]

    upstream.requests.clear()
    idle = watch("run", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert idle.stdout == "Nothing new: holding GPCRdb 2025-10-01, UniProt 2014_01.\n"
    assert len(upstream.requests) <= 3
    assert "sqlmodel" in idle.stderr and "sklearn" not in idle.stderr and "numpy" not in idle.stderr
    quiet = watch("run", "--quiet")
    assert quiet.stdout + quiet.stderr == ""
    assert len(mailbox.received) == 2


def test_a_silent_fix_is_found_by_force_and_by_the_weekly_download(watch, upstream):
    watch("run")
    upstream.serve(revised(GPCRDB, changing("A3QNZ8", sequence="MKTAYIAKQR"), days=0))
    assert "Nothing new" in watch("run").stdout
    watch("run", "--force")
    upstream.serve(GPCRDB)
    watch.sql("UPDATE watch SET refresh_at = '2020-01-01 00:00:00.000000' WHERE source = 'gpcrdb'")
    watch("run")
    assert [label for source, label in held(watch) if source == "gpcrdb"] == [
        "2014-01-01",
        "2014-01-01.2",
        "2014-01-01.3",
    ]


@pytest.mark.parametrize(
    ("source", "pattern", "fault", "cause"),
    [
        ("uniprot", "cursor=", faults.streaming_error, "streaming"),
        ("uniprot", "size=500", faults.bad_request("Invalid fields"), "Invalid fields"),
        ("uniprot", "cursor=", faults.stall, "timed out"),
        ("gpcrdb", "/proteins/002", faults.status(500), "500"),
        ("gpcrdb", "/proteins/002", faults.endless, "too large"),
    ],
)
def test_a_broken_download_stores_nothing_and_holds_up_nothing(
    watch, upstream, source, pattern, fault, cause
):
    watch.configure(http={"retries": 0, "timeout_seconds": 1 if fault is faults.stall else 60})
    upstream.fail(pattern, fault)
    assert cause in watch("run", status=1).stderr
    assert [name for name, _ in held(watch)] == ["gpcrdb" if source == "uniprot" else "uniprot"]
    upstream.heal()
    watch.configure(http={"timeout_seconds": 60})
    watch("run")
    assert len(held(watch)) == 2 and watch.is_sound()


def test_a_new_query_is_a_change_of_scope_and_no_mass_deletion(watch, upstream):
    watch("run")
    upstream.serve(
        replace(UNIPROT, proteins=tuple(protein for protein in UNIPROT.proteins if protein.is_gpcr))
    )
    watch.configure(sources_uniprot={"query": "keyword:KW-0297"})
    watch("run")
    assert held(watch)[-1] == ("uniprot", "2014_01.2")
    assert watch.json("diff", "uniprot") == []
    assert "scope" in page(watch, "uniprot", "2014_01.2").lower()


def test_a_backfilled_release_sends_no_mail(watch, mailbox):
    watch("run")
    watch.add(replace(revised(GPCRDB, renaming("TS1R2", "Sweet"), days=-400), label="archive"))
    watch("run")
    assert watch.sql("SELECT old_release, kind, new LIKE '%TS1R2' FROM changes") == [
        ("archive", "family_renamed", 1)
    ]
    assert len(mailbox.received) == 1


def test_a_new_analysis_keeps_the_old_one_and_mails_nothing_twice(watch, upstream, mailbox):
    watch.configure(analysis={"steps": ["audit"]}, sources_uniprot={"enabled": False})
    watch("run")
    watch.configure(analysis={"seed": 1})
    watch("run")
    assert watch.sql("SELECT settings ->> 'seed', is_current FROM analyses") == [(0, 0), (1, 1)]
    assert len(mailbox.received) == 1


def test_a_failing_step_holds_nothing_back_and_its_findings_follow_by_mail(watch, upstream, mailbox):
    lost, merged = named(GPCRDB, "ts1r2_pantr"), named(GPCRDB, "ts1r2_gorgo")
    absent = revised(UNIPROT, lambda protein: None if protein.key == merged.key else protein)
    upstream.serve(replace(absent, label="2014_01"))
    upstream.retire(Lookup(merged.key, "merged", ("Q8TE23",)), Lookup(lost.key, "deleted"))
    watch.configure(analysis={"steps": ["crosscheck"]})
    watch("run")
    assert watch.sql("SELECT protein, status FROM findings WHERE kind = 'obsolete_accession'") == [
        (merged.key, "baseline")
    ]
    assert watch.json("suspects") == []

    upstream.serve(
        replace(
            revised(absent, lambda protein: None if protein.key == lost.key else protein), label="2014_02"
        )
    )
    upstream.fail("/accessions", faults.status(503))
    watch("run", status=1)
    assert "UniProt 2014_02: 1 change" in mailbox.subjects[1]
    assert watch.json("suspects") == []
    upstream.heal()
    watch("run")
    assert [(row["kind"], row["accession"], row["status"]) for row in watch.json("suspects")] == [
        ("obsolete_accession", lost.key, "new")
    ]
    assert len(mailbox.received) == 3 and "1 new suspect" in mailbox.subjects[2]
    assert lost.key in page(watch, "uniprot", "2014_02")


def test_steps_with_too_little_to_work_on_say_so_and_the_cycle_goes_on(tmp_path):
    installation = Installation(
        tmp_path, analysis={"steps": ["audit", "screen", "crosscheck", "evaluate", "motifs"]}
    )
    assert (
        "not audited"
        in installation.add(revised(GPCRDB, lambda protein: protein._replace(sequence=""))).stderr
    )
    assert installation("run").stderr.count("Skipped") == 5
    assert "Nothing new" in installation("run").stdout


def test_evaluate_follows_a_renamed_branch(tmp_path):
    quick = {"descriptors": ["aac"], "repeats": 2}
    installation = Installation(tmp_path, analysis={"steps": ["evaluate"]}, analysis_evaluate=quick)
    installation.add(GPCRDB)
    installation.add(revised(GPCRDB, renaming("Class C (Glutamate)", "Glutamate-like")))
    installation("run")
    assert installation.sql("SELECT DISTINCT branch FROM model_scores") == [("Glutamate-like",)]


@needs_full_data
def test_the_full_data_go_through_both_services(tmp_path):
    gpcrdb = read_release(FULL_DATA / "gpcrdb/all-species.tsv.gz", "gpcrdb", "", GPCRDB.date)
    uniprot = read_release(FULL_DATA / "uniprot/screen.tsv.gz", "uniprot", "2014_01", UNIPROT.date)
    moved, gone = named(gpcrdb, "a0a151lzi9_allmi"), named(gpcrdb, "q7ysa4_maceu")
    relabel = changing(moved.key, labels=named(gpcrdb, "pth1r_human").labels)
    with Upstream(gpcrdb, uniprot) as upstream:
        watch = Installation(tmp_path, upstream, analysis={"steps": ["audit", "crosscheck"]})
        watch("run")
        assert [row["proteins"] for row in watch.json("releases")] == [12_722, 29_104]
        upstream.serve(revised(gpcrdb, lambda protein: None if protein == gone else relabel(protein)))
        watch("run")
        assert Counter(row["kind"] for row in watch.json("diff", "gpcrdb")) == {"removed": 1, "relabelled": 1}
        fate = watch.sql("SELECT outcome FROM findings WHERE protein = ? AND kind = 'mislabel'", moved.key)
        assert fate == [("fixed_as_proposed",)]
        assert "Nothing new" in watch("run").stdout
