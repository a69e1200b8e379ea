"""Conserved motifs, as in Figure 1 and Table 6 of Liao et al. 2016."""

from dataclasses import dataclass
from typing import NamedTuple

LETTERS = "ACDEFGHIKLMNPQRSTVWY"  # the order of a column's probabilities


@dataclass(frozen=True)
class Motif:
    consensus: str
    width: int
    sites: int  # the sequences that hold it, each once
    log10_evalue: float  # a strong motif's E-value is too small for a float
    significant: bool
    probabilities: tuple[tuple[float, ...], ...]  # [column][letter]; each column sums to 1

    @property
    def evalue(self) -> str:
        """The E-value as text, such as `4.3e-239`."""
        exponent, fraction = divmod(self.log10_evalue, 1)
        mantissa, carry = f"{10**fraction:.1e}".split("e")
        return f"{mantissa}e{int(exponent) + int(carry):+d}"


class Site(NamedTuple):
    motif: int  # an index into `Motifs.motifs`
    start: int  # the first residue, from 1


@dataclass(frozen=True)
class MotifSequence:
    """One row of the block diagram."""

    key: str
    entry_name: str
    label: str  # the top level of its labels, or empty
    length: int
    sites: tuple[Site, ...]  # from left to right; they never overlap


@dataclass(frozen=True)
class Motifs:
    motifs: tuple[Motif, ...]  # the most significant first
    sequences: tuple[MotifSequence, ...]  # those that were searched, by label and key
    notes: tuple[str, ...] = ()  # sentences on what was left out, and why
