"""The proteins of all sources as one table to learn from: their labels, their folds and their copies."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...common.digests import digest
from ...records.evaluation import FOLDS
from ...records.proteins import GPCRDB, HUMAN, Protein
from ..homology import NONE, Sequences, search
from ..kmers import kmer_matrix
from .topology import Candidates, find_candidates

RECEPTOR, OTHER_PROTEIN, UNKNOWN = 1, 0, -1
MOST = {RECEPTOR: 6000, OTHER_PROTEIN: 12_000}  # bounds the time to train and to screen
_SKETCHES_AT_ONCE = 5000


@dataclass(frozen=True)
class Examples:
    """Rows are in the order of their hashes, so that any first part is a fair and stable sample."""

    sources: list[str]
    proteins: list[Protein]
    labels: NDArray[np.int64]
    hashes: NDArray[np.int64]  # of the sequence and the seed
    candidates: Candidates
    sketches: NDArray[np.uint32]  # per candidate; close homologues tend to share theirs

    @property
    def folds(self) -> NDArray[np.int64]:
        return self.hashes % FOLDS

    def without_fold(self, fold: int) -> NDArray[np.bool_]:
        """Mark the rows that are neither in the fold nor another version of a protein in it."""
        held_out = self.folds == fold
        names = {name for row in np.flatnonzero(held_out) for name in _names(self.proteins[row])}
        return ~held_out & np.array([names.isdisjoint(_names(protein)) for protein in self.proteins], bool)

    def sample(self, label: int, allowed: NDArray[np.bool_]) -> Candidates:
        """Take one side's candidates to learn from, and only one of those that share a sketch."""
        eligible = self._eligible(label, allowed)
        _, firsts = np.unique(self.sketches[eligible], return_index=True)
        return self.candidates.take(np.sort(self._most_varied(eligible[np.sort(firsts)], MOST[label])))

    def nearest_receptors(self, rows: Sequence[int], allowed: NDArray[np.bool_]) -> list[Protein | None]:
        """Find each row's most similar receptor among the allowed ones; of equals, the best known."""
        known = self.candidates.rows.tolist()
        eligible = sorted(self._eligible(RECEPTOR, allowed), key=lambda index: self._rank(known[index]))
        chosen = self._most_varied(np.array(eligible), MOST[RECEPTOR])
        receptors = [self.proteins[known[index]] for index in chosen]
        queries = Sequences([self.proteins[row].sequence for row in rows])
        hits = search(queries, Sequences([receptor.sequence for receptor in receptors]))
        return [None if best == NONE else receptors[best] for best in hits.references[:, 0]]

    def _eligible(self, label: int, allowed: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.flatnonzero((allowed & (self.labels == label))[self.candidates.rows])

    def _most_varied(self, indices: NDArray[np.intp], most: int) -> NDArray[np.intp]:
        """Let the labels take turns, so that a thousand orthologs cannot crowd out a rare family."""
        taken, turns = Counter(), []
        for index in indices:
            path = self.proteins[self.candidates.rows[index]].labels
            # Proteins with no label, or only a class, are told apart by their sketch.
            kind = path if len(path) > 1 else self.sketches[index]
            taken[kind] += 1
            turns.append(taken[kind])
        return indices[np.sort(np.argsort(turns, kind="stable")[:most])]

    def _rank(self, row: int) -> tuple[bool, bool, bool]:
        protein = self.proteins[row]
        return protein.species != HUMAN, not protein.reviewed, self.sources[row] != GPCRDB


def gather(releases: Mapping[str, Sequence[Protein]], seed: int) -> Examples:
    entries = sorted(
        (int.from_bytes(digest(f"{seed} {protein.sequence}")[:7]), source, protein.key, protein)
        for source, proteins in releases.items()
        for protein in proteins
        if protein.sequence
    )
    hashes = np.array([entry[0] for entry in entries], int)
    sources, proteins = [entry[1] for entry in entries], [entry[3] for entry in entries]
    in_gpcrdb = {text for one in releases.get(GPCRDB, ()) for text in (one.accession, one.sequence) if text}

    def label(source: str, protein: Protein) -> int:
        if source == GPCRDB or protein.is_gpcr:
            return RECEPTOR
        disputed = protein.accession in in_gpcrdb or protein.sequence in in_gpcrdb
        return UNKNOWN if protein.is_gpcr is None or disputed else OTHER_PROTEIN

    labels = np.array(list(map(label, sources, proteins)), int)
    candidates = find_candidates([protein.sequence for protein in proteins])
    sketches = _sketch([proteins[row].sequence for row in candidates.rows])
    return Examples(sources, proteins, labels, hashes, candidates, sketches)


def _names(protein: Protein) -> list[str]:
    return [name.upper() for name in (protein.key, protein.accession, protein.entry_name) if name]


def _sketch(sequences: list[str]) -> NDArray[np.uint32]:
    """Give the least hash of each sequence's 7-mers (MinHash; Broder 1997)."""
    sketches = np.empty(len(sequences), np.uint32)
    for start in range(0, len(sequences), _SKETCHES_AT_ONCE):
        part = slice(start, start + _SKETCHES_AT_ONCE)
        # The added word gives a sequence of unknown residues something to hash.
        kmers = kmer_matrix([sequence + "XWCWCWCW" for sequence in sequences[part]], 7)
        hashes = (kmers.indices + 1).astype(np.uint32) * np.uint32(2654435761)
        sketches[part] = np.minimum.reduceat(hashes, kmers.indptr[:-1])
    return sketches
