"""What the screen says about one protein."""

from enum import StrEnum
from typing import NamedTuple

from .labels import LabelPath

UNPLACED = "unplaced"  # in place of a class or family, when no known one is close


class Orthology(StrEnum):
    ORTHOLOG = "ortholog"
    UNRESOLVED = "unresolved"  # neither a receptor nor the lack of one is likely enough
    NONE = "no human ortholog"


class Name(NamedTuple):
    """Where a GPCR belongs. The fields are those of `Prediction`, in their order, and the path."""

    gpcr_class: str = UNPLACED
    family: str = UNPLACED
    nearest: str = ""
    receptor: str = ""
    reference: str = ""
    confidence: float | None = None
    runner_up: str = ""
    orthology: str = ""
    basis: str = ""
    path: LabelPath = ()  # in GPCRdb's levels, as deep as the evidence goes


class Prediction(NamedTuple):
    """One row of a screen. All between `score` and `basis` is empty unless it is a GPCR."""

    id: str
    is_gpcr: bool
    score: float  # the calibrated probability that it is a GPCR
    gpcr_class: str = ""
    family: str = ""
    nearest: str = ""  # the entry name of the most similar known receptor
    helices: str = ""  # the membrane helices of a GPCR, as in "35-58,72-95", counted from 1
    receptor: str = ""
    reference: str = ""  # the accession of the human receptor whose ortholog it is
    confidence: float | None = None  # the probability of the likelier answer: the best receptor, or none
    runner_up: str = ""  # the best receptor that was not named
    orthology: str = ""
    basis: str = ""  # the release that gave the name, or for another protein the score

    @classmethod
    def of_gpcr(cls, key: str, score: float, helices: str, name: Name) -> "Prediction":
        return cls(key, True, score, *name[:3], helices, *name[3:-1])
