"""What an analysis wants a curator to look at."""

from dataclasses import dataclass
from enum import StrEnum

from .labels import LabelPath


class FindingKind(StrEnum):
    """In the order in which they are listed, worst first."""

    # The audit
    MISLABEL = "mislabel"
    CONFLICTING_COPIES = "conflicting_copies"
    OUTLIER = "outlier"
    NO_SUBTYPE_FITS = "no_subtype_fits"
    INSEPARABLE_LABELS = "inseparable_labels"
    FRAGMENT = "fragment"
    # The screen
    NOT_GPCR_LIKE = "not_gpcr_like"
    MISSING_HELICES = "missing_helices"
    MISSING_KEYWORD = "missing_keyword"
    DOUBTFUL_KEYWORD = "doubtful_keyword"
    # The cross-check
    OBSOLETE_ACCESSION = "obsolete_accession"
    SEQUENCE_DIFFERS = "sequence_differs"
    MISSING_FROM_GPCRDB = "missing_from_gpcrdb"
    # A label too rare to audit. It is listed, but it is no suspect.
    NOT_JUDGED = "not_judged"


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


@dataclass(frozen=True)
class Finding:
    """A doubt about one protein, a group of proteins, or (with no members) a label."""

    kind: FindingKind
    members: tuple[str, ...]  # protein keys, the most telling first
    label: LabelPath
    proposed: LabelPath  # empty when there is no proposal; for a pair of labels, the other one
    score: float  # 0 to 1, higher is worse
    summary: str  # the evidence in a plain sentence or two
    evidence: Evidence = Evidence()
