"""From the alignment evidence to the chance that the label is wrong.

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
COEFFICIENTS = {
    "intercept": -5.35,
    "ridge_margin": 9.6,
    "reference_lead": 12.3,
    "lead_of_close_reference": 1.4,
    "only_rival_has_relative": 6.5,
    "species_lacks_rival": 1.5,
    "borderline_share": -9.0,
}


class Side(NamedTuple):
    """What speaks for one label. Scores are alignment scores against the entry."""

    label: LabelPath
    support: float  # the ridge model's output
    neighbours: list[int]  # best aligned first
    scores: list[int]
    reference: int
    reference_score: int

    @property
    def best_score(self) -> int:
        return max([*self.scores, self.reference_score])


class LabelComparison(NamedTuple):
    entry: int
    own: Side
    rival: Side | None = None  # None when no protein under another label resembles the entry
    copies: tuple[int, ...] = ()  # near-copies under the same label, which did not count
    novelty: float = 1.0  # against the rival's reference
    species_lacks_rival: int = 0  # 1 if its species has another under its label only; -1 if the reverse

    @property
    def margin(self) -> float:
        return self.rival.support - self.own.support if self.rival else -math.inf

    @property
    def lead(self) -> float:
        """By how much the rival's reference aligns better than the entry's own, as a log ratio."""
        return _log_ratio(self.rival.reference_score if self.rival else 0, self.own.reference_score)


def log_odds(comparison: LabelComparison) -> float:
    """Weigh the evidence against one label, as if the protein had no near-copies."""
    own, rival = comparison.own, comparison.rival
    if rival is None or rival.best_score < UNRELATED:
        return -math.inf
    # 3-mers miss remote kin, so there it counts that only the rival has a relative.
    no_own_relative = _clip(_log_ratio(WEAK, own.best_score) / _log_ratio(WEAK, 0))
    features = {
        "intercept": 1,
        "ridge_margin": comparison.margin,
        "reference_lead": _clip(comparison.lead, -0.05, 0.15),
        "lead_of_close_reference": _clip(comparison.lead) * _clip(1 - comparison.novelty),
        "only_rival_has_relative": no_own_relative * _clip(_log_ratio(rival.best_score, own.best_score)),
        "species_lacks_rival": comparison.species_lacks_rival,
    }
    return sum(COEFFICIENTS[name] * value for name, value in features.items())


def suspicions(comparisons: list[LabelComparison], corpus: Corpus) -> NDArray[np.float64]:
    """Give each entry's chance of a wrong label, which is 0 for one that needed no alignment."""
    borderline = defaultdict(float)
    for comparison in comparisons:
        borderline[comparison.own.label] += _borderline(comparison)
    alone = {}
    for comparison in comparisons:
        if comparison.rival and math.isfinite(evidence := log_odds(comparison)):
            # Rejection says less in a label whose other members are often borderline too.
            label = comparison.own.label
            share = (borderline[label] - _borderline(comparison)) / (len(corpus.members[label]) + 5)
            alone[comparison.entry] = (
                comparison.rival.label,
                evidence + COEFFICIENTS["borderline_share"] * min(share, 0.2),
            )

    odds = np.zeros(len(corpus))
    for comparison in comparisons:
        if comparison.entry in alone:
            # Near-copies stand or fall together.
            group = [alone[entry] for entry in (comparison.entry, *comparison.copies) if entry in alone]
            shared = fmean(value for proposed, value in group if proposed == group[0][0])
            odds[comparison.entry] = math.exp(shared - _lineage_allowance(comparison))
    # Where wrong labels abound, the same evidence is worth more. A few hundred entries cannot show that.
    rate = ((odds / (1 + odds)).sum() + 500 * USUAL_ERROR_RATE) / (len(corpus) + 500)
    odds *= max(1, rate / USUAL_ERROR_RATE)
    return odds / (1 + odds)


def _borderline(comparison: LabelComparison) -> float:
    """Count an entry that only just leans to another label, and a group of near-copies once."""
    return (0 < comparison.margin < 0.45) / (1 + len(comparison.copies))


def _lineage_allowance(comparison: LabelComparison) -> float:
    """A group that is unlike both references may be a lineage of its own, so more must speak against it."""
    return 0.85 * min(len(comparison.copies), 6) * _clip((comparison.novelty - 0.25) / 0.3)


def _log_ratio(score: float, other: float) -> float:
    return math.log(max(score, UNRELATED) / max(other, UNRELATED))


def _clip(value: float, low: float = 0, high: float = 1) -> float:
    return max(low, min(high, value))
