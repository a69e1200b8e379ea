import os
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from gpcrwatch.models.cache import cached
from gpcrwatch.models.motifs import release_motifs
from gpcrwatch.models.screen import latest_liao_model, screen_model
from gpcrwatch.storage.releases import latest_snapshots, store_release
from tests.support.releases import served


@dataclass
class Built:
    number: int


@pytest.fixture
def folder(database):
    return Path(f"{database.path}.models")


def get(database, number, inputs="same"):
    """Give `number` if the model was built now, and an earlier one if it was loaded."""
    return cached(database, "model", Built, inputs, lambda: Built(number)).number


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def test_a_model_is_built_once_for_its_inputs_and_only_the_latest_is_kept(database, folder, caplog):
    assert [get(database, 1), get(database, 2), get(database, 3, "other"), get(database, 4)] == [1, 1, 3, 4]
    assert [get(database, 5, "third"), get(database, 6, "third")] == [5, 5]
    assert len(list(folder.iterdir())) == 1
    assert not caplog.records


@pytest.mark.parametrize(
    "put",
    [
        lambda path, content: path.write_bytes(b""),
        lambda path, content: path.write_bytes(content[:-1]),
        lambda path, content: path.write_bytes(content.replace(b'"number": 1', b'"number": 3')),
        lambda path, _: (path / "inside").mkdir(parents=True),
        lambda path, _: os.mkfifo(path),
        lambda path, _: path.symlink_to("nowhere"),
        lambda path, _: path.symlink_to(path),
        lambda path, _: path.symlink_to(path.parents[1]),
    ],
    ids=["empty", "cut", "edited", "folder", "pipe", "broken link", "link to itself", "link to a folder"],
)
def test_whatever_stands_in_a_models_place_is_replaced_once(database, folder, caplog, put):
    get(database, 1)
    [path] = folder.iterdir()
    content = path.read_bytes()
    path.unlink()
    put(path, content)
    assert [get(database, 2), get(database, 4)] == [2, 2]
    [warning] = caplog.messages
    assert str(path) in warning and "built again" in warning
    assert list(folder.iterdir()) == [path] and database.path.exists()


def test_a_sound_model_of_other_inputs_is_not_taken_for_this_one(database, folder):
    get(database, 1)
    [path] = folder.iterdir()
    get(database, 2, "other")
    [other] = set(folder.iterdir()) - {path}
    other.replace(path)
    assert get(database, 3) == 3


def test_pickles_are_cleaned_away(database, folder):
    folder.mkdir()
    for name in ("model.1.pickle", "model.2.pickle", "liao.1.pickle"):
        (folder / name).touch()
    get(database, 1)
    assert [path.suffix for path in folder.iterdir()] == [".npz"]


def test_a_cache_that_cannot_be_written_only_warns(database, folder, caplog):
    folder.touch()
    assert [get(database, 1), get(database, 2)] == [1, 2]
    assert "Cannot keep" in caplog.text


@pytest.mark.parametrize("liao", [False, True])
def test_a_damaged_screen_is_rebuilt_and_scores_as_before(database, folder, caplog, liao):
    def predictions():
        model = latest_liao_model(database, 0) if liao else screen_model(database, [snapshot], 0)
        return list(model.screen(release.proteins))

    release = replace(served()[3], proteins=served()[3].proteins[::3])
    with database.write() as session:
        store_release(session, release)
        snapshot = latest_snapshots(session)["uniprot"]
    before = predictions()
    for path in (files := list(folder.iterdir())):
        flip_a_bit(path)
    assert predictions() == predictions() == before
    assert caplog.text.count("built again") == len(files) > 0


def test_motifs_are_searched_once_for_a_draw(database, folder):
    human = [protein for protein in served()[2].proteins if protein.species == "Homo sapiens"][:4]
    found = release_motifs(database, human, 0)
    [path] = folder.iterdir()
    written = path.stat().st_mtime_ns
    assert found.motifs and release_motifs(database, human[::-1], 0) == found
    assert path.stat().st_mtime_ns == written
