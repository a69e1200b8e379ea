"""One edit of a sequence, and where in the receptor it lies."""

from typing import NamedTuple

from ..common.english import counted, percent

MAX_SPELLED = 10  # the residues of a longer insertion are only counted


class Edit(NamedTuple):
    """`old[start:end]` became `residues`. It is stored as an array, so fields are only ever appended."""

    start: int
    end: int
    residues: str
    segment: str = ""  # "TM3", or "TM3–ICL2" for an edit that spans several
    generic_number: str = ""  # "3.50x50", or the first and the last
    conservation: float | None = None  # the share of the orthologs that have the commonest residue there
    motif: str = ""  # "DRY", or "beside DRY"
    in_core: bool = False  # in a helix or a motif

    def notation(self, old: str) -> str:
        """Much as in HGVS (den Dunnen et al. 2016)."""
        start, end, residues = self[:3]
        if end > start and residues:
            return f"{old[start]}{start + 1}{residues}"
        if start == 0 or end == len(old):
            event = "extension" if residues else "truncation"
            size = counted(len(residues) or end - start, "residue")
            return f"{'N' if start == 0 else 'C'}-terminal {event} of {size}"
        if not residues:
            return f"{_span(old, start, end)}del"
        spelled = residues if len(residues) <= MAX_SPELLED else f"({len(residues)})"
        return f"{_span(old, start - 1, start + 1)}ins{spelled}"

    def described(self, old: str) -> str:
        """Such as "L134V (TM3, 3.48x48, beside DRY, 62% conserved)"."""
        share = self.conservation
        conserved = share is not None and f"{percent(round(1000 * share), 1000)} conserved"
        place = ", ".join(filter(None, (self.segment, self.generic_number, self.motif, conserved or "")))
        return f"{self.notation(old)} ({place})" if place else self.notation(old)


def _span(sequence: str, start: int, end: int) -> str:
    first, last = f"{sequence[start]}{start + 1}", f"{sequence[end - 1]}{end}"
    return first if first == last else f"{first}_{last}"
