"""What the proteins themselves say of their species, so that the audit needs no taxonomy."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from ...records.labels import LabelPath
from .corpus import Corpus

# The percent identity from which the best reference fits without a lead over the next.
FITS_NEAR_SPECIES, FITS, FITS_DISTANT_SPECIES = 40, 45, 55
EXPANSION = 4  # close relatives in one species


class Species:
    """Made from each entry's percent identity to the anchor of its label."""

    def __init__(self, corpus: Corpus, entries: NDArray, identity: NDArray) -> None:
        self._corpus = corpus
        self._best: dict[str, dict[LabelPath, float]] = defaultdict(dict)
        for entry, percent in zip(entries.tolist(), identity.tolist(), strict=True):
            for name in self.of([entry]):
                by_label, label = self._best[name], corpus.paths[entry]
                by_label[label] = max(by_label.get(label, 0), percent)
        # A species that parted from the references' before the subtypes arose, as invertebrates did, is
        # remote under label after label.
        self._fits = {
            name: FITS_DISTANT_SPECIES if np.median([*by_label.values()]) < FITS else FITS_NEAR_SPECIES
            for name, by_label in self._best.items()
            if len(by_label) >= 3
        }

    def of(self, entries: list[int]) -> set[str]:
        return {protein.species for entry in entries for protein in self._corpus.proteins[entry]} - {""}

    def fits(self, entries: list[int]) -> int:
        return max((self._fits[name] for name in self.of(entries) if name in self._fits), default=FITS)

    def have_expansion(self, entries: list[int]) -> bool:
        named = [entry for entry in entries if self.of([entry])]
        return len(named) >= EXPANSION * max(len(self.of(named)), 1)

    def closer_copy(self, entry: int, label: LabelPath, identity: float) -> float:
        """By how many points of identity the best protein of the entry's species under a label beats it."""
        return max((self._best[name].get(label, 0) for name in self.of([entry])), default=0) - identity
