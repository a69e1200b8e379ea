import signal
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from gpcrwatch.daemon.scheduler import Daemon
from gpcrwatch.daemon.settings import load_settings
from tests.support.installation import descendants, eventually, is_running, read_until
from tests.support.releases import served
from tests.support.upstream import faults


def test_the_daemon_notices_a_release_by_itself_and_mails_once(watch, upstream, mailbox):
    watch.configure(schedule={"cron": "* * * * *", "jitter_seconds": 0})
    with watch.started("daemon") as daemon:
        read_until(daemon, "The cycle is done")  # at start-up, since none has ever run
        upstream.serve(served()[2])
        read_until(daemon, "The cycle is done")
        daemon.terminate()
        assert daemon.wait(30) == 0
    assert [subject.startswith("GPCRdb 2025-10-01") for subject in mailbox.subjects] == [False, True]


def test_a_failed_or_killed_cycle_is_tried_again_before_its_time(watch, upstream):
    watch.configure(schedule={"cron": "@yearly", "retry_seconds": 0.1})
    upstream.fail("/proteins/", faults.silence, times=1)
    upstream.fail("size=500", faults.bad_request("not now"), times=1)
    with watch.started("daemon") as daemon:
        eventually(lambda: any("/proteins/" in request for request in upstream.requests))
        psutil.Process(daemon.pid).children()[0].kill()
        assert read_until(daemon, "The cycle is done").count("The cycle failed") == 2
    assert len(watch.json("releases")) == 2


@pytest.mark.parametrize("moment", ["Downloading", "Running audit"])
def test_sigterm_stops_everything_and_the_next_start_finishes_the_work(watch, upstream, mailbox, moment):
    watch.configure(schedule={"cron": "@yearly"}, analysis={"steps": ["audit"]})
    if moment == "Downloading":
        upstream.fail("/proteins/", faults.silence)
    with watch.started("daemon") as daemon:
        read_until(daemon, moment)
        children = descendants(daemon.pid)
        daemon.send_signal(signal.SIGTERM)
        assert daemon.wait(30) == 0
        eventually(lambda: not any(map(is_running, children)))
    upstream.heal()
    with watch.started("daemon") as daemon:
        read_until(daemon, "The cycle is done")
    assert len(mailbox.received) == 1 and watch.is_sound()


def test_sigusr1_starts_a_cycle_and_a_start_with_nothing_due_does_not(watch, upstream):
    watch.configure(schedule={"cron": "@yearly"})
    watch("run")
    upstream.serve(served()[2])
    with watch.started("daemon") as daemon:
        read_until(daemon, "Watching")
        assert descendants(daemon.pid) == []
        daemon.send_signal(signal.SIGUSR1)
        assert "Stored GPCRdb 2025-10-01" in read_until(daemon, "The cycle is done")


def test_a_cycle_planned_under_a_clock_a_year_ahead_is_planned_again(watch):
    daemon = Daemon(load_settings(watch.config))
    daemon._job.modify(next_run_time=datetime.now(UTC) + timedelta(days=365))
    daemon.follow_clock()
    assert daemon._job.next_run_time < datetime.now(UTC) + timedelta(days=2)
