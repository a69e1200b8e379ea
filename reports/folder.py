"""Writing into a reports folder, so that a reader meets only whole files and a curator's work is kept."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from ..common.errors import GpcrwatchError
from ..common.files import write_whole

log = logging.getLogger(__name__)


class Folder:
    """A folder that this process alone is writing to. Get one from `writing`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, name: str, text: str) -> None:
        write_whole(self.path / name, _encode(text))

    def write_form(self, name: str, text: str) -> None:
        """Write a file that people fill in. If it was edited since the last write, it is moved aside."""
        form, receipt = self.path / name, self.path / f".{name}.sha256"
        fresh = _digest(_encode(text))
        present = _digest(form.read_bytes()) if form.exists() else fresh
        written = receipt.read_text("ascii", "replace").split() if receipt.exists() else []
        if present not in (fresh, *written):
            kept = form.replace(form.with_suffix(f".edited-{present[:12]}{form.suffix}"))
            log.warning("%s had been edited, so it is kept as %s", form, kept.name)
            present = fresh
        # The receipt vouches for both versions, so a kill between the two writes is not taken for an edit.
        self.write(receipt.name, f"{present}\n{fresh}\n")
        self.write(name, text)


@contextmanager
def writing(path: Path) -> Iterator[Folder]:
    """Take turns at a folder: the `report` command may run during a cycle."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        with FileLock(path / ".lock", timeout=60):
            yield Folder(path)
    except OSError as error:
        raise GpcrwatchError(f"cannot write the report in {path}: {error.strerror or error}") from error


def _encode(text: str) -> bytes:
    return text.encode(errors="replace")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
