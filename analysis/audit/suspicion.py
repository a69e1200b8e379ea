"""From the evidence of a hearing to the chance that the label is wrong.

The weights are those of a logistic regression on planted errors; docs/methods/audit.md says which.
"""

import math
from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...records.labels import LabelPath
from .corpus import Corpus
from .scores import UNRELATED

USUAL_ERROR_RATE = 0.025  # the share of wrong labels that the weights expect
WEAK = 150  # an alignment score below which a relative is remote at best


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
    rival: Side | None = None  # None when no protein under another label resembles the entry
    copies: tuple[int, ...] = ()  # near-copies under the same label, which were not heard
    novelty: float = 1.0  # against the rival's reference
    vacancy: int = 0  # 1 if its species has another protein under its label only; -1 if under the rival only

    @property
    def margin(self) -> float:
        return self.rival.support - self.own.support if self.rival else -math.inf

    @property
    def lead(self) -> float:
        """By how much the rival's reference aligns better than the entry's own, as a log ratio."""
        return _log_ratio(self.rival.reference_score if self.rival else 0, self.own.reference_score)


def log_odds(hearing: Hearing) -> float:
    """Weigh the evidence against one label, as if the protein had no near-copies."""
    own, rival = hearing.own, hearing.rival
    if rival is None or rival.best_score < UNRELATED:
        return -math.inf
    # 3-mers miss remote kin, so there it counts that only the rival has a relative.
    friendless = _clip(_log_ratio(WEAK, own.best_score) / _log_ratio(WEAK, 0))
    adopted = _clip(_log_ratio(rival.best_score, own.best_score))
    return (
        -5.35
        + 9.6 * hearing.margin
        + 12.3 * _clip(hearing.lead, -0.05, 0.15)
        + 1.4 * _clip(hearing.lead) * _clip(1 - hearing.novelty)
        + 6.5 * friendless * adopted
        + 1.5 * hearing.vacancy
    )


def suspicions(hearings: list[Hearing], corpus: Corpus) -> NDArray[np.float64]:
    """Give each entry's chance of a wrong label, which is 0 without a hearing."""
    borderline = defaultdict(float)
    for hearing in hearings:
        borderline[hearing.own.label] += _borderline(hearing)
    alone = {}
    for hearing in hearings:
        if hearing.rival and math.isfinite(evidence := log_odds(hearing)):
            # Rejection says less in a label whose other members are often borderline too.
            label = hearing.own.label
            blur = (borderline[label] - _borderline(hearing)) / (len(corpus.members[label]) + 5)
            alone[hearing.entry] = hearing.rival.label, evidence - 9.0 * min(blur, 0.2)

    odds = np.zeros(len(corpus))
    for hearing in hearings:
        if hearing.entry in alone:
            # Near-copies stand or fall together.
            group = [alone[entry] for entry in (hearing.entry, *hearing.copies) if entry in alone]
            shared = fmean(value for proposed, value in group if proposed == group[0][0])
            odds[hearing.entry] = math.exp(shared - _benefit_of_the_doubt(hearing))
    # Where wrong labels abound, the same evidence is worth more. A few hundred entries cannot show that.
    rate = ((odds / (1 + odds)).sum() + 500 * USUAL_ERROR_RATE) / (len(corpus) + 500)
    odds *= max(1, rate / USUAL_ERROR_RATE)
    return odds / (1 + odds)


def _borderline(hearing: Hearing) -> float:
    """Count an entry that only just leans to another label, and a group of near-copies once."""
    return (0 < hearing.margin < 0.45) / (1 + len(hearing.copies))


def _benefit_of_the_doubt(hearing: Hearing) -> float:
    """A group that is unlike both references may be a lineage of its own, so more must speak against it."""
    return 0.85 * min(len(hearing.copies), 6) * _clip((hearing.novelty - 0.25) / 0.3)


def _log_ratio(score: float, other: float) -> float:
    return math.log(max(score, UNRELATED) / max(other, UNRELATED))


def _clip(value: float, low: float = 0, high: float = 1) -> float:
    return max(low, min(high, value))
