"""The second test, for labels that the ridge model does not clearly support: alignment to neighbours."""

import math

import numpy as np
from numpy.typing import NDArray

from ...records.labels import LabelPath, shared_depth, within
from ..kmers import in_batches
from .corpus import NONE, Corpus
from .ridge import DISTRUSTED, Neighbourhoods, RidgeFits
from .scores import Scores
from .suspicion import LabelComparison, Side, suspicions

CLEAR = 0.15  # a label this far ahead of any other needs no alignment
CHANCE_SUPPORT = 0.4  # unless its support is so low that a like composition could explain it
SETTLED = 0.6  # a label this far ahead is safe whichever neighbours leave
OWN_ALIGNED, OTHERS_ALIGNED = 6, 8  # neighbours; with two references, one batch of alignments
MOST_COMPARED = 1000  # bounds the work for one entry in a huge label


class AlignmentEvidence:
    """Tests every label, then again without the neighbours that the first round made suspect."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.neighbourhoods = Neighbourhoods(corpus)
        self.scores = Scores(corpus.sequences)
        self.suspicion = np.zeros(len(corpus))
        entries = np.flatnonzero(~corpus.defining & (corpus.audited_depths > 0))
        for _ in range(2):
            fits = self.neighbourhoods.fit(entries, self.suspicion)
            self.comparisons = self._compare_unclear(fits)
            self.suspicion = suspicions(self.comparisons, corpus)
            entries = entries[fits.margin > -SETTLED]

    def _compare_unclear(self, fits: RidgeFits) -> list[LabelComparison]:
        unclear = np.flatnonzero((fits.margin > -CLEAR) | (fits.support < CHANCE_SUPPORT))

        def compare_batch(rows: slice) -> list[LabelComparison]:
            # For remote relatives the search ranks better than the ridge model, so both name neighbours.
            entries = fits.entries[unclear[rows]]
            hits = np.hstack([*self.neighbourhoods.hits[entries].swapaxes(0, 1)])
            agreeing, opposing = self.neighbourhoods.sides(entries, hits, self.suspicion)
            return [
                self._compare(RidgeFits._make(column[row] for column in fits), found[own], found[rivals])
                for row, found, own, rivals in zip(unclear[rows], hits, agreeing, opposing, strict=True)
            ]

        return [comparison for batch in in_batches(compare_batch, len(unclear), 50) for comparison in batch]

    def _compare(self, fit: RidgeFits, found_own: NDArray, found_rivals: NDArray) -> LabelComparison:
        corpus, entry = self.corpus, int(fit.entries)
        label = corpus.audited[entry]
        fitted = np.concatenate([fit.own, fit.rivals]).tolist()
        weights = [(corpus.paths[one], w) for one, w in zip(fitted, fit.weights.tolist(), strict=True) if w]
        own = _distinct(OWN_ALIGNED, fit.own[:3], found_own[:2], fit.own)
        rivals = _distinct(OTHERS_ALIGNED, fit.rivals[:5], found_rivals[:3], fit.rivals)
        # The nearest rival's label is most often the one proposed, so its reference joins the batch.
        likely = [label, *(corpus.paths[rival] for rival in rivals[:1])]
        references = {path: self._reference(entry, path) for path in likely}
        scores = self.scores.of(entry, [*own, *rivals, *references.values()])

        def support(branch: LabelPath) -> float:
            return sum(weight for path, weight in weights if within(path, branch))

        def side(path: LabelPath, branch: LabelPath) -> Side:
            aligned = [one for one in own + rivals if within(corpus.paths[one], branch)]
            aligned.sort(key=lambda one: -scores[one])
            reference = references[path] if path in references else self._reference(entry, path)
            score = self.scores.of(entry, [reference])[reference]
            return Side(path, support(branch), aligned, [scores[one] for one in aligned], reference, score)

        if not rivals:
            return LabelComparison(entry, side(label, label))
        favourite = max(rivals, key=lambda one: support(corpus.paths[one]) + math.log1p(scores[one]) / 2)
        proposed = corpus.paths[favourite]
        # The two labels are weighed at the level where they part.
        depth = shared_depth(label, proposed) + 1
        rival = side(proposed, proposed[:depth])
        return LabelComparison(
            entry,
            side(label, label[:depth]),
            rival,
            copies=tuple(corpus.copies_among(entry, self.neighbourhoods.hits[entry, 0]).tolist()),
            novelty=corpus.signatures.novelty(np.array([[entry]]), np.array([[rival.reference]])).item(),
            species_lacks_rival=self._species_has_another(entry, label)
            - self._species_has_another(entry, proposed),
        )

    def _species_has_another(self, entry: int, label: LabelPath) -> bool:
        others = self.corpus.by_species.get((label, self.corpus.proteins[entry][0].species), [])
        others = np.array([other for other in others[:MOST_COMPARED] if other != entry], np.int32)
        return len(others) > 0 and len(self.corpus.copies_among(entry, others)) < len(others)

    def _reference(self, entry: int, label: LabelPath) -> int:
        """Choose what an entry is measured against: the definer, the nearest reference, or the anchor."""
        corpus, anchor = self.corpus, self.corpus.anchors[label]
        if corpus.defining[anchor] and corpus.paths[anchor] == label:
            return anchor
        others = corpus.references[label][:MOST_COMPARED]
        others = others[(self.suspicion[others] < DISTRUSTED) & (others != entry)]
        if within(corpus.paths[entry], label):
            others = np.setdiff1d(others, corpus.copies_among(entry, others))
        if len(others):
            return corpus.closest(entry, others)
        if anchor != entry and self.suspicion[anchor] < DISTRUSTED:
            return anchor
        others = corpus.sample(label)[corpus.sample(label) != entry]
        trusted = others[self.suspicion[others] < DISTRUSTED]
        return corpus.closest(entry, trusted if len(trusted) else others)


def _distinct(count: int, *lists: NDArray) -> list[int]:
    return [entry for entry in dict.fromkeys(np.concatenate(lists).tolist()) if entry != NONE][:count]
