"""What the screen says about one protein."""

from typing import NamedTuple

UNPLACED = "unplaced"  # in place of a class or family, when no known one is close


class Prediction(NamedTuple):
    """One row of a screen. Class, family and nearest receptor are empty unless it is a GPCR."""

    id: str
    is_gpcr: bool
    score: float  # the calibrated probability that it is a GPCR
    gpcr_class: str = ""
    family: str = ""
    nearest: str = ""  # the entry name of the most similar known receptor
    helices: str = ""  # the membrane helices of a GPCR, as in "35-58,72-95", counted from 1
