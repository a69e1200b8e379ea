"""What a curator needs in order to check a finding. It is stored as JSON, so a field is never renamed."""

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


@dataclass(frozen=True)
class Vote:
    """The label that one model, which never saw the suspect's own, gives it."""

    model: str
    labels: LabelPath
    support: float  # 0 to 1


@dataclass(frozen=True)
class MapPoint:
    """One protein on the two-dimensional map of a suspect's family."""

    x: float
    y: float
    role: str  # "suspect", "label", "proposed" or "other"


@dataclass(frozen=True)
class Evidence:
    neighbours: tuple[Neighbour, ...] = ()
    votes: tuple[Vote, ...] = ()
    family_map: tuple[MapPoint, ...] = ()
    map_axes: tuple[str, str] = ("", "")
    helices: tuple[tuple[int, int], ...] = ()  # first and last residue, from 1
    hydropathy: tuple[float, ...] = ()  # smoothed Kyte-Doolittle values, evenly spaced along the sequence
