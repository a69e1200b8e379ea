"""Spot pieces of receptors: a broken gene model may have too few helices to score, but known ones."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .membrane import CLEAR_HELIX, WIDTH, SequenceBatch, read_batch

WORD = 8  # residues at the centre of a hydrophobic window
FEWEST_WORDS, LEAST_SHARE = 6, 0.15  # of a piece's words that are known
_BITS = 25


class KnownHelices:
    """The words of known receptors' helices, as a Bloom filter with one hash."""

    def __init__(self, receptors: Sequence[str]) -> None:
        self._filter = np.zeros(2**_BITS // 8, np.uint8)
        _look_up(*read_batch(receptors)[:4], self._filter, True)

    def found_in(self, batch: SequenceBatch) -> NDArray[np.bool_]:
        words, known = _look_up(*batch[:4], self._filter, False)
        return known >= np.maximum(FEWEST_WORDS, LEAST_SHARE * words)


@njit(cache=True, nogil=True)
def _look_up(
    codes: NDArray, windows: NDArray, first: NDArray, lengths: NDArray, bits: NDArray, add: bool
) -> NDArray:
    """Count each sequence's words, and those that the filter holds."""
    counts = np.zeros((2, len(first)), np.int64)
    for row in range(len(first)):
        for start in range(first[row], first[row] + lengths[row] - WIDTH + 1):
            if windows[np.uint64(start)] < CLEAR_HELIX:
                continue
            word = np.uint64(0)
            for at in range(WORD):
                word = word << np.uint64(5) | codes[np.uint64(start + (WIDTH - WORD) // 2 + at)]
            bit = np.int64(word * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _BITS))
            if add:
                bits[bit >> 3] |= 1 << (bit & 7)
            counts[0, row] += 1
            counts[1, row] += bits[bit >> 3] >> (bit & 7) & 1
    return counts
