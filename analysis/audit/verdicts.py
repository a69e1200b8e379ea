"""Tells the troubles apart, so that each protein is listed for one of them at most."""

import math
from collections import Counter, defaultdict
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ...records.labels import LabelPath, shared_depth, within
from ..alignment import local_matches
from ..kmers import in_batches
from .corpus import NONE
from .hearings import CLEAR, Court
from .scores import UNRELATED
from .suspicion import Hearing, suspicion_of

PROBABLE = 0.3  # the suspicion from which a label is reported as wrong
FAR = 45  # percent identity
TIE = 0.1  # alignment scores this close, as a log ratio, do not choose between two references
FRAGMENT = 0.6  # of the usual length
REMOTE = 0.25  # the 3-mer similarity at about 60% identity


class Trouble(Enum):
    MISLABEL = auto()
    STRAY_GROUP = auto()
    STRANGER = auto()
    NO_SUBTYPE = auto()


class Verdict(NamedTuple):
    trouble: Trouble
    hearing: Hearing
    proposed: LabelPath


class Verdicts:
    def __init__(self, court: Court, hearings: list[Hearing]) -> None:
        self.court, self.corpus = court, court.corpus
        self.inseparable = self._inseparable_pairs(hearings)
        self.loose_labels = self._loose_labels(hearings)
        self.usual_lengths = self._fragments()
        batches = in_batches(lambda rows: [self._verdict(one) for one in hearings[rows]], len(hearings), 50)
        self.verdicts = [verdict for batch in batches for verdict in batch if verdict]

    def _verdict(self, hearing: Hearing) -> Verdict | None:
        entry, own, rival = hearing.entry, hearing.own, hearing.rival
        loose = own.label in self.loose_labels
        if rival and rival.support > own.support:
            parent = own.label[: shared_depth(own.label, rival.label)]
            if {(own.label, rival.label), (rival.label, own.label)} & self.inseparable.keys():
                if self.corpus.similarity(entry, np.array([own.reference, rival.reference])).max() < REMOTE:
                    return Verdict(Trouble.NO_SUBTYPE, hearing, parent)
                if _lead(hearing) < TIE:
                    return None
            if not loose and entry not in self.usual_lengths and self._equally_far(hearing):
                return Verdict(Trouble.NO_SUBTYPE, hearing, parent)
        # Among proteins that are not alike anyway, having no relative is no evidence.
        if loose and not (rival and rival.support - own.support > REMOTE):
            return None
        if rival and self.court.suspicion[entry] >= PROBABLE:
            return Verdict(Trouble.MISLABEL, hearing, rival.label)
        if rival and suspicion_of(hearing._replace(copies=0)) >= PROBABLE and _lead(hearing) > 2 * TIE:
            return Verdict(Trouble.STRAY_GROUP, hearing, rival.label)
        if loose or entry in self.usual_lengths:
            return None
        if own.best_score < UNRELATED:
            return Verdict(Trouble.STRANGER, hearing, ())
        if ancestor := self._closer_ancestor(hearing):
            return Verdict(Trouble.NO_SUBTYPE, hearing, ancestor)
        return None

    def _equally_far(self, hearing: Hearing) -> bool:
        own, rival = hearing.own, hearing.rival
        if not rival or min(own.reference_score, rival.reference_score) < UNRELATED:
            return False
        return abs(_lead(hearing)) < TIE and self._far(hearing.entry, [own.reference, rival.reference])

    def _far(self, entry: int, others: list[int]) -> bool:
        sequences = self.corpus.sequences
        if self.corpus.similarity(entry, np.array(others)).max() > REMOTE:
            return False
        matches = local_matches(sequences[entry], [sequences[other] for other in others])
        return all(match.identity < FAR for match in matches)

    def _closer_ancestor(self, hearing: Hearing) -> LabelPath:
        """Give the shorter label of the entry's real relatives, if it is far from its own subtype."""
        corpus, entry, own = self.corpus, hearing.entry, hearing.own
        hits = [hit for hit in self.court.neighbourhoods.hits[entry, 1, :3].tolist() if hit != NONE]
        if own.support > CLEAR or not hits or any(not within(own.label[:-1], corpus.paths[h]) for h in hits):
            return ()
        closer = self.court.scores.of(entry, hits)[hits[0]] > 2 * own.best_score
        return (
            corpus.paths[hits[0]] if closer and self._far(entry, [*own.witnesses[:1], own.reference]) else ()
        )

    def _inseparable_pairs(self, hearings: list[Hearing]) -> dict[tuple[LabelPath, LabelPath], list[int]]:
        """Find the labels of which many members lean to another while lying midway between the two."""
        corpus, midway = self.corpus, defaultdict(list)
        for entry, own, rival, *_ in hearings:
            if rival and rival.support > own.support:
                to_own, between = corpus.similarity(own.reference, np.array([entry, rival.reference]))
                to_rival = corpus.similarity(entry, np.array([rival.reference]))[0]
                if min(to_own, between) > REMOTE and to_rival - to_own < max(0.3 * (1 - between), 0.02):
                    midway[own.label, rival.label].append(entry)
        pairs = {}
        for (label, other), entries in sorted(midway.items(), key=lambda item: -len(item[1])):
            if len(entries) >= max(3, len(corpus.members[label]) / 4) and (other, label) not in pairs:
                pairs[label, other] = entries
        return pairs

    def _loose_labels(self, hearings: list[Hearing]) -> set[LabelPath]:
        """Find the labels that are no family: many members have no relative there, nor a better label."""
        alone = Counter(
            own.label
            for _, own, rival, *_ in hearings
            if own.best_score < UNRELATED and not (rival and rival.best_score > 2 * UNRELATED)
        )
        return {
            label for label, count in alone.items() if count > max(1, len(self.corpus.members[label]) / 10)
        }

    def _fragments(self) -> dict[int, int]:
        """Give the usual length for each entry that is much shorter than its label and its relatives."""
        corpus, lengths = self.corpus, self.corpus.lengths
        medians = {label: np.median(lengths[corpus.members[label]]) for label in set(corpus.judged)}
        usual = {}
        for entry, label in enumerate(corpus.judged):
            if label and label not in self.loose_labels and lengths[entry] < FRAGMENT * medians[label]:
                hits = self.court.neighbourhoods.hits[entry, 0, :8]
                relatives = hits[hits != NONE]
                length = np.quantile(lengths[relatives], 0.5) if len(relatives) else medians[label]
                if lengths[entry] < FRAGMENT * length:
                    usual[entry] = int(length)
        return usual


def _lead(hearing: Hearing) -> float:
    """Give the log ratio by which the rival's reference aligns better than the entry's own."""
    assert hearing.rival
    return math.log(max(hearing.rival.reference_score, 1) / max(hearing.own.reference_score, 1))
