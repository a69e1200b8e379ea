"""One spelling for each value, whichever service or file it comes from."""

import re
import string
from functools import lru_cache

from ..records.proteins import MAX_RESIDUES

_UPPER_CASE = bytes.maketrans(string.ascii_lowercase.encode(), string.ascii_uppercase.encode())
_GAPS = b"-.~" + string.whitespace.encode()
_ONLY_IN_PROTEINS = re.compile("[EFILPQ]")
# Lower-case words with a letter that is rare in proteins, and not residues in blocks of ten.
_WORDS = re.compile(r"(?![a-z]{10} )(?=[A-Za-z][a-z ]*[bjou])[A-Za-z][a-z]{0,13}(?: [a-z]{1,14})+\.?\s*")
_NEXT_LEVEL = re.compile(r"(?<=family)[,.] ")  # a family's own name may hold a comma


class BadValue(ValueError):
    """The caller knows where the value stands, and adds that to the message."""


def protein_sequence(text: str) -> str:
    """Give upper-case residues without gaps, spaces or a final stop."""
    if _WORDS.fullmatch(text):
        raise BadValue(f"not a protein sequence, but words: {text.strip()[:60]!r}")
    if not text.isascii():
        text = "".join(text.split())  # non-breaking spaces, from a web page
    residues = text.encode(errors="replace").translate(_UPPER_CASE, _GAPS).rstrip(b"*")
    if len(residues) > MAX_RESIDUES:
        raise BadValue(f"the sequence has {len(residues):,} residues, and the limit is {MAX_RESIDUES:,}")
    if residues and not residues.isalpha():
        position, stray = next(
            (position, letter)
            for position, letter in enumerate(residues.decode(), 1)
            if letter not in string.ascii_uppercase
        )
        raise BadValue(f"not a protein sequence: it has {stray!r} at position {position}")
    return residues.decode()


def served_sequence(text: str) -> str:
    """What a service holds is stored even if it is no protein sequence, and the audit then reports it."""
    try:
        return protein_sequence(text)
    except BadValue:
        return text.strip()


def is_nucleic_acid(sequence: str) -> bool:
    """All four bases and little else. A short peptide or a run of alanines is still a protein."""
    if _ONLY_IN_PROTEINS.search(sequence) or len(sequence) < 12:
        return False
    bases = [sequence.replace("U", "T").count(base) for base in "ACGT"]
    return all(bases) and sum(bases) + sequence.count("N") >= 0.9 * len(sequence)


@lru_cache(maxsize=1 << 14)
def scientific_name(organism: str) -> str:
    """Drop the strain and common name, as GPCRdb does, so that both sources spell a species alike."""
    return organism.partition(" (")[0].strip()


@lru_cache(maxsize=1 << 14)
def pfam_ids(text: str) -> str:
    return ";".join(sorted(set(re.findall(r"[^;,\s]+", text))))


@lru_cache(maxsize=1 << 14)
def uniprot_families(text: str) -> tuple[str, str, str, str]:
    """Split UniProt's "Protein families" into the three levels of the first, and the other families."""
    first, *others = (
        [name[:1].upper() + name[1:] for name in _NEXT_LEVEL.split(family.strip(" ."))]
        for family in text.split("; ")
    )
    family, subfamily, *_ = *first, ""
    return family, subfamily, ", ".join(first[2:]), "; ".join(map(", ".join, others))
