import pytest

from gpcrwatch.common.errors import InputError
from gpcrwatch.daemon.settings import TEMPLATE, load_settings
from tests.support.installation import Installation


def test_the_template_shows_the_defaults(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    defaults = load_settings(None)
    (tmp_path / "config.toml").write_bytes(TEMPLATE.read_bytes())
    assert load_settings(None) == defaults.model_copy(update={"file": tmp_path / "config.toml"})


def test_the_option_comes_before_the_variable_and_paths_start_at_the_file(tmp_path, monkeypatch):
    for name in ("option", "variable"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "c.toml").write_text('[reports]\ndirectory = "pages"')
    monkeypatch.setenv("GPCRWATCH_CONFIG", str(tmp_path / "variable/c.toml"))
    assert load_settings(None).reports.directory == tmp_path / "variable/pages"
    assert (
        load_settings(tmp_path / "option/c.toml").storage.database == tmp_path / "option/state/gpcrwatch.db"
    )


def test_every_fault_is_named_at_once_and_no_password_is_shown(tmp_path):
    (path := tmp_path / "c.toml").write_text(
        'colour = 1\n[schedule]\ncron = "daily"\n[sources.gpcrdb]\nurl = "gpcrdb.org"\n'
        '[analysis]\nsteps = ["audits"]\n[analysis.evaluate]\nrepeats = 0\nacc_lag = 0\nlag = 3\n'
        '[email]\nport = 0\npassword = "hunter2"\n'
        'recipients = ["a@example.org\\nBcc: b@example.org", "a@b.org, c@d.org"]\n'
    )
    with pytest.raises(InputError) as refusal:
        load_settings(path)
    keys = {line.split(":")[0].strip() for line in str(refusal.value).splitlines()[1:]}
    assert keys == {
        *("colour", "schedule.cron", "sources.gpcrdb.url", "analysis.steps.0"),
        *("analysis.evaluate.repeats", "analysis.evaluate.acc_lag", "analysis.evaluate.lag"),
        *("email.port", "email.password", "email.recipients.0", "email.recipients.1"),
    }
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (path := tmp_path / "c.toml").write_text('[analysis]\r\nbranches = ["β"]\r\n', encoding, newline="")
    assert load_settings(path).analysis.branches == ("β",)


def test_init_writes_the_template_and_never_overwrites(tmp_path):
    installation = Installation(tmp_path)
    assert "already exists" in installation("init", status=2).stderr
    installation.config.unlink()
    assert str(installation.config) in installation("releases", status=2).stderr
    installation("init")
    assert installation.config.read_bytes() == TEMPLATE.read_bytes()
