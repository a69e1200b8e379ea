"""The proteins under audit, numbered in an order that owes nothing to their rows or keys."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...common.digests import digest
from ...common.errors import TooLittleData
from ...records.labels import LabelPath
from ...records.proteins import Protein
from .signatures import NEAR_COPY, Signatures

NONE = -1  # pads an array of entries, and a label's path below its last level
SAMPLE_SIZE = 48
ONE_PER_LABEL = 0.7  # the share of labels that makes a rule


class Corpus:
    """An entry is one sequence under one label, and stands for every protein that has both."""

    def __init__(self, proteins: Sequence[Protein], reference_species: str, seed: int) -> None:
        copies = defaultdict(list)
        for protein in proteins:
            if protein.sequence and protein.labels:
                copies[protein.sequence, protein.labels].append(protein)
        if not copies:
            raise TooLittleData("No protein has both a sequence and a label, so there is nothing to audit.")
        self.reference_species = reference_species.casefold()
        self.proteins = [sorted(copies[entry], key=self._precedence) for entry in sorted(copies)]
        self.sequences = [same[0].sequence for same in self.proteins]
        self.paths = [same[0].labels for same in self.proteins]
        self.lengths = np.array([len(sequence) for sequence in self.sequences])
        self.signatures = Signatures(self.sequences)

        # A branch is any node of the label tree. Its members are shuffled, so that the first are a sample,
        # and by their digests, so that the sample hardly changes from one release to the next.
        members = defaultdict(list)
        for entry in sorted(range(len(self)), key=lambda entry: digest(f"{seed} {self.sequences[entry]}")):
            for depth in range(len(self.paths[entry]) + 1):
                members[self.paths[entry][:depth]].append(entry)
        self.members = {branch: np.array(entries, np.int32) for branch, entries in members.items()}
        numbers = {branch: number for number, branch in enumerate(members)}
        self.branches = np.full((len(self), max(map(len, members))), NONE, np.int32)
        for branch, entries in self.members.items():
            if branch:
                self.branches[entries, len(branch) - 1] = numbers[branch]
        self.labels = np.array([numbers[path] for path in self.paths], np.int32)
        self.depths = np.array([len(path) for path in self.paths])

        is_reference = np.array([self._is_reference(same[0]) for same in self.proteins])
        self.references = {branch: entries[is_reference[entries]] for branch, entries in self.members.items()}
        self.defining = np.zeros(len(self), bool)
        self._definers = self._find_definers()
        self.defining[list(self._definers.values())] = True
        self.anchors = {branch: self._anchor(branch) for branch in self.members}
        # What is audited of each entry's label: all of it, or as much as it shares with another entry.
        audited = {path: self._audited_part(path) for path in set(self.paths)}
        self.audited = [audited[path] for path in self.paths]
        self.audited_depths = np.array([len(path) for path in self.audited])
        self._own_anchors = np.array([self.anchors[path] for path in self.audited])

        self.by_species: dict[tuple[LabelPath, str], list[int]] = {}
        for entry, same in enumerate(self.proteins):
            for species in {protein.species for protein in same if protein.species}:
                self.by_species.setdefault((self.paths[entry], species), []).append(entry)

    def __len__(self) -> int:
        return len(self.proteins)

    def shared_depth(self, ones: NDArray, others: NDArray) -> NDArray[np.intp]:
        """Count the levels on which entries' labels agree. The arguments broadcast."""
        one = self.branches[ones]
        return ((one == self.branches[others]) & (one != NONE)).sum(axis=-1)

    def sample(self, branch: LabelPath) -> NDArray[np.int32]:
        return self.members[branch][:SAMPLE_SIZE]

    def similarity(self, entry: int, others: NDArray) -> NDArray[np.floating]:
        return self.signatures.similarity(np.array([[entry]]), others[None])[0, 0]

    def closest(self, entry: int, others: NDArray) -> int:
        return int(others[self.similarity(entry, others).argmax()])

    def near_copies(self, entries: NDArray, others: NDArray) -> NDArray[np.bool_]:
        """Mark in each row of `others` those too like that entry to count as a second opinion on its label.

        They must also be much nearer to it than the label's anchor is, or a label whose members are all
        alike would have nobody to speak for it.
        """
        novelty = self.signatures.novelty(entries[:, None], np.c_[self._own_anchors[entries], others])[:, 0]
        return (novelty[:, 1:] < np.minimum(NEAR_COPY, 0.6 * novelty[:, :1])) & (others != NONE)

    def copies_among(self, entry: int, others: NDArray) -> NDArray:
        return others[self.near_copies(np.array([entry]), others[None])[0]]

    def clusters(self, entries: Sequence[int], similarity: float) -> list[list[int]]:
        """Let the first entry take all that are this similar to it, then the first one left, and so on."""
        left, clusters = np.array(entries, np.int32), []
        while len(left):
            taken = (self.similarity(left[0], left) >= similarity) | (left == left[0])
            clusters.append(left[taken].tolist())
            left = left[~taken]
        return clusters

    def _is_reference(self, protein: Protein) -> bool:
        return bool(protein.species) and protein.species.casefold() == self.reference_species

    def _precedence(self, protein: Protein) -> tuple[bool, bool, str, str]:
        return not self._is_reference(protein), not protein.reviewed, protein.species, protein.key

    def _find_definers(self) -> dict[LabelPath, int]:
        """A label is defined by its only protein of the reference species, or its only reviewed one.

        That holds only where one such protein per label is the rule. Among broad families it is an accident.
        """
        candidates = {}
        for label in dict.fromkeys(self.paths):
            if entries := [entry for entry in self.references[label].tolist() if self.paths[entry] == label]:
                candidates[label] = [
                    entry for entry in entries if self.proteins[entry][0].reviewed
                ] or entries
        sole = [len(entries) == 1 for label, entries in candidates.items() if len(self.members[label]) > 2]
        if sum(sole) < ONE_PER_LABEL * len(sole):
            return {}
        return {label: entries[0] for label, entries in candidates.items() if len(entries) == 1}

    def _anchor(self, branch: LabelPath) -> int:
        """Find the member that stands for a branch: its definer, else the most central one."""
        if branch in self._definers:
            return self._definers[branch]
        sample = self.sample(branch)[None]
        similarity = self.signatures.similarity(sample, sample)[0]
        np.fill_diagonal(similarity, 0)
        copies = np.maximum((self.signatures.novelty(sample, sample)[0] < NEAR_COPY).sum(axis=1), 1)
        return int(sample[0, (similarity @ copies**-0.5).argmax()])

    def _audited_part(self, path: LabelPath) -> LabelPath:
        while path and len(self.members[path]) < 2:
            path = path[:-1]
        return path
