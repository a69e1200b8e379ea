"""A model as one file that holds no code: NumPy's `.npz` of its arrays and its JSON, then a SHA-256."""

import json
from dataclasses import fields
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from secrets import token_hex
from typing import Any, TypeVar

import numpy as np
from pydantic import ConfigDict, TypeAdapter

from ..common.errors import GpcrwatchError

T = TypeVar("T")

_ARRAY = "__array__"  # the key by which the JSON names an array
_CHECKSUM_BYTES = 32
_VALIDATION = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)


class UnusableModel(GpcrwatchError):
    """A model's file is missing or damaged, or holds something else."""


def save_model(path: Path, model: object, key: str = "", *, compress: bool = False) -> None:
    """Write nested dataclasses, arrays and JSON values, all or nothing. Loading must give the same key."""
    arrays: dict[str, Any] = {}

    def as_json(value: Any) -> dict[str, Any]:
        if not isinstance(value, np.ndarray):
            return {field.name: getattr(value, field.name) for field in fields(value)}
        name = str(len(arrays))
        arrays[name] = value
        return {_ARRAY: name}

    document, archive = json.dumps(model, default=as_json).encode(), BytesIO()
    write = np.savez_compressed if compress else np.savez
    write(archive, allow_pickle=False, json=np.frombuffer(document, np.uint8), **arrays)
    partial = path.with_suffix(f".{token_hex()}")  # nobody can have put a link under this name
    try:
        partial.write_bytes(archive.getvalue() + _checksum(archive.getvalue(), key))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def load_model(path: Path, kind: type[T], key: str = "") -> T:
    """The annotations of `kind` say what is built, never the file. Each model checks its own arrays."""
    # In a list, since a bare dataclass takes no config.
    adapter = TypeAdapter(list[kind], config=_VALIDATION)  # pyright: ignore[reportInvalidTypeForm]
    try:
        if not path.is_file():  # a pipe or a device might never end
            raise ValueError("it is not a file")
        content = path.read_bytes()
        archive, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
        if checksum != _checksum(archive, key):
            raise ValueError("its checksum is wrong")
        with np.load(BytesIO(archive), allow_pickle=False) as arrays:
            document = json.loads(
                arrays["json"].tobytes(),
                object_hook=lambda node: arrays[node[_ARRAY]] if _ARRAY in node else node,
            )
        return adapter.validate_python([document])[0]
    except Exception as error:  # zipfile and numpy raise a dozen kinds on malformed input
        raise UnusableModel(f"Cannot use the model {path}: {' '.join(str(error).split())[:200]}") from error


def _checksum(archive: bytes, key: str) -> bytes:
    return sha256(key.encode() + archive).digest()
