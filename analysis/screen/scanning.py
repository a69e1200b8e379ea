"""Score sequences against all profiles at once, roughly, to see which one is worth an alignment."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .membrane import PITCH, POSSIBLE_HELIX, WIDTH, SequenceBatch
from .profiles import HELICES, LETTERS, MISSING, Profiles

_STEPS = 4  # per bit
_RING = 32  # more than PITCH


def scan(batch: SequenceBatch, profiles: Profiles) -> NDArray[np.float32]:
    """Give the bits by sequence and profile, counting the helices in their order but not their spacing."""
    count = len(profiles.blocks)
    # With the profiles side by side, one vector instruction serves sixteen of them.
    steps = np.rint(profiles.blocks * _STEPS).astype(np.int8)
    table = np.ascontiguousarray(steps.transpose(2, 3, 1, 0)).reshape(WIDTH, LETTERS, -1)
    unplaced = np.repeat(np.arange(HELICES + 1) * -MISSING * _STEPS, count).astype(np.int16)
    best = np.empty((len(batch.first), len(unplaced)), np.int16)
    ring, sums = np.empty((_RING, len(unplaced)), np.int16), np.empty(HELICES * count, np.int16)
    _scan(*batch[:4], table, unplaced, ring, np.empty(_RING, np.int64), sums, best)
    return (best + unplaced[::-1]).reshape(-1, HELICES + 1, count).max(axis=1).astype(np.float32) / _STEPS


@njit(cache=True, nogil=True)
def _scan(
    codes: NDArray,
    windows: NDArray,
    first: NDArray,
    lengths: NDArray,
    table: NDArray,
    unplaced: NDArray,
    ring: NDArray,
    ring_starts: NDArray,
    sums: NDArray,
    best: NDArray,
) -> None:
    """The ring holds, for the latest windows, each profile's best chain of its first 0 to 7 helices."""
    count = len(unplaced) - len(sums)
    for row in range(len(first)):
        for slot in range(_RING):
            for k in range(len(unplaced)):
                ring[slot, k] = unplaced[k]
        newest = behind = 0
        for start in range(first[row], first[row] + lengths[row] - WIDTH + 1):
            if windows[start] < POSSIBLE_HELIX:
                continue
            for k in range(len(sums)):
                sums[k] = 0
            for column in range(0, WIDTH, 5):
                a = table[column, codes[start + column]]
                b = table[column + 1, codes[start + column + 1]]
                c = table[column + 2, codes[start + column + 2]]
                d = table[column + 3, codes[start + column + 3]]
                e = table[column + 4, codes[start + column + 4]]
                for k in range(len(sums)):
                    sums[k] += a[k] + b[k] + c[k] + d[k] + e[k]
            while behind < newest and ring_starts[(behind + 1) % _RING] <= start - PITCH:
                behind += 1
            before, last = ring[behind % _RING], ring[newest % _RING, count:]
            newest += 1
            ring_starts[newest % _RING] = start
            now = ring[newest % _RING, count:]
            for k in range(len(sums)):
                now[k] = max(last[k], np.int16(before[k] + sums[k]))
        for k in range(len(unplaced)):
            best[row, k] = ring[newest % _RING, k]
