"""A quick measure of likeness: each sequence's 3-mers as a row of bits."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..kmers import in_batches, kmer_matrix
from ..residues import OTHER

K = 3
BITS = OTHER**K
NEAR_COPY = 0.25  # the novelty at about 90% identity


class Signatures:
    """Compares sequences by number. Each row of `ones` is compared with the same row of `others`."""

    def __init__(self, sequences: Sequence[str]) -> None:
        def pack(rows: slice) -> NDArray[np.uint64]:
            return np.packbits(kmer_matrix(sequences[rows], K).toarray(), axis=1).view(np.uint64)

        self._words = np.concatenate(in_batches(pack, len(sequences)))
        self._filled = (np.bitwise_count(self._words).sum(axis=1) / BITS).astype(np.float32)

    def similarity(self, ones: NDArray, others: NDArray) -> NDArray[np.floating]:
        """Correlate the bits: 1 for identical sequences, and near 0 for unrelated ones of any length."""
        excess, one, other = self._beyond_chance(ones, others)
        return excess / np.maximum(np.sqrt(one * (1 - one) * other * (1 - other)), 1 / BITS)

    def novelty(self, ones: NDArray, others: NDArray) -> NDArray[np.floating]:
        """Give the share of the shorter's 3-mers that the longer lacks, which is 0 for a mere fragment."""
        excess, one, other = self._beyond_chance(ones, others)
        return 1 - excess / np.maximum(np.minimum(one, other) - one * other, 1 / BITS)

    def _beyond_chance(self, ones: NDArray, others: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        """From shapes (rows, a) and (rows, b), give arrays that broadcast to (rows, a, b)."""
        shared = np.empty((*ones.shape, others.shape[1]), np.float32)
        _count_shared(self._words, ones.astype(np.int32, "C"), others.astype(np.int32, "C"), shared)
        one, other = self._filled[ones][:, :, None], self._filled[others][:, None, :]
        return shared / BITS - one * other, one, other


_PAIRS, _NIBBLES, _BYTES, _ONES = (np.uint64(0x0101010101010101 * byte) for byte in (0x55, 0x33, 0x0F, 0x01))


@njit(cache=True, nogil=True)
def _count_shared(words: NDArray, ones: NDArray, others: NDArray, shared: NDArray) -> None:
    for row in range(len(shared)):
        for a in range(shared.shape[1]):
            for b in range(shared.shape[2]):
                one, other = words[ones[row, a]], words[others[row, b]]
                count = np.uint64(0)
                for word in range(len(one)):
                    # The compiler knows this idiom, and emits the processor's own bit count.
                    bits = one[word] & other[word]
                    bits -= (bits >> np.uint64(1)) & _PAIRS
                    bits = (bits & _NIBBLES) + ((bits >> np.uint64(2)) & _NIBBLES)
                    count += (((bits + (bits >> np.uint64(4))) & _BYTES) * _ONES) >> np.uint64(56)
                shared[row, a, b] = count
