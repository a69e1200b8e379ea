import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gpcrwatch.daemon.settings import load_settings
from tests.support.data import ROOT

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")


@pytest.fixture
def units(tmp_path):
    """The units, with the program where it is installed here."""
    folder = shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    for unit in folder.glob("*.service"):
        unit.write_text(unit.read_text().replace("/opt/gpcrwatch/bin", str(Path(sys.executable).parent)))
    return folder


@needs_systemd
def test_the_units_verify_without_a_word(units):
    files = [*units.glob("*.service"), *units.glob("*.timer")]
    done = subprocess.run(["systemd-analyze", "verify", *files], capture_output=True, text=True)
    assert done.returncode == 0 and "gpcrwatch" not in done.stderr, done.stderr


@needs_systemd
@pytest.mark.parametrize("name", ["gpcrwatch-daemon.service", "gpcrwatch-run.service"])
def test_the_sandbox_applies_to_both_services(units, name):
    done = subprocess.run(
        ["systemd-analyze", "security", "--offline=true", units / name], capture_output=True, text=True
    )
    assert float(re.search(r"exposure level for \S+: ([\d.]+)", done.stdout)[1]) < 2


def test_the_servers_settings_load_and_keep_the_schedule_of_timer_and_crontab():
    minute, hour, *_ = (schedule := load_settings(ROOT / "deploy/config.toml").schedule.cron).split()
    assert f"\n{schedule} gpcrwatch " in (ROOT / "deploy/crontab").read_text()
    assert f"OnCalendar=*-*-* {hour:0>2}:{minute}" in (ROOT / "deploy/gpcrwatch-run.timer").read_text()
