"""From the evidence of a hearing to the chance that the label is wrong."""

import math
from typing import NamedTuple

from ...records.labels import LabelPath
from .scores import UNRELATED


class Side(NamedTuple):
    """What speaks for one label. Scores are alignment scores against the entry."""

    label: LabelPath
    support: float  # the ridge model's output
    witnesses: list[int]  # best aligned first
    scores: list[int]
    reference: int
    reference_score: int

    @property
    def best_score(self) -> int:
        return max([*self.scores, self.reference_score])


class Hearing(NamedTuple):
    entry: int
    own: Side
    rival: Side | None  # None when no protein under another label resembles the entry
    copies: int  # near-copies under the same label, which were not heard
    vacancy: (
        int  # 1 if its species has another protein under its label and none under the rival; -1 if reversed
    )


def _lead(rival: float, own: float, limit: float) -> float:
    return max(-limit, min(limit, math.log(max(rival, UNRELATED) / max(own, UNRELATED))))


def suspicion_of(hearing: Hearing) -> float:
    own, rival = hearing.own, hearing.rival
    if rival is None or rival.best_score < UNRELATED:
        return 0.0
    z = (
        -5.3
        + 10 * (rival.support - own.support)
        + 10 * _lead(rival.reference_score, own.reference_score, 0.15)
        + 5.5
        * max(0, _lead(150, own.best_score, 1))
        / 0.76
        * max(0, _lead(rival.best_score, own.best_score, 1))
        - 0.4 * min(hearing.copies, 9)
        + hearing.vacancy
    )
    return 1 / (1 + math.exp(-z))
