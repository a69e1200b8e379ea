"""Counts of residues and of residue pairs. The other descriptors are mostly linear maps of these."""

import numpy as np
from numpy.typing import NDArray

from ..residues import OTHER, Encoded

_LETTERS = OTHER + 1


def residue_counts(encoded: Encoded) -> NDArray[np.float64]:
    """Count each amino acid, as [sequence, residue]."""
    sequences = len(encoded.lengths)
    cells = np.repeat(np.arange(sequences) * _LETTERS, encoded.lengths) + encoded.codes
    counts = np.bincount(cells, minlength=sequences * _LETTERS).reshape(sequences, _LETTERS)
    return counts[:, :OTHER].astype(float)


def pair_counts(encoded: Encoded, distance: int) -> NDArray[np.float64]:
    """Count the pairs that are `distance` apart, as [sequence, first, second], in longer sequences."""
    sequences = len(encoded.lengths)
    seconds = np.roll(encoded.codes, -distance)
    seconds[encoded.starts[1:, None] - np.arange(1, distance + 1)] = OTHER  # they lie in the next sequence
    cells = np.repeat(np.arange(sequences) * _LETTERS**2, encoded.lengths)
    cells += encoded.codes * np.uint16(_LETTERS) + seconds
    counts = np.bincount(cells, minlength=sequences * _LETTERS**2).reshape(sequences, _LETTERS, _LETTERS)
    return counts[:, :OTHER, :OTHER].astype(float)


def pair_frequencies(encoded: Encoded, distance: int) -> NDArray[np.float64]:
    return pair_counts(encoded, distance).reshape(-1, OTHER**2) / (encoded.lengths[:, None] - distance)


def aac(encoded: Encoded) -> NDArray[np.float64]:
    """Amino acid composition (König et al. 2018): 20 frequencies, from A to Y."""
    return residue_counts(encoded) / encoded.lengths[:, None]


def digram(encoded: Encoded) -> NDArray[np.float64]:
    """Digram composition (König et al. 2018): 400 frequencies of adjacent pairs, from AA and AC to YY."""
    return pair_frequencies(encoded, 1)
