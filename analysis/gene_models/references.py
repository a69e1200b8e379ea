"""An intact protein that others are measured against."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from Bio.SeqUtils.ProtParamData import kd

from ...records.gene_models import HELICES, Segment

MEMBRANE = 21  # residues that span it


@dataclass(frozen=True)
class Reference:
    name: str
    sequence: str
    segments: tuple[Segment, ...] = ()

    @cached_property
    def helices(self) -> list[tuple[Segment, Segment]]:
        """Each helix, and its part in the membrane. The rest varies too much to judge."""
        pairs = []
        for helix in (each for each in self.segments if each.name in HELICES):
            start = helix.start + int(hydropathy(self.sequence[helix.start : helix.end]).argmax())
            pairs.append((helix, Segment(helix.name, start, min(start + MEMBRANE, helix.end))))
        return pairs


def hydropathy(sequence: str) -> np.ndarray:
    """Average the scale of Kyte and Doolittle (1982) over each stretch that could span the membrane."""
    values = [kd.get(residue, 0.0) for residue in sequence.ljust(MEMBRANE, "X")]
    return np.convolve(values, np.full(MEMBRANE, 1 / MEMBRANE), "valid")
