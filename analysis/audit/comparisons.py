"""The evidence for an entry's label and for the best rival label, from neighbours outside its clade."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...records.labels import LabelPath
from ..homology import NONE, best_first, local_scores
from ..kmers import in_batches
from .clades import Clades
from .corpus import Corpus
from .neighbours import Neighbours, first, ranked
from .placement import Placement

OWN, OTHERS = 12, 20  # neighbours under the label and under others, in each ridge model
OWN_ALIGNED, OTHERS_ALIGNED = 4, 6
RIDGE = 1.0
MOST_OF_A_SPECIES = 100

# Whether the second entries count as evidence about the first. The two broadcast.
Counts: TypeAlias = Callable[[NDArray, NDArray], NDArray[np.bool_]]


class Side(NamedTuple):
    """What speaks for one label, with a row for each entry. Scores are alignment scores against the entry."""

    support: NDArray[np.float32]  # the ridge model's output, about 0 to 1
    neighbours: NDArray[np.int32]  # best aligned first, padded with NONE
    scores: NDArray[np.int32]
    reference: NDArray[np.int32]
    reference_score: NDArray[np.int32]
    has_species: NDArray[np.bool_]  # the entry's species has a protein under it that is nearer the reference

    @property
    def best(self) -> NDArray[np.int32]:
        return np.where(self.reference_score >= self.scores[:, 0], self.reference, self.neighbours[:, 0])

    @property
    def best_score(self) -> NDArray[np.int32]:
        return np.maximum(self.scores[:, 0], self.reference_score)


class Comparisons(NamedTuple):
    entries: NDArray[np.intp]
    rivals: NDArray[np.int32]  # the number of the rival label, or NONE
    own: Side
    rival: Side


class Comparer:
    """Compares the same entries again and again, as it becomes clear which neighbours can be trusted."""

    def __init__(
        self, placement: Placement, neighbours: Neighbours, clades: Clades, entries: NDArray
    ) -> None:
        self.corpus, self.entries, self._clades = placement.corpus, entries, clades.numbers
        self._hits = placement.hits(entries)
        candidates = np.hstack([neighbours.entries[entries], self._hits.references])
        self._pool, _ = ranked(self.corpus, entries, candidates)
        self._representatives = cache(self.corpus.representatives)
        self._known: dict[tuple[int, int], int] = {}

    def compare(self, rows: NDArray, counts: Counts) -> Comparisons:
        """Compare the entries in these rows, which hold whole clades, by the neighbours that count."""
        corpus, entries = self.corpus, self.entries[rows]

        def usable(ones: NDArray, others: NDArray) -> NDArray[np.bool_]:
            return (others != NONE) & (self._clades[ones] != self._clades[others]) & counts(ones, others)

        pool = np.where(usable(entries[:, None], self._pool[rows]), self._pool[rows], NONE)
        agrees, contradicts = corpus.sides(entries[:, None], pool)
        fitted = np.hstack([first(pool, agrees, OWN), first(pool, contradicts, OTHERS)])
        weights = np.concatenate(
            in_batches(lambda batch: _ridge(corpus, entries[batch], fitted[batch]), len(rows))
        )

        nearest = np.hstack([fitted[:, :OWN_ALIGNED], fitted[:, OWN : OWN + OTHERS_ALIGNED]])
        aligned, scores = self._aligned(rows, nearest, usable)
        agrees, contradicts = corpus.sides(entries[:, None], aligned)

        # A neighbour's merit is its label's support, and for remote ones its score.
        same_label = corpus.labels[aligned][:, :, None] == corpus.labels[fitted][:, None]
        merit = (same_label * weights[:, None]).sum(axis=2) + np.log1p(scores) / 2
        by_merit, eligible = best_first(merit, aligned, contradicts)
        rivals = self._most_named(entries, first(by_merit, eligible, 1)[:, 0])

        def side(labels: list[LabelPath | None], support: NDArray, under: NDArray) -> Side:
            found, best = first(aligned, under, OWN_ALIGNED), first(scores, under, OWN_ALIGNED).clip(0)
            references = np.array([*map(partial(self._reference, usable), entries, labels)], np.int32)
            references = np.where(references == NONE, found[:, 0], references)
            reference_scores = self._scores(entries, references[:, None])[:, 0]
            has_species = np.array(
                [*map(partial(self._has_species, usable), entries, labels, references)], bool
            )
            return Side(support, found, best, references, reference_scores, has_species)

        own = side([corpus.audited[entry] for entry in entries], weights[:, :OWN].sum(axis=1), agrees)
        rival = side(
            [None if label == NONE else corpus.names[label] for label in rivals],
            (weights * (corpus.labels[fitted] == rivals[:, None])).sum(axis=1),
            contradicts & (corpus.labels[aligned] == rivals[:, None]),
        )
        return Comparisons(entries, rivals, own, rival)

    def _aligned(self, rows: NDArray, nearest: NDArray, usable: Counts) -> list[NDArray]:
        """Give the nearest neighbours and the best hits together, best first, and their scores."""
        entries, hits = self.entries[rows], self._hits.references[rows]
        new = usable(entries[:, None], hits) & (hits[:, :, None] != nearest[:, None]).all(axis=2)
        scores = np.hstack([self._scores(entries, nearest), self._hits.scores[rows]])
        return best_first(scores, np.hstack([nearest, np.where(new, hits, NONE)]), scores)

    def _most_named(self, entries: NDArray, favourites: NDArray) -> NDArray[np.int32]:
        """A clade has one rival: the label of most of its members' favourites."""
        votes = defaultdict(Counter)
        for entry, favourite in zip(entries.tolist(), favourites.tolist(), strict=True):
            votes[self._clades[entry]][self.corpus.labels[favourite]] += favourite != NONE
        winners = {clade: (+count).most_common(1) or [(NONE, 0)] for clade, count in votes.items()}
        return np.array([winners[clade][0][0] for clade in self._clades[entries]], np.int32)

    def _reference(self, usable: Counts, entry: int, label: LabelPath | None) -> int:
        if label is None:
            return NONE
        others = self._representatives(label)
        if len(others) == 1 and self.corpus.certain[others[0]]:
            return others[0]
        others = others[usable(np.array([entry]), others)]
        return others[self.corpus.similarity(entry, others).argmax()] if len(others) else NONE

    def _has_species(self, usable: Counts, entry: int, label: LabelPath | None, reference: int) -> bool:
        corpus = self.corpus
        species = corpus.proteins[entry][0].species
        others = corpus.by_species.get((label or (), species), [])[:MOST_OF_A_SPECIES]
        if others in ([], [entry]):
            return False
        others = np.array(others)[usable(np.array([entry]), np.array(others))]
        own, *theirs = corpus.similarity(reference, np.append(entry, others))
        return max(theirs, default=-1) > own

    def _scores(self, entries: NDArray, others: NDArray) -> NDArray[np.int32]:
        pairs = list(zip(entries.repeat(others.shape[1]).tolist(), others.ravel().tolist(), strict=True))
        if new := [pair for pair in pairs if pair not in self._known]:
            scores = local_scores(self.corpus.sequences, self.corpus.sequences, *np.transpose(new))
            self._known.update(zip(new, scores.tolist(), strict=True))
        return np.array([self._known[pair] for pair in pairs], np.int32).reshape(others.shape)


def _ridge(corpus: Corpus, entries: NDArray, fitted: NDArray) -> NDArray[np.float32]:
    """Weigh the neighbours by kernel ridge regression, as nearest-neighbour Gaussian processes do (Datta et
    al. 2016). Unlike a vote, it shares weight among neighbours that resemble each other.
    """
    present = fitted != NONE
    kernel = corpus.sequences.similarity(fitted, fitted) * (present[:, :, None] & present[:, None, :])
    kernel += RIDGE * np.eye(fitted.shape[1], dtype=np.float32)
    target = corpus.sequences.similarity(entries[:, None], fitted)[:, 0] * present
    return np.linalg.solve(kernel, target[:, :, None])[:, :, 0]
