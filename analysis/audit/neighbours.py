"""Each entry's nearest relatives, under its own label and under others."""

import numpy as np
from numpy.typing import NDArray

from ..homology import NONE, best_first
from ..kmers import in_batches, kmer_matrix, nearest
from .corpus import SAMPLE_SIZE, Corpus

SEARCH_K = 5
HITS = 32  # under the entry's label, and as many under others


class Neighbours:
    """One row per entry, most similar first, padded with NONE and a similarity of -1."""

    def __init__(self, corpus: Corpus) -> None:
        hits = nearest(kmer_matrix(corpus.sequences.texts, SEARCH_K), corpus.labels, HITS)
        # A label's anchor and sample are always there, even if the hits all lie in the entry's own clade.
        samples = np.full((len(corpus.names), 1 + SAMPLE_SIZE), NONE, np.int32)
        for number, branch in enumerate(corpus.names):
            sample = [corpus.anchors[branch], *corpus.sample(branch)]
            samples[number, : len(sample)] = sample
        branches = np.array([corpus.numbers[branch] for branch in corpus.audited])

        def rank(rows: slice) -> list[NDArray]:
            candidates = np.hstack([*hits[rows].swapaxes(0, 1), samples[branches[rows]]])
            return ranked(corpus, np.arange(len(corpus))[rows], candidates)

        self.entries, self.similarity = map(np.concatenate, zip(*in_batches(rank, len(corpus)), strict=True))


def ranked(corpus: Corpus, entries: NDArray, candidates: NDArray) -> list[NDArray]:
    """Sort each entry's candidates by similarity, without repeats and without the entry itself."""
    candidates = np.sort(candidates)
    candidates[(np.diff(candidates, prepend=NONE) == 0) | (candidates == entries[:, None])] = NONE
    similarity = np.where(
        candidates == NONE, -1, corpus.sequences.similarity(entries[:, None], candidates)[:, 0]
    )
    return best_first(similarity, candidates, similarity)


def first(entries: NDArray, eligible: NDArray, count: int) -> NDArray[np.int32]:
    """Take the first eligible ones of each row, padded with NONE."""
    order = np.argsort(~eligible, kind="stable")[:, :count]
    return np.take_along_axis(np.where(eligible, entries, NONE), order, axis=1)
