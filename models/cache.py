"""Trained models, kept as files beside the database. Any of them can be deleted and is then rebuilt."""

import logging
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ..common.provenance import fingerprint
from ..storage.database import Database

log = logging.getLogger(__name__)

T = TypeVar("T")

KEPT = 2  # of each name: an upgrade analyses the previous release as well as the latest


def cached(database: Database, name: str, inputs: object, build: Callable[[], T]) -> T:
    """Load what today's code built from these inputs, or build it."""
    path = Path(f"{database.path}.models", f"{name}.{fingerprint(inputs)}.pickle")
    with suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
        # Loading a pickle runs code, and the state folder may be writable by a group of readers.
        if os.fstat(file.fileno()).st_uid in (os.getuid(), database.path.parent.stat().st_uid):
            return pickle.load(file)
    model = build()
    try:
        _save(path, model)
        for stale in sorted(path.parent.glob(f"{name}.*"), key=os.path.getmtime)[:-KEPT]:
            stale.unlink(missing_ok=True)
    except OSError as error:
        log.warning("Cannot keep the %s model for next time: %s", name, error)
    return model


def _save(path: Path, model: object) -> None:
    path.parent.mkdir(exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}")
    try:
        partial.touch(mode=0o644)
        partial.write_bytes(pickle.dumps(model))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
