"""Tells the kinds of error apart, so that each protein is listed for one of them at most."""

import math
from collections import defaultdict
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

import numpy as np

from ...records.labels import LabelPath, shared_depth, within
from ..alignment import local_matches
from ..kmers import in_batches
from .comparisons import CHANCE_SUPPORT, CLEAR, AlignmentEvidence
from .corpus import NONE
from .scores import UNRELATED
from .suspicion import LabelComparison, log_odds

PROBABLE = 0.2  # the suspicion from which a label is reported as wrong
PLAIN = 0.8  # the same, in a label of two
FEWEST_MEMBERS = 3  # distinct sequences that a label needs to be audited; one fewer if it has a definer
FAR = 45  # percent identity
TWILIGHT = 29  # the identity below which no subtype can be told, whatever the relatives are labelled
UNANIMOUS = 0.75  # the support that only many close relatives of one label give
REMOTE = 0.25  # the 3-mer similarity at about 60% identity
TIE = 0.1  # alignment scores this close, as a log ratio, do not choose between two references
FRAGMENT = 0.6  # of the usual length

Pairs: TypeAlias = dict[tuple[LabelPath, LabelPath], list[int]]


class Error(Enum):
    MISLABEL = auto()
    STRAY_GROUP = auto()  # near-copies that would each be a mislabel, were they not so many
    UNRELATED = auto()
    NO_SUBTYPE = auto()


class Diagnosis(NamedTuple):
    error: Error
    comparison: LabelComparison
    proposed: LabelPath


class Diagnoses:
    def __init__(self, aligned: AlignmentEvidence) -> None:
        self.aligned, self.corpus, comparisons = aligned, aligned.corpus, aligned.comparisons
        self.inseparable = self._inseparable_pairs()
        self.loose_labels = self._loose_labels()
        self.rare_labels = {
            label
            for label, members in self.corpus.members.items()
            if len(members) < FEWEST_MEMBERS - self.corpus.defining[self.corpus.anchors[label]]
        }
        self._comparisons = {comparison.entry: comparison for comparison in comparisons}
        self.fragments = self._fragments()
        batches = in_batches(
            lambda rows: [self._diagnose(one) for one in comparisons[rows]], len(comparisons), 50
        )
        self.diagnoses = [diagnosis for batch in batches for diagnosis in batch if diagnosis]

    def _diagnose(self, comparison: LabelComparison) -> Diagnosis | None:
        entry, own, rival = comparison.entry, comparison.own, comparison.rival
        if own.label in self.rare_labels:
            return self._odd_one_of_two(comparison)
        # Among proteins that are not alike anyway, having no relative is no evidence.
        if own.label in self.loose_labels and comparison.margin < 2 * CLEAR:
            return None
        if rival and comparison.margin > 0:
            references = [own.reference, rival.reference]
            unfit = Diagnosis(Error.NO_SUBTYPE, comparison, own.label[: shared_depth(own.label, rival.label)])
            inseparable = {(own.label, rival.label), (rival.label, own.label)} & self.inseparable.keys()
            if inseparable and comparison.lead < TIE:
                return unfit if self._remote(entry, references) else None
            tied = abs(comparison.lead) < TIE and min(own.reference_score, rival.reference_score) >= UNRELATED
            # One that contradicts a whole cluster of close relatives is at least inconsistent with them.
            far = TWILIGHT if rival.support > UNANIMOUS else FAR
            if tied and entry not in self.fragments and self._far(entry, references, far):
                return unfit
        if rival and self.aligned.suspicion[entry] >= PROBABLE:
            return Diagnosis(Error.MISLABEL, comparison, rival.label)
        if rival and comparison.copies and log_odds(comparison) > 0 and comparison.lead > TIE:
            return Diagnosis(Error.STRAY_GROUP, comparison, rival.label)
        if entry in self.fragments:
            return None
        if own.best_score < UNRELATED:
            return Diagnosis(Error.UNRELATED, comparison, ())
        ancestor = self._closer_ancestor(comparison)
        return Diagnosis(Error.NO_SUBTYPE, comparison, ancestor) if ancestor else None

    def _odd_one_of_two(self, comparison: LabelComparison) -> Diagnosis | None:
        """Two members cannot outvote each other, but one may plainly belong where the other does not."""
        suspicion, rival = self.aligned.suspicion, comparison.rival
        if not rival or suspicion[comparison.entry] < PLAIN:
            return None
        (partner,) = set(self.corpus.members[comparison.own.label].tolist()) - {comparison.entry}
        other = self._comparisons.get(partner)
        if other and other.rival and suspicion[partner] >= PROBABLE:
            alike = other.rival.label == rival.label
            if alike or other.margin > comparison.margin:
                return None
        return Diagnosis(Error.MISLABEL, comparison, rival.label)

    def _remote(self, entry: int, others: list[int]) -> bool:
        return bool(self.corpus.similarity(entry, np.array(others)).max() < REMOTE)

    def _far(self, entry: int, others: list[int], identity: float = FAR) -> bool:
        if not self._remote(entry, others):
            return False
        query, *targets = (self.corpus.sequences[one] for one in (entry, *others))
        return all(match.identity < identity for match in local_matches(query, targets))

    def _closer_ancestor(self, comparison: LabelComparison) -> LabelPath:
        """Give the shorter label of the entry's real relatives, if it is far from its own subtype."""
        entry, own, paths = comparison.entry, comparison.own, self.corpus.paths
        hits = [hit for hit in self.aligned.neighbourhoods.hits[entry, 1, :3].tolist() if hit != NONE]
        all_above = hits and all(within(own.label[:-1], paths[hit]) for hit in hits)
        if own.support > CHANCE_SUPPORT or not all_above:
            return ()
        closer = self.aligned.scores.of(entry, hits)[hits[0]] > 2 * own.best_score
        return paths[hits[0]] if closer and self._far(entry, [*own.neighbours[:1], own.reference]) else ()

    def _inseparable_pairs(self) -> Pairs:
        """Find the labels of which many members lean to another while lying midway between the two."""
        corpus, midway = self.corpus, defaultdict(list)
        for comparison in self.aligned.comparisons:
            entry, own, rival = comparison.entry, comparison.own, comparison.rival
            if rival and comparison.margin > 0:
                to_own, between = corpus.similarity(own.reference, np.array([entry, rival.reference]))
                to_rival = corpus.similarity(entry, np.array([rival.reference]))[0]
                if min(to_own, between) > REMOTE and to_rival - to_own < max(0.3 * (1 - between), 0.02):
                    midway[own.label, rival.label].append(entry)
        pairs = {}
        for (label, other), entries in sorted(midway.items(), key=lambda item: -len(item[1])):
            if len(entries) >= max(3, len(corpus.members[label]) / 4) and (other, label) not in pairs:
                pairs[label, other] = entries
        return pairs

    def _loose_labels(self) -> set[LabelPath]:
        """Find the labels that are no family: most members have no relative there, or many have none."""
        corpus, unrelated, loners = self.corpus, defaultdict(float), defaultdict(float)
        for _, own, rival, copies, *_ in self.aligned.comparisons:
            if own.best_score < UNRELATED:
                unrelated[own.label] += 1 / (1 + len(copies))
                # One that has a plain relative elsewhere may just be mislabelled.
                loners[own.label] += (not rival or rival.best_score < 2 * UNRELATED) / (1 + len(copies))
        return {
            label
            for label, count in unrelated.items()
            if (size := len(corpus.members[label])) >= FEWEST_MEMBERS
            and not corpus.defining[corpus.anchors[label]]
            and (count > size / 2 or loners[label] > max(2, math.sqrt(size)))
        }

    def _fragments(self) -> dict[int, int]:
        """Give the usual length for each entry that is much shorter than its label and its relatives."""
        corpus, lengths = self.corpus, self.corpus.lengths
        labels = set(corpus.paths) - self.loose_labels - self.rare_labels
        medians = {label: np.median(lengths[corpus.members[label]]) for label in labels}
        fragments = {}
        for entry, label in enumerate(corpus.paths):
            protein = corpus.proteins[entry][0]
            known_whole = protein.reviewed and protein.fragment is False
            if lengths[entry] < FRAGMENT * medians.get(label, 0) and not known_whole:
                hits = self.aligned.neighbourhoods.hits[entry, 0, :8]
                usual = np.median(lengths[hits[hits != NONE]]) if hits[0] != NONE else medians[label]
                if lengths[entry] < FRAGMENT * usual:
                    fragments[entry] = int(usual)
        return fragments
