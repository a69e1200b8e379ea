import json
import pickle
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpcrwatch.models.files import UnusableModel, load_model, save_model

KINDS = ["training", "screen", "liao", "prot2vec", "motifs"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.npz"


def members(path):
    with np.load(path) as archive:
        return dict(archive)


def write_with_right_checksum(path, arrays):
    archive = BytesIO()
    np.savez(archive, **arrays)
    path.write_bytes(archive.getvalue() + sha256(archive.getvalue()).digest())


@pytest.mark.parametrize("name", KINDS)
def test_a_model_comes_back_as_it_was(models, path, name):
    save_model(path, models[name])
    before = members(path)
    write_with_right_checksum(path, before)  # so the other tests' files fail for what they hold
    save_model(path, load_model(path, type(models[name])))
    np.testing.assert_equal(members(path), before)


def test_loaded_models_give_the_same_results(models, path, proteins):
    loaded = {}
    for name, model in models.items():
        save_model(path, model)
        loaded[name] = load_model(path, type(model))
    for name in ("screen", "liao"):
        assert list(loaded[name].screen(proteins[::5])) == list(models[name].screen(proteins[::5]))
    for field in ("scores", "findings", "folds"):
        assert getattr(loaded["training"], field) == getattr(models["training"], field)
    assert loaded["motifs"] == models["motifs"]


@given(name=st.sampled_from(KINDS), place=st.integers(-(10**7), 10**7), bit=st.integers(0, 7))
def test_any_flipped_bit_or_cut_is_noticed(models, tmp_path_factory, name, place, bit):
    path = tmp_path_factory.getbasetemp() / "damaged.npz"
    save_model(path, models[name])
    content = bytearray(path.read_bytes())
    place %= len(content)
    content[place] ^= 1 << bit
    for damaged in (content, content[:place]):
        path.write_bytes(damaged)
        with pytest.raises(UnusableModel, match="checksum is wrong"):
            load_model(path, type(models[name]))


def with_first(array, value):
    array = array.copy()
    array.flat[0] = value
    return array


@pytest.mark.parametrize("name", ["screen", "liao", "prot2vec"])
@pytest.mark.parametrize(
    "edit",
    [
        lambda array: array[..., :-1],
        lambda array: array[:-1],
        lambda array: array[:0],
        lambda array: array[None],
        lambda array: array.ravel()[0],
        lambda array: array.astype(np.float16),
        lambda array: array.astype(array.dtype.newbyteorder()) if array.itemsize > 1 else array.view(np.int8),
        lambda array: with_first(array, np.nan if array.dtype.kind == "f" else 200),
        lambda array: with_first(array, 1e30 if array.dtype.kind == "f" else 188),
    ],
)
def test_a_wrong_array_is_refused_even_under_a_right_checksum(models, path, name, edit):
    save_model(path, models[name])
    arrays = members(path)
    for key in [key for key in arrays if key != "json"][:8]:
        write_with_right_checksum(path, arrays | {key: edit(arrays[key])})
        with pytest.raises(UnusableModel):
            load_model(path, type(models[name]))


@pytest.mark.parametrize("child", [0, -1, 10**6])
def test_a_tree_that_loops_or_leads_nowhere_is_refused(models, path, child):
    save_model(path, models["liao"])
    arrays = members(path)
    arrays["0"][0, 0, 2] = child
    write_with_right_checksum(path, arrays)
    with pytest.raises(UnusableModel, match="out of its tree"):
        load_model(path, type(models["liao"]))


@pytest.mark.parametrize(
    "change", [{"intercept": "high"}, {"bit_weight": np.nan}, {"landmark_weights": []}, {"profiles": None}]
)
def test_a_wrong_value_is_refused_even_under_a_right_checksum(models, path, change):
    save_model(path, models["screen"])
    arrays = members(path)
    document = json.dumps(json.loads(arrays["json"].tobytes()) | change).encode()
    write_with_right_checksum(path, arrays | {"json": np.frombuffer(document, np.uint8)})
    with pytest.raises(UnusableModel, match="validation error"):
        load_model(path, type(models["screen"]))


def test_another_kind_or_key_is_refused(models, path):
    save_model(path, models["liao"], "these inputs")
    for name, key in (("screen", "these inputs"), ("liao", "other inputs")):
        with pytest.raises(UnusableModel):
            load_model(path, type(models[name]), key)


class LeavesAMark:
    def __init__(self, mark):
        self.mark = mark

    def __reduce__(self):
        return Path.touch, (self.mark,)


def test_nothing_in_a_file_is_unpickled(models, path):
    payload = LeavesAMark(path.with_name("mark"))
    save_model(path, models["prot2vec"])
    write_with_right_checksum(path, members(path) | {"0": np.array([payload])})
    bare = pickle.dumps(payload)
    for content in (path.read_bytes(), bare + sha256(bare).digest()):
        path.write_bytes(content)
        with pytest.raises(UnusableModel, match="pickle"):
            load_model(path, type(models["prot2vec"]))
    assert not payload.mark.exists()
    pickle.loads(bare)
    assert payload.mark.exists()
