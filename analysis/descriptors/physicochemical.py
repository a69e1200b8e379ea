"""Descriptors of how physicochemical properties vary along a sequence."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..residues import AMINO_ACIDS, Encoded
from .composition import pair_counts, pair_frequencies, residue_counts

# Sandberg et al. 1998, J. Med. Chem., doi:10.1021/jm9700575
Z_SCALES = np.array(
    [
        [0.24, -2.32, 0.60, -0.14, 1.30],  # A
        [0.84, -1.67, 3.71, 0.18, -2.65],  # C
        [3.98, 0.93, 1.93, -2.46, 0.75],  # D
        [3.11, 0.26, -0.11, -3.04, -0.25],  # E
        [-4.22, 1.94, 1.06, 0.54, -0.62],  # F
        [2.05, -4.06, 0.36, -0.82, -0.38],  # G
        [2.47, 1.95, 0.26, 3.90, 0.09],  # H
        [-3.89, -1.73, -1.71, -0.84, 0.26],  # I
        [2.29, 0.89, -2.49, 1.49, 0.31],  # K
        [-4.28, -1.30, -1.49, -0.72, 0.84],  # L
        [-2.85, -0.22, 0.47, 1.94, -0.98],  # M
        [3.05, 1.62, 1.04, -1.15, 1.61],  # N
        [-1.66, 0.27, 1.84, 0.70, 2.00],  # P
        [1.75, 0.50, -1.44, -1.34, 0.66],  # Q
        [3.52, 2.50, -3.50, 1.99, -0.17],  # R
        [2.39, -1.07, 1.15, -1.39, 0.67],  # S
        [0.75, -2.18, -1.12, -1.46, -0.40],  # T
        [-2.59, -2.64, -1.54, -0.85, -0.02],  # V
        [-4.36, 3.94, 0.59, 3.44, -1.59],  # W
        [-2.54, 2.44, 0.43, 0.04, -1.47],  # Y
    ]
)


def acc(encoded: Encoded, max_lag: int, centred: bool, power: float) -> NDArray[np.float64]:
    """Auto-cross covariance of the z-scales (Wold et al. 1993), by lag, first scale and second scale."""
    scales = Z_SCALES[None]
    if centred:
        counts = residue_counts(encoded)
        means = counts @ Z_SCALES / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        scales = scales - means[:, None]
    blocks = []
    for lag in range(1, max_lag + 1):
        sums = scales.mT @ pair_counts(encoded, lag) @ scales
        blocks.append(sums.reshape(-1, Z_SCALES.shape[1] ** 2) / (encoded.lengths[:, None] - lag) ** power)
    return np.hstack(blocks)


def pdt(encoded: Encoded, max_distance: int) -> NDArray[np.float64]:
    """Physicochemical distance transformation (Liu et al. 2012), by distance and then by index."""
    distances = range(1, max_distance + 1)
    return np.hstack([pair_frequencies(encoded, distance) @ _squared_differences() for distance in distances])


def amino_acid_indices() -> dict[str, list[float]]:
    """Give the 531 complete indices of AAindex1 release 9.1 (Kawashima et al. 2008), sorted by accession."""
    from aaindex import aaindex1

    # Release 9.2 added the KARS16 series, after Liu et al.
    accessions = sorted(code for code in aaindex1.record_codes() if not code.startswith("KARS16"))
    indices = {code: [aaindex1[code]["values"][letter] for letter in AMINO_ACIDS] for code in accessions}
    return {code: values for code, values in indices.items() if None not in values}


@cache
def _squared_differences() -> NDArray[np.float64]:
    """Compare the residues of each pair on each standardised index, as [pair, index]."""
    values = np.array(list(amino_acid_indices().values())).T
    standard = values / values.std(axis=0)
    return ((standard[:, None] - standard[None]) ** 2).reshape(-1, values.shape[1])
