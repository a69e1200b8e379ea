from contextlib import closing
from datetime import UTC, datetime, timedelta

from gpcrwatch.daemon.cycle import polled_sources, run_cycle
from gpcrwatch.daemon.health import check_health, cycle_is_due
from gpcrwatch.daemon.installation import open_database
from gpcrwatch.daemon.settings import load_settings
from tests.support.releases import served
from tests.support.upstream import faults


def cycles(watch, count):
    settings = load_settings(watch.config)
    for _ in range(count):
        run_cycle(settings, polled_sources(settings))


def later(watch, question, **delay):
    settings = load_settings(watch.config)
    with closing(open_database(settings)) as database, database.read() as session:
        return question(session, settings, datetime.now(UTC) + timedelta(**delay))


def test_a_failing_download_alerts_once_reminds_weekly_and_tells_of_recovery(watch, upstream, mailbox):
    watch.configure(health={"heartbeat_url": f"{upstream.url}/ping/secret"})
    cycles(watch, 1)
    upstream.serve(served()[2])
    upstream.fail("/proteins/", faults.status(500))
    cycles(watch, 2)
    assert len(mailbox.received) == 1
    cycles(watch, 4)
    assert len(mailbox.received) == 2
    assert "download" in mailbox.received[1][1].get_body(["plain"]).get_content()
    gpcrdb, uniprot = watch.json("status", status=1)
    assert not gpcrdb["healthy"] and "6 in a row" in gpcrdb["problems"][0] and uniprot["healthy"]

    watch.sql(
        "UPDATE task SET alerted_at = datetime('now', '-8 days') || '.000000' WHERE alerted_at NOT NULL"
    )
    cycles(watch, 2)
    assert len(mailbox.received) == 3
    assert upstream.requests.count("/ping/secret") == 1

    upstream.heal()
    cycles(watch, 2)
    assert len(mailbox.received) == 5  # the release, and the recovery
    assert upstream.requests.count("/ping/secret") == 3
    assert "500" in watch.json("status")[0]["last_error"]


def test_silence_turns_unhealthy_when_cycles_stop(watch):
    assert "no cycle has finished yet" in watch("status", status=1).stderr
    assert later(watch, cycle_is_due)
    cycles(watch, 1)
    assert [source.problems for source in later(watch, check_health, hours=5)] == [(), ()]
    assert all("cycle is overdue" in source.problems[0] for source in later(watch, check_health, days=2))
    gpcrdb, uniprot = later(watch, check_health, days=9)
    assert "download is overdue" in gpcrdb.problems[1] and len(uniprot.problems) == 1
    assert later(watch, cycle_is_due, days=2)


def test_a_source_that_is_switched_off_stops_counting(watch, upstream):
    upstream.fail("/uniprotkb/", faults.status(503))
    cycles(watch, 1)
    watch("status", status=1)
    watch.configure(sources_uniprot={"enabled": False})
    watch("status")
