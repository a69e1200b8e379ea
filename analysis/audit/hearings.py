"""The second test, for labels that the first left in doubt: alignment to witnesses of both sides."""

import math

import numpy as np
from numpy.typing import NDArray

from ...records.labels import LabelPath, shared_depth, within
from ..kmers import in_batches
from .corpus import NONE, Corpus
from .panels import DISTRUSTED, Neighbourhoods, Panels
from .scores import Scores
from .suspicion import Hearing, Side, suspicions

CLEAR = 0.15  # a label this far ahead of any other needs no hearing
CHANCE_SUPPORT = 0.4  # unless its support is so low that a like composition could explain it
SETTLED = 0.6  # a label this far ahead is safe whichever witnesses leave
FRIENDS_HEARD, RIVALS_HEARD = 6, 8  # with two references, one batch of alignments
MOST_COMPARED = 1000  # bounds the work for one entry in a huge label


class Court:
    """Tries every label, then again without the witnesses that the first round made suspect."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.neighbourhoods = Neighbourhoods(corpus)
        self.scores = Scores(corpus.sequences)
        self.suspicion = np.zeros(len(corpus))
        entries = np.flatnonzero(~corpus.defining & (corpus.judged_depths > 0))
        for _ in range(2):
            panels = self.neighbourhoods.seat(entries, self.suspicion)
            self.hearings = self._hear_doubtful(panels)
            self.suspicion = suspicions(self.hearings, corpus)
            entries = entries[panels.margin > -SETTLED]

    def _hear_doubtful(self, panels: Panels) -> list[Hearing]:
        doubtful = np.flatnonzero((panels.margin > -CLEAR) | (panels.support < CHANCE_SUPPORT))

        def hear_batch(rows: slice) -> list[Hearing]:
            # For remote relatives the search's order is better than the panel's, so both name witnesses.
            entries = panels.entries[doubtful[rows]]
            hits = np.hstack([*self.neighbourhoods.hits[entries].swapaxes(0, 1)])
            friendly, hostile = self.neighbourhoods.sides(entries, hits, self.suspicion)
            return [
                self._hear(Panels._make(column[row] for column in panels), found[friends], found[rivals])
                for row, found, friends, rivals in zip(doubtful[rows], hits, friendly, hostile, strict=True)
            ]

        return [hearing for batch in in_batches(hear_batch, len(doubtful), 50) for hearing in batch]

    def _hear(self, panel: Panels, found_friends: NDArray, found_rivals: NDArray) -> Hearing:
        corpus, entry = self.corpus, int(panel.entries)
        label = corpus.judged[entry]
        seats = np.concatenate([panel.friends, panel.rivals]).tolist()
        weights = [(corpus.paths[one], w) for one, w in zip(seats, panel.weights.tolist(), strict=True) if w]
        friends = _distinct(FRIENDS_HEARD, panel.friends[:3], found_friends[:2], panel.friends)
        rivals = _distinct(RIVALS_HEARD, panel.rivals[:5], found_rivals[:3], panel.rivals)
        # The nearest rival's label is most often the one proposed, so its reference joins the batch.
        likely = [label, *(corpus.paths[rival] for rival in rivals[:1])]
        references = {path: self._reference(entry, path) for path in likely}
        scores = self.scores.of(entry, [*friends, *rivals, *references.values()])

        def support(branch: LabelPath) -> float:
            return sum(weight for path, weight in weights if within(path, branch))

        def side(path: LabelPath, branch: LabelPath) -> Side:
            heard = [one for one in friends + rivals if within(corpus.paths[one], branch)]
            heard.sort(key=lambda one: -scores[one])
            reference = references[path] if path in references else self._reference(entry, path)
            score = self.scores.of(entry, [reference])[reference]
            return Side(path, support(branch), heard, [scores[one] for one in heard], reference, score)

        if not rivals:
            return Hearing(entry, side(label, label))
        favourite = max(rivals, key=lambda one: support(corpus.paths[one]) + math.log1p(scores[one]) / 2)
        proposed = corpus.paths[favourite]
        # The two labels are weighed at the level where they part.
        depth = shared_depth(label, proposed) + 1
        rival = side(proposed, proposed[:depth])
        return Hearing(
            entry,
            side(label, label[:depth]),
            rival,
            copies=tuple(corpus.copies_among(entry, self.neighbourhoods.hits[entry, 0]).tolist()),
            novelty=corpus.signatures.novelty(np.array([[entry]]), np.array([[rival.reference]])).item(),
            vacancy=self._species_has_another(entry, label) - self._species_has_another(entry, proposed),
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
