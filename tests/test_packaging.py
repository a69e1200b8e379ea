"""The wheel, built from the sdist as a release would be."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.data import ROOT

NOT_SHIPPED = ("tests", "benchmarks")
FOLDERS = tuple(
    path.parent.name for path in ROOT.glob("*/__init__.py") if path.parent.name not in NOT_SHIPPED
)


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    litter = shutil.ignore_patterns(
        ".*", "__pycache__", "build", "dist", "*.egg-info", "state", "gpcrwatch-demo"
    )
    source = shutil.copytree(ROOT, folder / "source", ignore=litter)
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, source],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def files(folder):
    return {
        path.relative_to(folder)
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def test_the_wheel_holds_every_source_file_under_one_name(unpacked):
    wanted = {name / path for name in FOLDERS for path in files(ROOT / name)}
    assert {str(path) for path in files(unpacked / "gpcrwatch")} == {
        *map(str, wanted),
        "__main__.py",
        "config.toml",
    }
    assert {path.name.split("-")[0] for path in unpacked.iterdir()} == {"gpcrwatch"}


def test_the_wheel_runs_from_another_folder(unpacked, tmp_path):
    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(unpacked)}
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=environment,
            check=True,
            capture_output=True,
            text=True,
        ).stdout

    assert run("-c", "import gpcrwatch.daemon.cli as cli; print(cli.__file__)").startswith(str(unpacked))
    run("-m", "gpcrwatch", "init")
    sample = unpacked / "gpcrwatch/sources/sample/receptors-2025.tsv.gz"
    run("-m", "gpcrwatch", "import", sample, "--source", "lab", "--label", "one")
    assert run("-m", "gpcrwatch", "report").startswith(str(tmp_path))
