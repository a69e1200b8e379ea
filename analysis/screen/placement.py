"""Name a receptor's class and family after the known receptors whose helices are most like its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ...records.screening import UNPLACED
from ..arrays import require_array
from ..residues import OTHER
from .matching import align
from .membrane import WIDTH, SequenceBatch
from .profiles import HELICES, RELATED, Matches, Profiles, helix_residues
from .scanning import scan

# Shares of identical residues in the helices
SAME_FAMILY = 0.55
SAME_CLASS = 0.3
FEWEST_COLUMNS = 3 * WIDTH  # a shorter match counts as this long, since it may be luck


class Reference(NamedTuple):
    """A known receptor."""

    row: int  # among the proteins that the screen was given to train on
    name: str
    gpcr_class: str
    family: str
    preferred: bool  # its class and family are GPCRdb's


class Placement(NamedTuple):
    gpcr_class: str = UNPLACED
    family: str = UNPLACED
    nearest: Reference | None = None


@dataclass(frozen=True)
class ReferenceSet:
    """The references that one profile aligns."""

    references: list[Reference]
    residues: NDArray[np.uint8]

    def __post_init__(self) -> None:
        require_array(self.residues, np.uint8, (len(self.references), HELICES, WIDTH), OTHER)

    @cached_property
    def _labelled(self) -> list[NDArray[np.intp]]:
        """Those that can name a class or family: the preferred ones, then the rest."""
        labelled, preferred = np.array([(bool(one.gpcr_class), one.preferred) for one in self.references]).T
        return [np.flatnonzero(labelled & side) for side in (preferred, ~preferred) if any(labelled & side)]

    def place(self, residues: NDArray[np.uint8]) -> list[Placement]:
        if not self.references:
            return [Placement()] * len(residues)
        shares = identities(residues, self.residues)
        placements = [Placement(nearest=self.references[column]) for column in shares.argmax(axis=1)]
        for columns in self._labelled:
            closest = columns[shares[:, columns].argmax(axis=1)]
            for row, column in enumerate(closest):
                share, reference, placed = shares[row, column], self.references[column], placements[row]
                if share >= SAME_FAMILY and reference.family and placed.family == UNPLACED:
                    placed = placed._replace(family=reference.family)
                if share >= SAME_CLASS and placed.gpcr_class == UNPLACED:
                    placed = placed._replace(gpcr_class=reference.gpcr_class)
                placements[row] = placed
        return placements


def align_references(
    references: Sequence[Reference], batch: SequenceBatch, profiles: Profiles
) -> list[ReferenceSet]:
    """Align each reference to its two best profiles, since a close relative may prefer the other."""
    best = np.argsort(-scan(batch, profiles), axis=1)[:, :2]
    reference_sets = []
    for profile in range(len(profiles.blocks)):
        rows = np.flatnonzero((best == profile).any(axis=1))
        found = align(batch.take(rows), profiles, np.full(len(rows), profile))
        rows, found = rows[found.bits > RELATED], found.take(found.bits > RELATED)
        residues = helix_residues(batch.take(rows), found.starts)
        reference_sets.append(ReferenceSet([references[row] for row in rows], residues))
    return reference_sets


def place(batch: SequenceBatch, matches: Matches, reference_sets: Sequence[ReferenceSet]) -> list[Placement]:
    """Place each sequence. One that no profile recognises stays unplaced, and has no nearest receptor."""
    placements = [Placement()] * len(matches.bits)
    residues = helix_residues(batch, matches.starts)
    for profile, reference_set in enumerate(reference_sets):
        rows = np.flatnonzero((matches.profile == profile) & (matches.bits > RELATED))
        for row, placement in zip(rows, reference_set.place(residues[rows]), strict=True):
            placements[row] = placement
    return placements


def identities(queries: NDArray[np.uint8], targets: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Give the share of each query's helix residues that each target has too."""
    queries, targets = queries.reshape(-1, HELICES * WIDTH), targets.reshape(-1, HELICES * WIDTH)
    known = queries != OTHER
    same = np.empty((len(queries), len(targets)), np.uint8)
    _count_same(np.where(known, queries, OTHER + 1), targets, same)
    return same / np.maximum(known.sum(axis=1, keepdims=True), FEWEST_COLUMNS).astype(np.float32)


@njit(cache=True, nogil=True)
def _count_same(queries: NDArray, targets: NDArray, same: NDArray) -> None:
    for query in range(len(queries)):
        for target in range(len(targets)):
            count = np.uint8(0)
            for column in range(HELICES * WIDTH):
                count = np.uint8(count + (queries[query, column] == targets[target, column]))
            same[query, target] = count
