"""Whatever stops a cycle, the next one completes it with nothing lost or doubled."""

import os
import resource
import shutil
import signal
import sqlite3
from contextlib import closing

import psutil

from tests.support.installation import Installation, descendants, eventually, is_running, read_until
from tests.support.releases import served
from tests.support.upstream import faults

STEPS = ["audit", "screen", "crosscheck", "evaluate", "motifs"]


def everything(watch):
    queries = [
        "SELECT source, label, proteins FROM releases",
        "SELECT source, release, kind, protein, old, new FROM changes",
        "SELECT source, release, finding, kind, status, outcome, note FROM findings",
        "SELECT source, release, step, skipped FROM analyses",
        "SELECT source, release, protein, score FROM screen_scores",
        "SELECT finding, decision FROM decisions",
    ]
    files = sorted(path.relative_to(watch.reports) for path in watch.reports.rglob("*"))
    return [sorted(watch.sql(query), key=str) for query in queries], files


def test_kill_9_at_each_step(watch, upstream, mailbox, tmp_path_factory):
    watch.configure(analysis={"steps": ["audit"]}, analysis_evaluate={"descriptors": ["aac"], "repeats": 2})
    watch("run")
    watch("review", watch.json("suspects", "gpcrdb")[0]["finding"], "dismiss", "--note", "seen")
    upstream.serve(*served()[2:])
    watch.configure(analysis={"steps": STEPS})
    unharmed = Installation(tmp_path_factory.mktemp("unharmed"))
    shutil.copytree(watch.folder, unharmed.folder, dirs_exist_ok=True)
    unharmed("run")

    for moment in [
        "Downloading",
        "Stored",
        "Comparing",
        *(f"Running {step}" for step in STEPS),
        "Writing the report",
    ]:
        with watch.started("run") as cycle:
            read_until(cycle, moment)
            children = descendants(cycle.pid)
            cycle.kill()
            eventually(lambda pids=children: not any(map(is_running, pids)))
        assert watch.is_sound(), moment
    watch("run")
    assert everything(watch) == everything(unharmed)
    _, expected, *ours = mailbox.subjects
    assert ours == [expected]


def test_a_kill_after_the_server_took_the_mail_repeats_it_under_the_same_id(watch, mailbox):
    with watch.started("run") as cycle:
        mailbox.on_message = cycle.kill
        cycle.wait()
    mailbox.on_message = lambda: None
    watch("run")
    watch("run")
    first, second = (message["Message-ID"] for _, message in mailbox.received)
    assert first == second and watch.is_sound()


def test_a_killed_analysis_costs_that_step_only(watch, mailbox):
    watch.configure(analysis={"steps": ["audit", "crosscheck"]})
    with watch.started("run") as cycle:
        read_until(cycle, "Running audit on GPCRdb")
        (worker,) = (
            child for child in psutil.Process(cycle.pid).children() if "spawn_main" in str(child.cmdline())
        )
        worker.kill()
        assert "lack of memory" in cycle.stdout.read()
        assert cycle.wait() == 1
    assert watch.sql("SELECT source, step FROM analyses ORDER BY 1") == [
        ("gpcrdb", "crosscheck"),
        ("uniprot", "audit"),
    ]
    assert len(mailbox.received) == 1
    watch("run")
    assert watch.json("suspects", "gpcrdb") and len(mailbox.received) == 2


def test_a_full_disk(watch, upstream, mailbox):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    assert "Cannot use the database" in watch("run", status=1, preexec_fn=no_room).stderr
    assert watch.is_sound() and len(watch.json("releases")) < 2
    watch("run")
    assert [row["proteins"] for row in watch.json("releases")] == [533, 1233]
    assert [sum(name in subject for subject in mailbox.subjects) for name in ("GPCRdb", "UniProt")] == [1, 1]


def test_an_unwritable_report_folder_loses_no_report_even_of_a_superseded_release(watch, upstream, mailbox):
    watch.reports.parent.mkdir()
    watch.reports.write_text("a file stops root too")
    assert str(watch.reports) in watch("run", status=1).stderr
    assert mailbox.received == []
    watch.reports.unlink()
    upstream.serve(served()[2])
    assert watch("run").stdout.count("Report: ") == 3
    (subject,) = mailbox.subjects
    assert "2014-01-01" in subject and "2025-10-01" in subject and watch.is_sound()


def test_a_locked_database(watch, upstream, mailbox):
    watch.configure(storage={"busy_seconds": 0.1})
    watch("run")
    upstream.serve(served()[2])
    with closing(sqlite3.connect(watch.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked" in watch("run", status=1).stderr
        assert len(watch.json("releases")) == 2
    watch("run")
    assert len(watch.json("releases")) == 3 and len(mailbox.received) == 2 and watch.is_sound()


def test_a_second_run_says_so_and_leaves(watch, upstream):
    upstream.fail("/proteins/", faults.silence)
    with watch.started("run") as first:
        read_until(first, "Downloading")
        assert "Another cycle is running" in watch("run").stderr
        os.kill(first.pid, signal.SIGINT)
        assert "Traceback" not in first.stdout.read()
