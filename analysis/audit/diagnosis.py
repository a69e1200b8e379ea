"""Tells the kinds of error apart, so that no finding rests on a protein that another one lists."""

import math
from collections import defaultdict
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from ...records.labels import LabelPath, within
from ..homology import NONE
from .clades import find_clades
from .corpus import Corpus
from .features import distance_ratio
from .mislabels import MislabelTest
from .neighbours import Neighbours, first
from .placement import UNRELATED, Placement
from .subtypes import find_among_unnamed, find_unplaced

FRAGMENT = 0.6  # of the usual length
MIDWAY = 0.3  # distances to two references this alike, as a log ratio, do not choose between them
FEWEST_MIDWAY = 5  # clades
CLOSE = 0.5  # of the self-score


class Diagnosis:
    """Everything that is wrong, by entry."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.neighbours = corpus, Neighbours(corpus)
        self.clades = find_clades(corpus, self.neighbours)
        self.placement = Placement(corpus, self.clades)
        self.unplaced = find_unplaced(self.placement, self.neighbours)
        self.conflicts, fragments = self._conflicts(), self._fragments()
        unplaced = self._marked([entry for cluster in self.unplaced for entry in cluster.entries])
        for cluster in find_among_unnamed(corpus, self.neighbours, self.clades):
            if not unplaced[cluster.entries].any():
                self.unplaced.append(cluster)
                unplaced[cluster.entries] = True
        listed = unplaced | (self._marked([*fragments, *chain(*self.conflicts)]) & ~corpus.certain)

        self.test = MislabelTest(self.placement, self.neighbours, self.clades, unplaced, listed)
        self.inseparable = self._inseparable_pairs()
        self.loose_labels, unrelated = self._unrelated()
        midway = self._marked([entry for entries in self.inseparable.values() for entry in entries])
        suspects = self.test.second.suspects & ~midway
        self.listed = listed | suspects | unrelated  # none of these may be shown as evidence
        self.mislabels = self.test.confirm(suspects, self.listed)

        wrong = unplaced | self.mislabels.suspects
        self.fragments = {
            entry: usual
            for entry, usual in fragments.items()
            if not wrong[entry] and corpus.paths[entry] not in self.loose_labels
        }
        self.unrelated = np.flatnonzero(unrelated & ~wrong & ~self._marked([*self.fragments])).tolist()
        self.conflicts = [entries for entries in self.conflicts if not unplaced[entries].all()]

    def _marked(self, entries: list[int]) -> NDArray[np.bool_]:
        return np.isin(np.arange(len(self.corpus)), entries)

    def _conflicts(self) -> list[list[int]]:
        """Find the sequences that stand under labels which cannot both be right."""
        corpus, conflicts = self.corpus, []
        for _, same in groupby(range(len(corpus)), key=corpus.sequences.texts.__getitem__):
            # Labels are sorted, so one that merely stops short comes right before a longer one.
            *shorter, last = same
            entries = [one for one in shorter if not within(corpus.paths[one + 1], corpus.paths[one])] + [
                last
            ]
            # A curator's label is no conflict with copies that the source labels alike.
            in_source = {protein.labels for entry in entries for protein in corpus.proteins[entry]}
            if min(len(entries), len(in_source)) > 1 and not corpus.trusted[entries].all():
                conflicts.append(entries)
        return conflicts

    def _fragments(self) -> dict[int, int]:
        """Give the usual length for each entry that is much shorter than its label and its relatives."""
        corpus, lengths = self.corpus, self.corpus.sequences.lengths
        labels = [label for label in set(corpus.paths) if not corpus.is_rare(label)]
        medians = {label: np.median(lengths[corpus.members[label]]) for label in labels}
        fragments = {}
        for entry in np.flatnonzero(
            lengths < [FRAGMENT * medians.get(label, 0) for label in corpus.paths]
        ).tolist():
            others = self.neighbours.entries[[entry]]
            (relatives,) = first(others, corpus.sides(np.array(entry), others)[0], 8)
            usual, protein = np.median(lengths[relatives[relatives != NONE]]), corpus.proteins[entry][0]
            if lengths[entry] < FRAGMENT * usual and not (protein.reviewed and protein.fragment is False):
                fragments[entry] = int(usual)
        return fragments

    def _inseparable_pairs(self) -> dict[tuple[LabelPath, LabelPath], list[int]]:
        """Find the labels of which many clades lean to another while lying midway between the two."""
        corpus, compared = self.corpus, self.test.second.compared
        entries, rivals, own, rival = compared
        close = (
            np.minimum(own.reference_score, rival.reference_score)
            > CLOSE * corpus.sequences.self_scores[entries]
        )
        leaning = close & (rival.support > own.support) & (distance_ratio(corpus, compared) < MIDWAY)
        midway = defaultdict(list)
        for entry, other in zip(entries[leaning].tolist(), rivals[leaning], strict=True):
            midway[corpus.audited[entry], corpus.names[other]].append(entry)
        pairs = {}
        for (label, other), members in sorted(midway.items(), key=lambda item: -len(item[1])):
            clades = set(self.clades.numbers[members])
            if (
                len(clades) >= FEWEST_MIDWAY
                and len(members) >= len(corpus.members[label]) / 4
                and (other, label) not in pairs
            ):
                pairs[label, other] = members + midway.get((other, label), [])
        # Stand-ins for the references of such a pair cannot tell its other members apart either.
        for entry, other in zip(entries.tolist(), (corpus.names[rival] for rival in rivals), strict=True):
            for pair in {(corpus.audited[entry], other), (other, corpus.audited[entry])} & pairs.keys():
                pairs[pair] += [entry] * (other not in corpus.references)
        # A clade stands or falls as a whole.
        return {
            pair: np.flatnonzero(np.isin(self.clades.numbers, self.clades.numbers[members])).tolist()
            for pair, members in pairs.items()
        }

    def _unrelated(self) -> tuple[set[LabelPath], NDArray[np.bool_]]:
        """Find the labels that are no family, and in the others the entries with no relative there."""
        corpus, (entries, _, own, rival) = self.corpus, self.test.second.compared
        apart = own.best_score < UNRELATED
        unrelated, alone = defaultdict(list), defaultdict(float)
        for entry, elsewhere in zip(entries[apart].tolist(), rival.best_score[apart], strict=True):
            label = corpus.audited[entry]
            if not corpus.is_rare(label):
                unrelated[label].append(entry)
                # One that has a plain relative elsewhere may just be mislabelled.
                alone[label] += (elsewhere < 2 * UNRELATED) / self.clades.sizes[entry]
        loose = {
            label
            for label, members in unrelated.items()
            if label not in corpus.references
            if len(set(self.clades.numbers[members])) > (size := len(corpus.members[label])) / 2
            or alone[label] > max(2, math.sqrt(size))
        }
        # Where most of a label is one clade, it is the others that do not belong.
        apart = [
            entry
            for label in unrelated.keys() - loose
            for entry in unrelated[label]
            if self.clades.sizes[entry] < len(corpus.members[label]) / 2
        ]
        return loose, self._marked(apart)
