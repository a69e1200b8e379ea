"""Two small snapshots of real proteins, for the demo. README.md says what they are and whose."""

import datetime
from dataclasses import replace
from pathlib import Path

from ...records.proteins import GPCRDB, UNIPROT, Release
from ..files import read_release

__all__ = ["demo_releases", "sample_releases"]

_DATES = (datetime.date(2014, 1, 1), datetime.date(2025, 10, 1))


def sample_releases() -> list[tuple[Release, Release]]:
    """Give the pairs of 2014 and 2025, each as GPCRdb's release and UniProt's."""
    return [(_read("receptors", GPCRDB, date), _read("swissprot", UNIPROT, date)) for date in _DATES]


def demo_releases() -> list[tuple[Release, Release]]:
    """The sample, where 2025 also brings unreviewed entries, with the errors that such entries have."""
    older, (receptors, swissprot) = sample_releases()
    proteins = sorted(receptors.proteins + _read("trembl", GPCRDB, receptors.date).proteins)
    return [older, (replace(receptors, proteins=tuple(proteins)), swissprot)]


def _read(name: str, source: str, date: datetime.date) -> Release:
    path = Path(__file__).with_name(f"{name}-{date.year}.tsv.gz")
    return read_release(path, source, f"sample-{date.year}", date)
