"""How a protein's sequence compares with an intact ortholog's. Stored as JSON, so no field is renamed."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

HELICES = tuple(f"TM{number}" for number in range(1, 8))


class Segment(NamedTuple):
    """A helix, loop or terminus: `sequence[start:end]`."""

    name: str
    start: int
    end: int


class DefectType(StrEnum):
    DELETION = "deletion"
    REPLACEMENT = "replacement"
    INSERTION = "insertion"
    MISSING_END = "missing_end"
    FOREIGN_END = "foreign_end"  # as after a frameshift
    EXTENSION = "extension"
    CHIMERA = "chimera"
    UNKNOWN_RESIDUES = "unknown_residues"


@dataclass(frozen=True)
class Defect:
    type: DefectType
    # The protein's first and last residue, from 1. Where residues are absent, those on either side.
    start: int
    end: int
    segments: tuple[str, ...]  # the helices that it breaks, or else where it lies; empty if no GPCR
    description: str

    def fields(self) -> dict[str, object]:
        return _Fields(vars(self), type=self.type.value, segments=list(self.segments))


class _Fields(dict[str, object]):
    """An object in JSON, and a few words in a table's cell."""

    def __str__(self) -> str:
        return f"{self['type']} {self['start']}-{self['end']}"


@dataclass(frozen=True)
class GeneModel:
    """A protein's defects, and the alignment that shows them."""

    defects: tuple[Defect, ...]
    reference: str  # the intact ortholog's name
    reference_sequence: str
    segments: tuple[Segment, ...]  # the reference's
    blocks: tuple[tuple[int, int, int], ...]  # start in the protein, start in the reference (from 0), length

    @property
    def sentence(self) -> str:
        """Empty for an intact protein."""
        told = "; ".join(defect.description for defect in self.defects)
        return f"{told[0].upper()}{told[1:]} against {self.reference}." if told else ""


class SequenceCheck(NamedTuple):
    """How much of its reference a protein has."""

    reference: str
    coverage: int  # percent of the reference's residues
    short_start: int  # residues by which its N-terminus is shorter than the reference's
    short_end: int
