import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gpcrwatch.common.errors import GpcrwatchError
from gpcrwatch.reports import report_path, write_report
from gpcrwatch.reports.folder import writing
from tests.support.reports import protein, report, suspect

ROOT = Path("/reports")
AWKWARD = [
    "",
    ".",
    "..",
    "a",
    "A",
    "a.",
    "a/b",
    "a-b",
    "../a",
    "index.html",
    "against",
    "con",
    "é",
    "x" * 300,
]
NAMES = st.sampled_from(AWKWARD) | st.text(max_size=5)

KILLED_WRITER = """
import os, sys
from pathlib import Path
from gpcrwatch.reports.folder import writing
os.fsync = lambda descriptor: os._exit(9)
with writing(Path(sys.argv[1])) as folder:
    folder.write("page.html", "new")
"""


def names_in(folder):
    return {path.name for path in folder.iterdir()} - {".lock"}


@given(st.sets(st.tuples(NAMES, NAMES, st.none() | NAMES), min_size=2))
@example({(name, other, None) for name in AWKWARD for other in AWKWARD})
def test_paths_stay_inside_the_folder_and_never_collide(reports):
    paths = [report_path(ROOT, *names) for names in reports]
    assert len({str(path).casefold() for path in paths}) == len(reports)
    for path in paths:
        assert all(
            part[0] != "." and part[-1] != "." and len(part) < 64 for part in path.relative_to(ROOT).parts
        )
        assert ROOT / "index.html" not in path.parents


def test_ordinary_names_give_readable_paths():
    assert report_path(ROOT, "uniprot", "2026_03.2") == ROOT / "uniprot/2026_03.2/report.html"


def test_a_pair_does_not_replace_the_releases_own_report(tmp_path):
    own = write_report(report(), tmp_path)
    before = {path: path.read_bytes() for path in own.parent.iterdir()}
    pair = write_report(report(findings=(suspect(protein(1)),)), tmp_path, pair=True)
    assert pair == report_path(tmp_path, "gpcrdb", "2026-09-22", "2026-01-01")
    assert {path: path.read_bytes() for path in before} == before
    assert 'href="../../../../index.html"' in pair.read_text()


def test_files_have_the_umasks_permissions(tmp_path):
    old = os.umask(0o002)
    try:
        folder = write_report(report(), tmp_path).parent
    finally:
        os.umask(old)
    assert {(folder / name).stat().st_mode & 0o777 for name in names_in(folder)} == {0o664}


def test_a_killed_write_leaves_the_old_file_and_no_growing_litter(tmp_path):
    page = tmp_path / "page.html"
    page.write_text("old")
    for _ in range(2):
        assert subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path]).returncode == 9
    assert page.read_text() == "old"
    assert len(names_in(tmp_path)) == 2
    with writing(tmp_path) as folder:
        folder.write("page.html", "new")
    assert names_in(tmp_path) == {"page.html"}


def test_two_writers_take_turns(tmp_path):
    def write(letter):
        with writing(tmp_path) as folder:
            folder.write(letter, letter * 100_000)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, "abcdefgh"))
    assert all((tmp_path / letter).read_text() == letter * 100_000 for letter in "abcdefgh")


def test_an_unwritable_folder_is_named(tmp_path):
    (tmp_path / "gpcrdb").touch()
    with pytest.raises(GpcrwatchError, match=r"cannot write the report in .*gpcrdb"):
        write_report(report(), tmp_path)


def test_every_edited_findings_sheet_is_kept_and_an_untouched_one_is_not(tmp_path):
    sheet = write_report(report(), tmp_path).with_name("findings.tsv")
    write_report(report(findings=(suspect(protein(1)),)), tmp_path)
    assert not list(sheet.parent.glob("*edited*"))

    edits = [sheet.read_bytes() + b"confirm", sheet.read_text().encode("utf-16")]
    for edit in edits:
        sheet.write_bytes(edit)
        write_report(report(), tmp_path)
    page = write_report(report(), tmp_path).read_text()
    kept = list(sheet.parent.glob("*edited*"))
    assert {path.read_bytes() for path in kept} == set(edits)
    assert all(path.name in page for path in kept)
    assert len(sheet.read_text().splitlines()) == 1
