"""Trained models, kept as files beside the database. One that is deleted or damaged is rebuilt."""

import logging
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ..common.provenance import fingerprint
from ..storage.database import Database
from .files import UnusableModel, load_model, save_model

log = logging.getLogger(__name__)

T = TypeVar("T")


def cached(database: Database, name: str, kind: type[T], inputs: object, build: Callable[[], T]) -> T:
    """Load what today's code built from these inputs, or build it."""
    folder, key = Path(f"{database.path}.models"), fingerprint(name, inputs)
    path = folder / f"{name}.{key}.npz"
    try:
        return load_model(path, kind, key)
    except UnusableModel as error:
        if os.path.lexists(path):
            log.warning("%s. It is built again", error)
    model = build()
    try:
        folder.mkdir(exist_ok=True)
        _remove(path)  # a folder there could not be replaced
        save_model(path, model, key)
        for stale in {*folder.glob("*.pickle"), *folder.glob(f"{name}.*")} - {path}:
            _remove(stale)
    except OSError as error:
        log.warning("Cannot keep the %s model for next time: %s", name, error)
    return model


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
