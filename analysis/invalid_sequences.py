"""Entries whose sequence is none. A service's are stored as they came, so that one cannot block a release."""

from collections.abc import Iterable, Iterator

from ..common.english import listed
from ..records.findings import Finding, FindingKind
from ..records.proteins import MAX_RESIDUES, NO_RESIDUE, Protein, analysable


def invalid_sequences(proteins: Iterable[Protein], *, required: bool) -> Iterator[Finding]:
    """With `required`, having no sequence is a finding too."""
    for protein in proteins:
        sequence = protein.sequence
        if len(sequence) > MAX_RESIDUES:
            summary = f"Its sequence has {len(sequence):,} characters, which no protein has."
        elif sequence != analysable(sequence):
            strays = [f"{found[0]!r} at {found.end()}" for found in NO_RESIDUE.finditer(sequence)]
            summary = (
                f"Its sequence holds what is no residue: {listed(strays, 5)}. The analyses read that as X."
            )
        elif required and not sequence:
            summary = "It has no sequence."
        else:
            continue
        yield Finding(FindingKind.INVALID_SEQUENCE, (protein.key,), protein.labels, (), 1.0, summary)
