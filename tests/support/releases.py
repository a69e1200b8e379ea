"""The sample as the two services would serve it, and edits to make a next release."""

import datetime
from dataclasses import replace
from functools import cache

from gpcrwatch.sources.sample import sample_releases
from gpcrwatch.sources.tree import families_of


@cache
def served():
    """GPCRdb and UniProt of 2014, and then of 2025."""
    return [
        replace(
            release, label=f"{release.date.year}_01" if release.source == "uniprot" else str(release.date)
        )
        for pair in sample_releases()
        for release in pair
    ]


def revised(release, edit=lambda protein: protein, *, days=30, add=()):
    """A later release. `edit` gives each protein's new form, or None to drop it."""
    proteins = sorted([*filter(None, map(edit, release.proteins)), *add])
    date = release.date + datetime.timedelta(days=days)
    families = families_of(protein.labels for protein in proteins)
    return replace(release, label=str(date), date=date, proteins=tuple(proteins), families=families)


def changing(key, /, **fields):
    return lambda protein: protein._replace(**fields) if protein.key == key else protein


def renaming(old, new):
    return lambda protein: protein._replace(
        labels=tuple(new if name == old else name for name in protein.labels)
    )


def named(release, entry_name):
    return next(protein for protein in release.proteins if protein.entry_name == entry_name)
