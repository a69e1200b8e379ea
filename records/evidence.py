"""What a curator needs in order to check a finding. It is stored as JSON, so a field is never renamed."""

import base64
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from .labels import LabelPath


@dataclass(frozen=True)
class Neighbour:
    """A protein that the suspect was aligned to."""

    accession: str
    entry_name: str
    species: str
    labels: LabelPath
    role: str  # "reference" (it defines its label), "same species" (and reviewed) or "nearest"
    identity: float  # percent of the aligned columns
    coverage: float  # percent of the suspect that is aligned
    score: int = 0  # of the alignment, by BLOSUM62; 0 when unknown


@dataclass(frozen=True)
class Vote:
    """The label that one model, which never saw the suspect's own, gives it."""

    model: str
    labels: LabelPath
    support: float  # 0 to 1


@dataclass(frozen=True)
class MapPoint:
    """One protein on the map of a suspect's family, which stored findings may have in place of a tree."""

    x: float
    y: float
    role: str  # "suspect", "label", "proposed" or "other"


@dataclass(frozen=True)
class Leaf:
    """A protein in a gene tree."""

    name: str
    species: str
    labels: LabelPath
    role: str  # "member" (of the finding), "reference" or "nearest"


@dataclass(frozen=True)
class GeneTree:
    """Nodes are numbered from the leaves on, each before its parent. The last is the root."""

    leaves: tuple[Leaf, ...]
    parents: tuple[int, ...]  # of every node but the root
    lengths: tuple[float, ...]  # of the branches to them, in substitutions per site
    alignment: str  # the leaves' rows, as `pack` gives them

    @property
    def rows(self) -> list[str]:
        return zlib.decompress(base64.b64decode(self.alignment)).decode().split()


def pack(rows: Iterable[str]) -> str:
    """Aligned relatives shrink to a third or less."""
    return base64.b64encode(zlib.compress(" ".join(rows).encode())).decode()


@dataclass(frozen=True)
class Evidence:
    neighbours: tuple[Neighbour, ...] = ()
    votes: tuple[Vote, ...] = ()
    family_map: tuple[MapPoint, ...] = ()
    map_axes: tuple[str, str] = ("", "")
    helices: tuple[tuple[int, int], ...] = ()  # first and last residue, from 1
    hydropathy: tuple[float, ...] = ()  # smoothed Kyte-Doolittle values, evenly spaced along the sequence
    hits: tuple[Neighbour, ...] = ()  # the best references across all families, best first
    tree: GeneTree | None = None
