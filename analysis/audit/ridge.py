"""The first test of every label: a small model of each protein's neighbourhood that never saw the protein.

The model is kernel ridge regression on the nearest proteins under the label and under other labels, as in
nearest-neighbour Gaussian processes (Datta et al. 2016). Unlike a vote it shares weight among neighbours that
resemble each other, and its cost is the same for every protein.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kmers import in_batches, kmer_matrix, nearest
from .corpus import NONE, SAMPLE_SIZE, Corpus

SEARCH_K = 5
HITS = 40
OWN, OTHERS = 12, 20  # neighbours under the label and under others, in each fit
RIDGE = 1.0
DISTRUSTED = 0.25  # the suspicion at which a protein stops counting as a neighbour


class RidgeFits(NamedTuple):
    """One row per entry. Lists of neighbours are best first and padded with NONE."""

    entries: NDArray[np.intp]
    own: NDArray[np.int32]  # the nearest under its label, without its near-copies
    rivals: NDArray[np.int32]  # the nearest under labels that contradict its own
    weights: NDArray[np.float32]  # own, then rival; a label's support is the sum over its neighbours
    support: NDArray[np.float32]  # for the entry's own label, about 0 to 1
    margin: NDArray[np.float32]  # by how much the support for another label is higher


class Neighbourhoods:
    """The candidates for every entry's fit."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.hits = nearest(kmer_matrix(corpus.sequences, SEARCH_K), corpus.labels, HITS)
        # A label's anchor and sample are always candidates, however little of them the search found.
        branches = {branch: number for number, branch in enumerate(dict.fromkeys(corpus.audited))}
        self._branch = np.array([branches[branch] for branch in corpus.audited])
        self._samples = np.full((len(branches), 1 + SAMPLE_SIZE), NONE, np.int32)
        for branch, number in branches.items():
            sample = [corpus.anchors[branch], *corpus.sample(branch)]
            self._samples[number, : len(sample)] = sample

    def sides(self, entries: NDArray, others: NDArray, suspicion: NDArray) -> tuple[NDArray, NDArray]:
        """Mark in each row of `others` who may speak for that entry's label, and who against it."""
        copy = self.corpus.near_copies(entries, others)
        corpus, entries = self.corpus, entries[:, None]
        shared = corpus.shared_depth(entries, others)
        agrees = shared >= corpus.audited_depths[entries]
        present = (others != NONE) & (others != entries)
        trusted = suspicion[others] < DISTRUSTED
        # A label that stops short of where the two would part says nothing either way.
        contradicts = ~agrees & (shared < corpus.depths[others])
        # Of two that contradict each other, the less suspect counts.
        return (
            present & agrees & trusted & ~copy,
            present & contradicts & (trusted | (suspicion[others] < suspicion[entries])),
        )

    def fit(self, entries: NDArray, suspicion: NDArray) -> RidgeFits:
        batches = in_batches(lambda rows: self._fit(entries[rows], suspicion), len(entries))
        return RidgeFits(*map(np.concatenate, zip(*batches, strict=True)))

    def _fit(self, entries: NDArray, suspicion: NDArray) -> RidgeFits:
        corpus = self.corpus
        pool = np.sort(np.hstack([*self.hits[entries].swapaxes(0, 1), self._samples[self._branch[entries]]]))
        pool[np.diff(pool, prepend=NONE) == 0] = NONE
        similarity = corpus.signatures.similarity(entries[:, None], pool)[:, 0]
        agreeing, opposing = self.sides(entries, pool, suspicion)
        own = _best(pool, similarity, agreeing, OWN)
        rivals = _best(pool, similarity, opposing, OTHERS)
        weights = self._weights(entries, np.hstack([own, rivals]))
        labels = corpus.labels[rivals]
        against = ((labels[:, :, None] == labels[:, None]) * weights[:, None, OWN:]).sum(axis=2)
        support = weights[:, :OWN].sum(axis=1)
        return RidgeFits(entries, own, rivals, weights, support, against.max(axis=1) - support)

    def _weights(self, entries: NDArray, chosen: NDArray) -> NDArray:
        present = chosen != NONE
        signatures = self.corpus.signatures
        kernel = signatures.similarity(chosen, chosen) * (present[:, :, None] & present[:, None, :])
        kernel += RIDGE * np.eye(chosen.shape[1], dtype=np.float32)
        target = signatures.similarity(entries[:, None], chosen)[:, 0] * present
        return np.linalg.solve(kernel, target[:, :, None])[:, :, 0]


def _best(pool: NDArray, similarity: NDArray, eligible: NDArray, count: int) -> NDArray[np.int32]:
    order = np.argsort(np.where(eligible, -similarity, np.inf), kind="stable")[:, :count]
    return np.take_along_axis(np.where(eligible, pool, NONE), order, axis=1)
