"""The batch of sequences under search, laid end to end, with the sites of earlier motifs masked."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..descriptors.composition import residue_counts
from ..residues import OTHER, encode

MIN_WIDTH, MAX_WIDTH = 6, 50  # of a motif, as in Liao et al.
MASKED = OTHER + 1  # the code of what no site may cover: the ends of sequences, and earlier motifs' sites
LETTERS = MASKED + 1
# Nats that each residue of a site must earn. Any two membrane helices resemble each other by about this
# much, so without it unrelated families are joined in one motif.
SITE_PENALTY = 0.12


class MaskedBatch:
    def __init__(self, sequences: Sequence[str]) -> None:
        encoded = encode([sequence + "X" for sequence in sequences])
        self.starts, self.ends = encoded.starts[:-1], encoded.starts[1:]
        self.lengths = encoded.lengths - 1
        self.owners = np.repeat(np.arange(len(sequences)), encoded.lengths)
        self.codes = encoded.codes.copy()
        self.codes[self.ends - 1] = MASKED

        counts = residue_counts(encoded)
        self.background = (counts.sum(axis=0) + 1) / (counts.sum() + OTHER)
        # Chance is each sequence's own composition, which shuffling keeps, so that sequences rich in the
        # same residues make no motif.
        own = np.ones((len(sequences), LETTERS))
        own[:, :OTHER] = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        self.log_chance = np.log(own[self.owners, self.codes])
        self._chance_so_far = np.append(0, np.cumsum(self.log_chance))

    def is_free(self, sites: NDArray, width: int) -> bool:
        return not (self.codes[window(sites, width)] == MASKED).any()

    def mask(self, sites: NDArray, width: int) -> None:
        self.codes[window(sites, width)] = MASKED

    def log_odds(self, probabilities: NDArray) -> NDArray[np.float64]:
        """Score a site at every position, less the penalty; minus infinity where none can start."""
        table = np.zeros((len(probabilities), LETTERS), np.float32)
        table[:, :OTHER], table[:, MASKED] = np.log(probabilities) - SITE_PENALTY, -np.inf
        width, odds = len(table), np.full(len(self.codes), -np.inf)
        _scan(table, self.codes, odds[:-width])
        odds[:-width] -= self._chance_so_far[width:-1] - self._chance_so_far[: -width - 1]
        return odds

    def best_positions(self, scores: NDArray) -> NDArray[np.intp]:
        """Find where each sequence scores highest, along the last axis."""
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return np.stack([scores[..., start:end].argmax(axis=-1) for start, end in spans], -1) + self.starts


def window(sites: NDArray, width: int) -> NDArray[np.intp]:
    """List the positions that sites cover, as [site, column]."""
    return sites[..., None] + np.arange(width)


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _scan(table: NDArray, codes: NDArray, sums: NDArray) -> None:
    for position in range(len(sums)):
        total, site = np.float32(0), codes[position:]
        for column in range(len(table)):
            total += table[column, site[column]]
        sums[position] = total
