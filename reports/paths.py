"""Where reports live: SOURCE/LABEL/ for a release, and SOURCE/LABEL/against/OLD/ for a pair."""

import hashlib
import re
from pathlib import Path

INDEX = "index.html"
PAIRS = "against"

# Lower case only, since a disk may ignore case. Windows reserves the names of its devices.
_SAFE = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9][a-z0-9._-]{0,47}(?<!\.)(?<!\.html)")


def folder_name(text: str) -> str:
    """Name a folder after a user's text. Any text that is unsafe as it stands gets a digest of its own."""
    if _SAFE.fullmatch(text):
        return text
    readable = "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:32] or "x"
    return f"{readable}~{hashlib.sha256(text.encode(errors='surrogatepass')).hexdigest()[:12]}"


def report_path(directory: Path, source: str, label: str, against: str | None = None) -> Path:
    """The page of a release or, with `against`, of its comparison with that release."""
    folder = directory / folder_name(source) / folder_name(label)
    return (folder if against is None else folder / PAIRS / folder_name(against)) / "report.html"
