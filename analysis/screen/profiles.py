"""Profiles of the seven-helix bundle.

A profile is seven ungapped blocks, one per helix, and the likely distances between them, as in
Meta-MEME (Grundy et al. 1997, Comput Appl Biosci 13:397). Nothing outside the helices is scored, so a
domain that receptors share with other proteins cannot mislead.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..residues import OTHER
from .membrane import WIDTH, SequenceBatch

HELICES = 7
LETTERS = OTHER + 1
REACH = 128  # distances between helices from here on are all alike
MISSING = 10.0  # the bits that a match pays for a helix that it cannot place
ABSENT = -1  # the start of such a helix
MOST_BITS = 16  # for one residue or one loop, on either side of zero
RELATED = 40.0  # bits that unrelated membrane proteins hardly ever score


class Profiles(NamedTuple):
    blocks: NDArray[np.float32]  # bits, by profile, helix, column and residue
    spacing: NDArray[np.float32]  # bits, by profile, loop and distance between the starts of its helices


class Matches(NamedTuple):
    """The best bundle of each sequence."""

    profile: NDArray[np.int64]
    bits: NDArray[np.float32]
    starts: NDArray[np.int64]  # of each helix, from 0, or ABSENT
    helix_bits: NDArray[np.float32]

    def take(self, rows: NDArray) -> "Matches":
        return Matches(self.profile[rows], self.bits[rows], self.starts[rows], self.helix_bits[rows])


def helix_residues(batch: SequenceBatch, starts: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Cut out the helices, by sequence, helix and column. A missing one is all unknown residues."""
    residues = np.full((*starts.shape, WIDTH), OTHER, np.uint8)
    placed = starts != ABSENT
    residues[placed] = batch.codes[(batch.first[:, None] + starts)[placed][:, None] + np.arange(WIDTH)]
    return residues
