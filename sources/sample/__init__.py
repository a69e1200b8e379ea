"""Two small snapshots of real proteins, for the demo. README.md says what they are and whose."""

import datetime
from pathlib import Path

from ...records.proteins import GPCRDB, UNIPROT, Release
from ..files import read_release

__all__ = ["sample_releases"]

_DATES = (datetime.date(2014, 1, 1), datetime.date(2025, 10, 1))


def sample_releases() -> list[tuple[Release, Release]]:
    """Give the pairs of 2014 and 2025, each as GPCRdb's release and UniProt's."""
    return [(_read("receptors", GPCRDB, date), _read("swissprot", UNIPROT, date)) for date in _DATES]


def _read(name: str, source: str, date: datetime.date) -> Release:
    path = Path(__file__).with_name(f"{name}-{date.year}.tsv.gz")
    return read_release(path, source, f"sample-{date.year}", date)
