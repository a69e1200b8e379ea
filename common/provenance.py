"""What made a result, so that it is made again when any of that changes."""

import json
from functools import cache
from importlib import metadata
from pathlib import Path

from .digests import digest

_ROOT = Path(__file__).parents[1]
_LIBRARIES = (
    "aaindex",
    "biopython",
    "gensim",
    "imbalanced-learn",
    "numba",
    "numpy",
    "scikit-learn",
    "scipy",
)


@cache
def versions() -> dict[str, str]:
    """Of the packages that are installed: gensim has no wheel for some Pythons."""
    installed = {
        name: next(iter(metadata.distributions(name=name)), None) for name in ("gpcrwatch", *_LIBRARIES)
    }
    return {name: package.version for name, package in installed.items() if package}


def fingerprint(*parts: object) -> str:
    """A digest of the analysis code, the libraries' versions and these values."""
    return digest(json.dumps([_code(), versions(), parts], sort_keys=True)).hex()


@cache
def _code() -> str:
    files = sorted(
        path
        for folder in ("analysis", "ledger", "models", "records", "steps", "tasks")
        for path in (_ROOT / folder).rglob("*.py")
    )
    return digest("".join(path.read_text(encoding="utf-8") for path in files)).hex()
